#include "app/explorer/viewer/places/arrival.h"

#include "app/support/console.h"
#include "kernels/clock.h"

static void leave_colouring(struct mr_state *state, size_t history_depth)
{
    struct mr_colour_trail *trail = &state->trail;
    if (trail->count == MR_COUNT(trail->left)) {
        memmove(trail->left, trail->left + 1, --trail->count * sizeof *trail->left);
    }
    trail->left[trail->count++] =
        (struct mr_left_colouring){state->palette, state->colours.is_held, history_depth};
}

/* Whether the palette is fixed because a place came with it, and not because the user froze it. */
static bool has_places_fit(const struct mr_state *state)
{
    return !state->palette.refits && !state->colours.is_held;
}

static void travel(struct mr_state *state, struct mr_location *location, enum mr_arrival how)
{
    struct mr_camera *camera = &state->camera;
    bool is_home = strcmp(location->name, "home") == 0;
    bool auto_limit = is_home || (location->lacks_limit && !camera->limit_is_fixed);
    mr_location_fit_width(location, camera->size);
    mr_location_complete(location, &camera->view);
    if (location->has_palette || location->has_colouring || has_places_fit(state)) {
        leave_colouring(state, camera->history_depth);
    }
    if (how == MR_ARRIVE_BY_FLIGHT) {
        mr_camera_fly(camera, &location->view, auto_limit, mr_now_ms());
    } else {
        mr_camera_jump(camera, &location->view);
        camera->auto_limit = auto_limit;
    }
    camera->limit_is_fixed &= !auto_limit;
}

void mr_arrival_open(struct mr_state *state, struct mr_location *location, const char *source,
                     enum mr_arrival how)
{
    mr_arrival_land(state);
    mr_state_show_panel(state, MR_PANEL_LINE, false);
    mr_state_show_panel(state, MR_PANEL_PLACES, false);
    if (location->has_view) {
        travel(state, location, how);
    }
    mr_colour_state_arrive(&state->colours, &state->palette, location);
    /* A colouring made for the target would leave the views on the way blank or noisy. */
    if (mr_camera_is_flying(&state->camera) && location->has_colouring) {
        state->trail.landing = state->palette;
        state->trail.awaits_landing = true;
        mr_palette_start_fitting(&state->palette);
    }
    const char *of_view = location->warning.message;
    const char *of_colours = location->colour_warning.message;
    struct mr_error warning;
    mr_error_set(&warning, "%s%s%s", of_view, *of_view && *of_colours ? "; " : "", of_colours);
    const char *warns = *warning.message ? ". Warning: " : "";
    if (mr_camera_is_flying(&state->camera)) {
        mr_state_notify(state, "To %.100s. Backspace returns%s%s", source, warns, warning.message);
    } else {
        mr_state_notify(state, "%s from %.100s: %s%s%s",
                        location->has_view ? "Location" : "Palette", source,
                        mr_location_summarize(location).text, warns, warning.message);
    }
    if (*warning.message) {
        mr_say("warning: %s: %s", source, warning.message);
    }
}

bool mr_arrival_offer(struct mr_state *state, const char *entries, struct mr_entry_source source,
                      struct mr_error *error)
{
    bool ok = mr_gallery_list_entries(&state->gallery, entries, source, &state->palette, error);
    if (ok) {
        mr_state_show_panel(state, MR_PANEL_LINE, false);
        mr_state_show_panel(state, MR_PANEL_PLACES, true);
    }
    return ok;
}

void mr_arrival_update(struct mr_state *state)
{
    const struct mr_camera *camera = &state->camera;
    bool has_ended = state->trail.awaits_landing && !mr_camera_is_diving(camera);
    if (has_ended && mr_view_equal(&camera->view, &camera->target)) {
        state->palette = state->trail.landing;
    }
    state->trail.awaits_landing &= !has_ended;
    if (camera->has_moved_on && has_places_fit(state)) {
        /* The move has already added the view that it left to the history. */
        leave_colouring(state, MR_MAX(camera->history_depth, (size_t)1) - 1);
        mr_palette_start_fitting(&state->palette);
    }
}

void mr_arrival_land(struct mr_state *state)
{
    mr_camera_land(&state->camera);
    mr_arrival_update(state);
}

bool mr_arrival_back(struct mr_state *state)
{
    struct mr_colour_trail *trail = &state->trail;
    bool went = mr_camera_back(&state->camera);
    while (trail->count > 0 &&
           trail->left[trail->count - 1].history_depth >= state->camera.history_depth) {
        state->palette = trail->left[--trail->count].palette;
        state->colours.is_held = trail->left[trail->count].is_held;
        went = true;
    }
    return went;
}
