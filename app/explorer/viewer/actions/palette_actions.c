/* The keys that change the colours. */
#include "app/explorer/viewer/actions/actions.h"

#define SHIFTS_PER_TURN 32.0
#define STRETCHES_PER_DOUBLING 4

static void next_palette(struct mr_state *state, int value)
{
    (void)value;
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    size_t index = state->palette.index == MR_CUSTOM_PALETTE ? 0 : state->palette.index + 1;
    struct mr_error error;
    struct mr_palette next;
    if (mr_palette_built_in(&next, index % mr_palette_count(), &error)) {
        mr_palette_recolour(&state->palette, &next);
        mr_state_notify(state, "Palette: %s", next.name);
    }
}

static void shift_palette(struct mr_state *state, int steps)
{
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    mr_palette_set_shift(&state->palette, state->palette.shift + steps / SHIFTS_PER_TURN);
    mr_state_notify(state, "Palette shifted by %.0f%%", 100 * state->palette.shift);
}

/* Rounds the stretch to quarter doublings, so that stepping back ends at exactly 1. */
static void stretch_palette(struct mr_state *state, int steps)
{
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    double rung = round(log2(state->palette.stretch) * STRETCHES_PER_DOUBLING) + steps;
    mr_palette_set_stretch(&state->palette, exp2(rung / STRETCHES_PER_DOUBLING));
    mr_state_notify(state, "Palette stretched %.4g times", state->palette.stretch);
}

static void toggle_fit(struct mr_state *state, int value)
{
    (void)value;
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    state->colours.is_held = state->palette.refits;
    if (state->colours.is_held) {
        state->palette.refits = false;
        mr_state_notify(state, "The palette is frozen. F lets it follow the view again");
    } else {
        mr_palette_start_fitting(&state->palette);
        mr_state_notify(state, "The palette follows the view");
    }
}

static void drop_fit(struct mr_state *state, int value)
{
    (void)value;
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    state->colours.is_held = true;
    state->palette.refits = false;
    state->palette.fit = (struct mr_fit){{0}};
    mr_state_notify(state, "The palette is not fitted: each count has its own colour");
}

static void next_shading(struct mr_state *state, int value)
{
    (void)value;
    mr_history_note(&state->history, MR_CHANGE_SETTING);
    state->palette.shading = (state->palette.shading + 1) % MR_SHADING_COUNT;
    mr_state_notify(state, "Shading: %s", mr_shading_name(state->palette.shading));
}

const struct mr_action mr_palette_actions[] = {
    {"P", "next palette", next_palette, .keys = {SDLK_p}},
    {"V", "shading: relief, lines, none", next_shading, .keys = {SDLK_v}},
    {"F Shift+F", "freeze or fit the palette; no fit", toggle_fit, .keys = {SDLK_f}},
    {.run = drop_fit, .keys = {SDLK_f}, .shift = true},
    {"J  K  Z  X",
     "shift, squeeze, stretch the palette",
     shift_palette,
     -1,
     {SDLK_j},
     .repeats = true},
    {.run = shift_palette, 1, {SDLK_k}, .repeats = true},
    {.run = stretch_palette, -1, {SDLK_z}, .repeats = true},
    {.run = stretch_palette, 1, {SDLK_x}, .repeats = true},
    {0},
};
