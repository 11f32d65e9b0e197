#include "app/explorer/viewer/display/bookmark_saver.h"

#include "app/explorer/viewer/save/screenshot.h"
#include "app/explorer/viewer/window/window.h"
#include "app/support/console.h"
#include "kernels/clock.h"
#include "render/gl/capture.h"

#define LONGEST_WAIT_MS 2000.0

static bool write_bookmark(void *context, struct mr_error *error)
{
    struct mr_bookmark_saver *saver = context;
    struct mr_output output = {0};
    bool ok =
        mr_bookmark_open(&output, error) &&
        mr_screenshot_write_png(&output, saver->pixels, saver->size, &saver->metadata, error) &&
        mr_bookmark_commit(&output, &saver->bookmark, error);
    mr_output_close(&output);
    saver->done = true;
    mr_window_wake();
    return ok;
}

static void end(struct mr_bookmark_saver *saver, struct mr_state *state, bool ok,
                const struct mr_error *error)
{
    free(saver->pixels);
    mr_png_metadata_destroy(&saver->metadata);
    if (!ok) {
        mr_state_notify(state, "Not kept: %s. Ctrl+C copies the place", error->message);
        mr_say("not kept: %s", error->message);
        return;
    }
    mr_state_notify(state, "Kept as %s. Shift+M shows and renames it", saver->bookmark.name);
    mr_say("kept as %s", saver->bookmark.name);
    if (state->panels.open[MR_PANEL_PLACES] && !state->gallery.source.text) {
        mr_gallery_list_places(&state->gallery, &state->palette);
        mr_gallery_select(&state->gallery, 0);
    }
}

static bool await(struct mr_bookmark_saver *saver, struct mr_state *state)
{
    struct mr_error error;
    bool was_busy = saver->task.busy;
    if (was_busy) {
        end(saver, state, mr_background_task_await(&saver->task, &error), &error);
    }
    return was_busy;
}

static void begin(struct mr_bookmark_saver *saver, struct mr_state *state,
                  const struct mr_back_end *back_end)
{
    await(saver, state);
    struct mr_error error;
    struct mr_capture capture;
    saver->size = state->camera.size;
    mr_capture_begin(&capture, saver->size);
    glViewport(0, 0, (GLsizei)saver->size.width, (GLsizei)saver->size.height);
    mr_layers_draw(&back_end->layers, &saver->view, saver->size);
    saver->pixels = mr_capture_end(&capture, &error);
    saver->waits = false;
    saver->done = false;
    saver->metadata = mr_png_metadata_of(&saver->view, &saver->palette);
    if (!saver->pixels || !mr_background_task_start(&saver->task, write_bookmark, saver, &error)) {
        end(saver, state, false, &error);
    }
    mr_view_destroy(&saver->view);
}

bool mr_bookmark_saver_update(struct mr_bookmark_saver *saver, struct mr_state *state,
                              const struct mr_back_end *back_end, bool is_drawn)
{
    bool changed = saver->done && await(saver, state);
    bool stays = saver->waits && mr_view_equal(&saver->view, &state->camera.view);
    if (saver->waits && !stays) {
        begin(saver, state, back_end);
        changed = true;
    }
    if (state->wants.bookmark && !saver->waits) {
        mr_view_init(&saver->view);
        mr_view_copy(&saver->view, &state->camera.view);
        saver->palette = mr_state_palette_to_save(state);
        saver->due_ms = mr_now_ms() + LONGEST_WAIT_MS;
        saver->waits = true;
    }
    state->wants.bookmark = false;
    bool is_due = state->wants.quit || mr_now_ms() >= saver->due_ms;
    if (saver->waits && (is_drawn || is_due)) {
        saver->palette = mr_state_palette_to_save(state);
    }
    if (saver->waits && ((is_drawn && state->picture.settled) || is_due)) {
        begin(saver, state, back_end);
        changed = true;
    }
    return (state->wants.quit && await(saver, state)) || changed;
}
