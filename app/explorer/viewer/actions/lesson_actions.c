/* The keys and clicks of the Cholesky panel and of the code panel. */
#include "app/explorer/viewer/actions/actions.h"

void mr_actions_select_cholesky_size(struct mr_state *state, int value)
{
    state->cholesky.shape.n = MR_MAX(MR_MIN(value, MR_CHOLESKY_MAX_N), 1);
    state->cholesky.failure.message[0] = '\0';
}

void mr_actions_select_cholesky_row(struct mr_state *state, int value)
{
    state->cholesky.selected = (enum mr_cholesky_variant)value;
}

void mr_actions_select_cholesky_precision(struct mr_state *state, int value)
{
    state->cholesky.shape.precision = (enum mr_precision)value;
    state->cholesky.failure.message[0] = '\0';
}

void mr_actions_select_cholesky_solving(struct mr_state *state, int value)
{
    struct mr_cholesky_state *cholesky = &state->cholesky;
    cholesky->shape.rhs = value;
    cholesky->selected = MR_MAX(cholesky->selected, mr_cholesky_first_variant(cholesky->shape));
    cholesky->failure.message[0] = '\0';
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
    mr_actions_select_cholesky_precision(state, state->cholesky.shape.precision == MR_F64 ? MR_F32
                                                                                          : MR_F64);
}

static void switch_solving(struct mr_state *state, int value)
{
    (void)value;
    mr_actions_select_cholesky_solving(state, !state->cholesky.shape.rhs);
}

void mr_actions_show_sass(struct mr_state *state, int value)
{
    state->code.shows_sass = value;
    state->code.scroll = 0;
}

static void switch_view(struct mr_state *state, int value)
{
    (void)value;
    mr_actions_show_sass(state, !state->code.shows_sass);
}

void mr_actions_scroll(struct mr_state *state, int lines)
{
    double hidden = (double)state->code.fit.hidden;
    state->code.scroll =
        (size_t)fmax(fmin(fmin((double)state->code.scroll, hidden) + lines, hidden), 0);
}

static void scroll_page(struct mr_state *state, int sign)
{
    mr_actions_scroll(state, sign * (int)MR_MAX(state->code.fit.page, (size_t)1));
}

#define IN(panel) .where = MR_PANEL_##panel

const struct mr_action mr_lesson_actions[] = {
    {"Enter", "source or SASS", switch_view, .keys = {SDLK_RETURN, SDLK_KP_ENTER}, IN(CODE)},

    {"← →", "n", step_n, -1, {SDLK_LEFT}, .repeats = true, IN(CHOLESKY)},
    {.run = step_n, 1, {SDLK_RIGHT}, .repeats = true, IN(CHOLESKY)},
    {"↑ ↓", "kernel", step_row, -1, {SDLK_UP}, .repeats = true, IN(CHOLESKY)},
    {.run = step_row, 1, {SDLK_DOWN}, .repeats = true, IN(CHOLESKY)},
    {"D", "double or float", switch_precision, .keys = {SDLK_d, SDLK_f}, IN(CHOLESKY)},
    {"X", "solving", switch_solving, .keys = {SDLK_x}, IN(CHOLESKY)},
    {"Enter", "details", mr_actions_toggle, MR_FLAG(cholesky.shows_details),
     .keys = {SDLK_RETURN, SDLK_KP_ENTER}, IN(CHOLESKY)},

    {"PgUp PgDn", "scroll", scroll_page, -1, {SDLK_PAGEUP}, .repeats = true, IN(CODE)},
    {.run = scroll_page, 1, {SDLK_PAGEDOWN}, .repeats = true, IN(CODE)},
    {.run = mr_actions_scroll, -1, {SDLK_UP}, .repeats = true, IN(CODE)},
    {.run = mr_actions_scroll, 1, {SDLK_DOWN}, .repeats = true, IN(CODE)},
    {0},
};
