#include "app/explorer/viewer/places/arrival.h"

#include "app/support/console.h"
#include "kernels/clock.h"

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
    if (how == MR_ARRIVE_BY_FLIGHT && mr_julia_equal(location->view.julia, camera->view.julia)) {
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
    mr_history_note(&state->history, location->has_view ? MR_CHANGE_PLACE : MR_CHANGE_SETTING);
    if (location->has_view) {
        travel(state, location, how);
    }
    mr_colour_state_arrive(&state->colours, &state->palette, location);
    /* The target's colouring waits for the landing: on the way it would look blank or noisy. */
    if (mr_camera_is_flying(&state->camera) && location->has_colouring) {
        state->colours.landing = state->palette;
        state->colours.awaits_landing = true;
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
    bool has_ended = state->colours.awaits_landing && !mr_camera_is_diving(camera);
    if (has_ended && mr_view_equal(&camera->view, &camera->target)) {
        state->palette = state->colours.landing;
    }
    state->colours.awaits_landing &= !has_ended;
    if (camera->has_moved_on && has_places_fit(state)) {
        mr_palette_start_fitting(&state->palette);
    }
}

void mr_arrival_land(struct mr_state *state)
{
    mr_camera_land(&state->camera);
    mr_arrival_update(state);
}

void mr_arrival_step(struct mr_state *state, int direction)
{
    mr_arrival_land(state);
    if (direction < 0 && mr_pair_state_has_camera(&state->pair, &state->camera)) {
        mr_state_show_panel(state, MR_PANEL_PAIR, false);
    } else if (mr_history_step(&state->history, direction)) {
        state->notice.until_ms = 0; /* it may tell of what has just been undone */
    } else {
        mr_state_notify(state, "There is no %s view", direction < 0 ? "earlier" : "later");
    }
}
