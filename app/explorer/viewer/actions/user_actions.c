/* The actions that open a user's own loop: the key 9, and a dropped or named .cu file. */
#include "app/explorer/viewer/actions/actions.h"

static void show_panel(struct mr_state *state)
{
    mr_state_show_panel(state, MR_PANEL_DIAL, false); /* the dial would hide the user's panel */
    if (!state->panels.open[MR_PANEL_USER]) {
        mr_actions_toggle_panel(state, MR_PANEL_USER);
    }
}

void mr_actions_open_user_file(struct mr_state *state, const char *path)
{
    struct mr_user_state *user = &state->user;
    struct mr_error error;
    if (!mr_user_check_file(path, &error)) {
        mr_state_notify(state, "Not opened: %s", error.message);
        return;
    }
    g_free(user->path);
    user->path = g_strdup(path);
    user->is_new_path = true;
    user->status = MR_USER_BUILDING;
    show_panel(state);
}

static void pick(struct mr_state *state, int unused)
{
    (void)unused;
    struct mr_user_state *user = &state->user;
    user->wants_starter = !user->path;
    if (user->variant) {
        mr_actions_pick_kernel(state, user->variant);
    }
    if (user->path) {
        show_panel(state);
    }
}

const struct mr_action mr_user_actions[] = {
    {"9", "write a loop of your own, and run it", pick, .keys = {SDLK_9, SDLK_KP_9}},
    {0},
};
