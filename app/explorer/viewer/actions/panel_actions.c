/* The keys for the window and its panels, and each open panel's own. */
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
    } else {
        state->window.fullscreen = false;
    }
}

void mr_actions_select_cholesky_size(struct mr_state *state, int value)
{
    state->cholesky.shape.n = MR_MAX(MR_MIN(value, MR_CHOLESKY_MAX_N), 1);
    state->cholesky.failure.message[0] = '\0';
}

void mr_actions_select_cholesky_row(struct mr_state *state, int value)
{
    state->cholesky.selected = (enum mr_cholesky_variant)value;
}

static void step_n(struct mr_state *state, int step)
{
    mr_actions_select_cholesky_size(state, state->cholesky.shape.n + step);
}

static void step_row(struct mr_state *state, int step)
{
    int first = (int)mr_cholesky_first_variant(state->cholesky.shape);
    int rows = MR_CHOLESKY_COUNT - first;
    int row = first + ((int)state->cholesky.selected - first + step + rows) % rows;
    mr_actions_select_cholesky_row(state, row);
}

static void switch_precision(struct mr_state *state, int value)
{
    (void)value;
    state->cholesky.shape.precision = state->cholesky.shape.precision == MR_F64 ? MR_F32 : MR_F64;
    state->cholesky.failure.message[0] = '\0';
}

static void switch_solving(struct mr_state *state, int value)
{
    (void)value;
    struct mr_cholesky_state *cholesky = &state->cholesky;
    cholesky->shape.rhs = !cholesky->shape.rhs;
    cholesky->selected = MR_MAX(cholesky->selected, mr_cholesky_first_variant(cholesky->shape));
    cholesky->failure.message[0] = '\0';
}

/* How many of the kernel's instructions do not fit in the panel. */
static double hidden_lines(const struct mr_state *state, bool control)
{
    const struct mr_code_listing *listing = mr_code_listings_find(
        &state->code.listings, mr_state_code_choice(state, control).name.text);
    return (double)(listing ? listing->code.count : 0) - (double)state->code.rows[control];
}

void mr_actions_scroll(struct mr_state *state, int lines)
{
    double hidden = fmax(hidden_lines(state, false), hidden_lines(state, true));
    state->code.scroll =
        (size_t)fmax(fmin(fmin((double)state->code.scroll, hidden) + lines, hidden), 0);
}

static void scroll_page(struct mr_state *state, int sign)
{
    mr_actions_scroll(
        state, sign * (int)MR_MAX(MR_MIN(state->code.rows[0], state->code.rows[1]), (size_t)1));
}

#define IN(panel) .where = MR_PANEL_##panel

const struct mr_action mr_panel_actions[] = {
    {"Esc", "cancel work, close a panel", escape, .keys = {SDLK_ESCAPE}},
    {"Tab", "no panel, one line, the whole panel", cycle_panels, .keys = {SDLK_TAB}},
    {"T", "larger text, for a projector", enlarge_text, .keys = {SDLK_t}},
    {"F11", "full screen", mr_actions_toggle, MR_FLAG(window.fullscreen), .keys = {SDLK_F11}},
    {"H", "this help", mr_actions_toggle_panel, MR_PANEL_HELP, .keys = {SDLK_h, SDLK_F1}},
    {"Q", "quit", mr_actions_request, MR_FLAG(wants.quit), .keys = {SDLK_q}},

    {"← →", "n", step_n, -1, {SDLK_LEFT}, .repeats = true, IN(CHOLESKY)},
    {.run = step_n, 1, {SDLK_RIGHT}, .repeats = true, IN(CHOLESKY)},
    {"↑ ↓", "kernel", step_row, -1, {SDLK_UP}, .repeats = true, IN(CHOLESKY)},
    {.run = step_row, 1, {SDLK_DOWN}, .repeats = true, IN(CHOLESKY)},
    {"D", "double or float", switch_precision, .keys = {SDLK_d, SDLK_f}, IN(CHOLESKY)},
    {"X", "solving", switch_solving, .keys = {SDLK_x}, IN(CHOLESKY)},
    {"C", "close", IN(CHOLESKY)},

    {"PgUp PgDn", "scroll", scroll_page, -1, {SDLK_PAGEUP}, .repeats = true, IN(CODE)},
    {.run = scroll_page, 1, {SDLK_PAGEDOWN}, .repeats = true, IN(CODE)},
    {.run = mr_actions_scroll, -1, {SDLK_UP}, .repeats = true, IN(CODE)},
    {.run = mr_actions_scroll, 1, {SDLK_DOWN}, .repeats = true, IN(CODE)},
    {"I", "close", IN(CODE)},
    {0},
};
