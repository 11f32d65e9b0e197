#include "app/explorer/viewer/places/julia.h"

#include "app/explorer/viewer/places/arrival.h"
#include "kernels/clock.h"

#define FIRST_AUTO_LIMIT 1000U /* since a deep view's limit would make the first picture slow */

void mr_julia_swap(struct mr_state *state, int value)
{
    (void)value;
    struct mr_camera *camera = &state->camera;
    struct mr_location location;
    mr_location_init(&location);
    bool enters = !camera->view.julia.is_set;
    if (enters) {
        struct mr_julia c = mr_inset_state_c_at(&camera->view, camera->size, state->pointer);
        mr_inset_state_map_around(&state->inset, &camera->view, c);
        mr_view_show_julia(&location.view, c.re, c.im);
        mr_state_move_beside_panel(state, &location.view);
    } else if (mr_inset_state_map_is_whole(&state->inset) &&
               mr_location_built_in(&location, 0, &(struct mr_error){""})) {
        mr_state_move_beside_panel(state, &location.view);
    } else {
        mr_view_copy(&location.view, &state->inset.map);
    }
    location.view.bailout = camera->view.bailout;
    location.has_view = location.lacks_limit = true;
    mr_arrival_open(state, &location, "the inset", MR_ARRIVE_AT_ONCE);
    if (camera->auto_limit) {
        camera->view.iterations = MR_MIN(camera->view.iterations, FIRST_AUTO_LIMIT);
    }
    mr_state_notify(state, "%s. Backspace returns", enters ? "A Julia set" : "The Mandelbrot set");
    mr_location_destroy(&location);
}

void mr_julia_move_mark(struct mr_state *state, struct mr_point pointer, bool continues)
{
    const struct mr_inset_state *inset = &state->inset;
    if (!state->camera.view.julia.is_set || inset->box.width == 0) { /* a key came in the drag */
        return;
    }
    struct mr_point pixel = {CLAMP(pointer.x - inset->box.x, 0.5, inset->box.width - 0.5),
                             CLAMP(pointer.y - inset->box.y, 0.5, inset->box.height - 0.5)};
    state->history.is_repeat = continues;
    mr_history_note(&state->history, MR_CHANGE_PLACE);
    state->history.is_repeat = false;
    mr_camera_drag(&state->camera, 0, 0, mr_now_ms()); /* frees the limit and fit, as a move does */
    state->camera.view.julia = mr_inset_state_c_at(&inset->map, mr_inset_state_size(inset), pixel);
}

static bool is_deep(const struct mr_variant *variant)
{
    return variant && !mr_variant_is_direct(variant);
}

void mr_julia_keep_to_doubles(struct mr_state *state)
{
    struct mr_timings *timings = &state->timings;
    if (!state->camera.view.julia.is_set) {
        return;
    }
    if (is_deep(state->variant) && mr_state_refuses(state, state->variant->name)) {
        state->variant = NULL;
    }
    if (is_deep(timings->chosen_control) &&
        mr_state_refuses(state, timings->chosen_control->name)) {
        timings->chosen_control = NULL;
    }
    timings->shows_deep = false;
    if (mr_camera_keep_least_span(&state->camera)) {
        mr_state_notify(state, "Double precision ends here, so a Julia set zooms no further");
    }
}
