/* The keys that choose, time and examine kernels. */
#include "app/explorer/viewer/actions/actions.h"

void mr_actions_pick_kernel(struct mr_state *state, const struct mr_variant *variant)
{
    if (variant && !mr_variant_is_direct(variant) && mr_state_refuses(state, variant->name)) {
        return;
    }
    state->variant = variant;
    if (variant) {
        mr_state_notify(state, "%s: %s", variant->name, variant->idea);
    } else {
        mr_state_notify(state, "auto: for this depth it picks %s", mr_state_variant(state)->name);
    }
}

void mr_actions_run_kernel(struct mr_state *state, int value)
{
    mr_actions_pick_kernel(state, &mr_variants[value]);
}

void mr_actions_choose_control(struct mr_state *state, int value)
{
    state->timings.chosen_control = &mr_variants[value];
    mr_state_notify(state, "%s is the control: speeds, verdicts and I are against it",
                    mr_variants[value].name);
}

static void make_control(struct mr_state *state, int unused)
{
    (void)unused;
    mr_actions_choose_control(state, (int)mr_variant_index(mr_state_variant(state)));
}

static void pick_auto(struct mr_state *state, int unused)
{
    (void)unused;
    mr_actions_pick_kernel(state, NULL);
}

const struct mr_action mr_kernel_actions[] = {
    {"1 to 8", "pick a kernel, or click its row", .run = NULL},
    {"0", "let auto pick the kernel", pick_auto, .keys = {SDLK_0, SDLK_KP_0}},
    {"B", "race all kernels on this view", mr_actions_request, MR_FLAG(wants.race),
     .keys = {SDLK_b}},
    {"O", "make this kernel the control", make_control, .keys = {SDLK_o}},
    {"C", "time small-matrix Cholesky", mr_actions_toggle_panel, MR_PANEL_CHOLESKY,
     .keys = {SDLK_c}},
    {"I", "show the loops, and their SASS", mr_actions_toggle_panel, MR_PANEL_CODE,
     .keys = {SDLK_i}},
    {"W", "the orbit and warp at the pointer", mr_actions_toggle_follower, MR_FLAG(orbit.is_shown),
     .keys = {SDLK_w}},
    {"U", "see an unfair benchmark caught", mr_actions_toggle_panel, MR_PANEL_PAIR,
     .keys = {SDLK_u}},
    {"Space", "pause, resume the live timing", mr_actions_toggle, MR_FLAG(paused),
     .keys = {SDLK_SPACE}},
    {0},
};
