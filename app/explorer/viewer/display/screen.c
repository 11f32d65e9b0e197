#include "app/explorer/viewer/display/screen.h"

#include "app/explorer/viewer/input/zoom_box.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/explorer/viewer/save/state_json.h"
#include "app/measure/report.h"
#include "app/support/console.h"
#include "kernels/clock.h"
#include "render/formats/location_json.h"
#include "render/gl/capture.h"

bool mr_screen_init(struct mr_screen *screen, const struct mr_window *window,
                    const struct mr_back_end *back_end, struct mr_state *state,
                    struct mr_error *error)
{
    screen->window = window;
    screen->back_end = back_end;
    screen->state = state;
    screen->screenshot.folder = back_end->params->save_folder;
    return mr_overlay_init(&screen->overlay, error);
}

void mr_screen_destroy(struct mr_screen *screen)
{
    mr_mask_overlay_destroy(&screen->masks);
    mr_overlay_destroy(&screen->overlay);
    g_free(screen->screenshot.stem);
}

/* A screenshot leaves out the notice, an export's progress, and all that the pointer lights up. */
static bool draw(struct mr_screen *screen, bool with_notice, struct mr_error *error)
{
    struct mr_state *state = screen->state;
    struct mr_size size = state->camera.size;
    glViewport(0, 0, (GLsizei)size.width, (GLsizei)size.height);
    state->picture.variant = mr_layers_draw(&screen->back_end->layers, &state->camera.view, size);
    if (!mr_mask_overlay_draw(&screen->masks, &screen->back_end->layers.painter, state, error)) {
        return false;
    }

    double scale = mr_panels_scale(state);
    struct mr_box points = {0, 0, size.width / scale, size.height / scale};
    mr_draw_clear(&screen->list);
    mr_zoom_box_draw(&screen->list, state->zoom_box, scale);
    if (state->orbit.is_shown && mr_panels_right_is_free(state) && !state->race_has_device) {
        mr_orbit_path_draw(&screen->list, state, points);
    } else if (state->inset.box.width > 0 && !state->camera.view.julia.is_set) {
        mr_inset_mark_draw(&screen->list,
                           (struct mr_point){state->pointer.x / scale, state->pointer.y / scale});
    }
    double pointer_x = state->panels.pointer_x;
    state->panels.pointer_x = with_notice ? pointer_x : 0;
    mr_panels_draw(&screen->list, state, points);
    state->panels.pointer_x = pointer_x;
    if (with_notice) {
        mr_messages_draw(&screen->list, state, points);
    }
    return mr_overlay_draw(&screen->overlay, &screen->list, scale, size, error);
}

bool mr_screen_present(struct mr_screen *screen, double *finished_ms, struct mr_error *error)
{
    if (!draw(screen, true, error)) {
        return false;
    }
    /* glFinish makes the time accurate, and keeps this drawing out of the next kernel's time. */
    if (!screen->window->vsync) {
        SDL_GL_SwapWindow(screen->window->sdl);
    }
    glFinish();
    *finished_ms = mr_now_ms();
    if (screen->window->vsync) {
        SDL_GL_SwapWindow(screen->window->sdl);
    }
    return mr_gl_check("drawing the window", error);
}

/* The name and box, in pixels, of each thing that can be clicked. */
static json_t *buttons_json(const struct mr_state *state)
{
    const struct mr_draw_list *list = mr_panels_lay_out(state);
    double scale = mr_panels_scale(state);
    json_t *buttons = json_object();
    for (size_t i = 0; i < list->target_count; i++) {
        struct mr_box box = list->targets[i].box;
        if (list->targets[i].name[0]) {
            json_object_set_new(buttons, list->targets[i].name,
                                json_pack("[iiii]", (int)(box.x * scale), (int)(box.y * scale),
                                          (int)(box.width * scale), (int)(box.height * scale)));
        }
    }
    return buttons;
}

static bool begin_screenshot(struct mr_screen *screen, struct mr_error *error)
{
    const struct mr_back_end *back_end = screen->back_end;
    struct mr_capture capture;
    mr_capture_begin(&capture, screen->state->camera.size);
    bool drawn = draw(screen, false, error);
    uint32_t *pixels = mr_capture_end(&capture, error);
    if (!drawn || !pixels) {
        free(pixels);
        return false;
    }
    json_t *document = mr_state_json(screen->state, back_end->device);
    json_object_set_new(document, "buttons", buttons_json(screen->state));
    return mr_screenshot_begin(&screen->screenshot, pixels, capture.size,
                               mr_png_metadata_of(&screen->state->camera.view, &back_end->palette),
                               document, error);
}

static bool begin_location(struct mr_screen *screen, struct mr_error *error)
{
    json_t *document = mr_json_document();
    struct mr_palette palette = mr_state_palette_to_save(screen->state);
    mr_location_json_add(document, &screen->state->camera.view, &palette);
    return mr_screenshot_begin(&screen->screenshot, NULL, (struct mr_size){0, 0},
                               (struct mr_png_metadata){0}, document, error);
}

static void report(struct mr_screen *screen, bool picture, bool saved, const struct mr_error *error)
{
    const char *endings = picture ? ".png and .json" : ".json";
    const char *what = picture ? "screenshot" : "location saved";
    if (saved) {
        mr_state_notify(screen->state, "Saved %.600s%s", screen->screenshot.stem, endings);
        mr_say("saved %.900s%s", screen->screenshot.stem, endings);
    } else {
        mr_state_notify(screen->state, "No %s: %s", what, error->message);
        mr_say("no %s: %s", what, error->message);
    }
}

bool mr_screen_save_screenshots(struct mr_screen *screen, bool all)
{
    struct mr_state *state = screen->state;
    struct mr_screenshot *screenshot = &screen->screenshot;
    struct mr_error error;
    bool reported = false;
    for (;;) {
        if (screenshot->task.busy && (all || screenshot->done)) {
            report(screen, screenshot->has_picture, mr_screenshot_end(screenshot, &error), &error);
            reported = true;
        }
        bool picture = state->wants.screenshots > 0;
        if (screenshot->task.busy || !(picture || state->wants.save)) {
            return reported;
        }
        state->wants.screenshots -= picture;
        state->wants.save &= picture;
        if (picture ? !begin_screenshot(screen, &error) : !begin_location(screen, &error)) {
            report(screen, picture, false, &error);
            reported = true;
        }
    }
}
