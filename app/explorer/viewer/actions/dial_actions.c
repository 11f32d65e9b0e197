/* The key R, which opens the chart of unroll factors, and the keys that move along its curves. */
#include "app/explorer/viewer/actions/actions.h"

/* Picks the kernel that is this many steps from the chart's marked point. */
static void move(struct mr_state *state, int form_step, int factor_step)
{
    const struct mr_variant *point = mr_state_dial_point(state);
    if (!point || point != state->variant) { /* the first key picks the point that is marked */
        state->variant = point ? point : &mr_variants[MR_VARIANT_pragma5];
        return;
    }
    int form = ((int)point->form + form_step + MR_FORM_COUNT) % MR_FORM_COUNT;
    int index = 0;
    while (mr_factors[index] != point->factor) {
        index++;
    }
    index = MR_MAX(MR_MIN(index + factor_step, MR_FACTOR_COUNT - 1), 0);
    while (!(state->variant = mr_variant_with_factor((enum mr_form)form, mr_factors[index]))) {
        index--; /* a curve may end sooner than another */
    }
}

static void step_factor(struct mr_state *state, int step)
{
    move(state, 0, step);
}

static void step_form(struct mr_state *state, int step)
{
    move(state, step, 0);
}

static void measure_again(struct mr_state *state, int unused)
{
    (void)unused;
    if (state->dial.is_done) {
        state->dial = (struct mr_dial_state){0};
    }
}

#define ON_THE_DIAL .where = MR_PANEL_DIAL

const struct mr_action mr_dial_actions[] = {
    {"R", "chart speed against unroll factor", mr_actions_toggle_panel, MR_PANEL_DIAL,
     .keys = {SDLK_r}},
    {"← →", "N", step_factor, -1, {SDLK_LEFT}, .repeats = true, ON_THE_DIAL},
    {.run = step_factor, 1, {SDLK_RIGHT}, .repeats = true, ON_THE_DIAL},
    {"↑ ↓", "form", step_form, 1, {SDLK_UP}, ON_THE_DIAL},
    {.run = step_form, -1, {SDLK_DOWN}, ON_THE_DIAL},
    {"B", "measure again", measure_again, .keys = {SDLK_b}, ON_THE_DIAL},
    {"I", "code", ON_THE_DIAL},
    {0},
};
