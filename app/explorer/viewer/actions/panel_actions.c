/* The keys that open, close and resize panels, and those for the window itself. */
#include "app/explorer/viewer/actions/actions.h"
#include "kernels/clock.h"

static void close_panels(struct mr_state *state, unsigned bits)
{
    for (enum mr_panel_id id = 0; id < MR_PANEL_COUNT; id++) {
        if (bits >> id & 1) {
            mr_state_show_panel(state, id, false);
        }
    }
}

void mr_actions_toggle_panel(struct mr_state *state, int panel)
{
    bool was_open = state->panels.open[panel];
    close_panels(state, mr_panel_types[panel].closes);
    mr_state_show_panel(state, (enum mr_panel_id)panel, !was_open);
}

void mr_actions_toggle_follower(struct mr_state *state, int flag)
{
    bool was_hidden = false;
    for (enum mr_panel_id id; (id = mr_open_panels_next(&state->panels, MR_PANEL_NONE, false));) {
        mr_state_show_panel(state, id, false);
        was_hidden = true;
    }
    (was_hidden ? mr_actions_request : mr_actions_toggle)(state, flag);
}

/* Tab cycles the timing panel: whole, hidden, one line. Any other open panel is closed. */
static void cycle_panels(struct mr_state *state, int value)
{
    (void)value;
    struct mr_open_panels *panels = &state->panels;
    close_panels(state, MR_PANEL_BIT(HELP));
    bool shows = !mr_open_panels_first(panels) && (!panels->timing_shown || panels->compact);
    panels->compact = shows && !panels->timing_shown;
    panels->timing_shown = shows;
    close_panels(state, ~0U);
}

void mr_actions_show_timings(struct mr_state *state, int value)
{
    state->panels.timing_shown = value;
    state->panels.compact = false;
    if (!value) {
        mr_state_notify(state, "Tab, or a button in the bottom left corner, brings the panel back");
    }
}

static void enlarge_text(struct mr_state *state, int value)
{
    (void)value;
    double *scale = &state->panels.text_scale;
    *scale = *scale >= 2 ? 1 : *scale >= 1.5 ? 2 : *scale >= 1.25 ? 1.5 : 1.25;
    mr_state_notify(state, "Text at %.0f%%%s", 100 * *scale,
                    *scale > 1 ? ", as far as it fits" : "");
}

static void escape(struct mr_state *state, int value)
{
    (void)value;
    enum mr_panel_id top = mr_open_panels_first(&state->panels);
    if (top == MR_PANEL_HELP) {
        close_panels(state, MR_PANEL_BIT(HELP));
    } else if (state->wants.export || state->wants.search) { /* not yet begun */
        state->wants.export = state->wants.search = false;
    } else if (mr_camera_is_diving(&state->camera)) {
        mr_camera_pan(&state->camera, 0, 0, mr_now_ms());
    } else if (state->picture.activity || state->wants.race) {
        state->wants.cancel = true;
    } else if (top) {
        mr_state_show_panel(state, top, false);
    } else if (state->inset.is_shown || state->orbit.is_shown) {
        state->inset.is_shown = state->orbit.is_shown = false;
    } else {
        state->window.fullscreen = false;
    }
}

const struct mr_action mr_panel_actions[] = {
    {"Esc", "cancel work, close a panel", escape, .keys = {SDLK_ESCAPE}},
    {"Tab", "no panel, one line, the whole panel", cycle_panels, .keys = {SDLK_TAB}},
    {"T", "larger text, for a projector", enlarge_text, .keys = {SDLK_t}},
    {"F11", "full screen", mr_actions_toggle, MR_FLAG(window.fullscreen), .keys = {SDLK_F11}},
    {"H", "this help", mr_actions_toggle_panel, MR_PANEL_HELP, .keys = {SDLK_h, SDLK_F1}},
    {"Q", "quit", mr_actions_request, MR_FLAG(wants.quit), .keys = {SDLK_q}},
    {0},
};
