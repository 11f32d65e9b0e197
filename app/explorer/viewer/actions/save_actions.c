/* The keys that save pictures, and copy, paste and save locations. */
#include "app/explorer/viewer/actions/actions.h"
#include "app/explorer/viewer/save/clipboard.h"

void mr_actions_screenshot(struct mr_state *state, int value)
{
    (void)value;
    state->wants.screenshots++;
}

static void copy(struct mr_state *state, int value)
{
    (void)value;
    mr_clipboard_copy(state);
}

static void paste(struct mr_state *state, int value)
{
    (void)value;
    mr_clipboard_paste(state);
}

const struct mr_action mr_save_actions[] = {
    {"S", "save a screenshot and its timings", mr_actions_screenshot, .keys = {SDLK_s}},
    {"E", "export the view at 4K", mr_actions_request, MR_FLAG(wants.export), .keys = {SDLK_e}},
    {"Shift+E",
     "save a picture or a film",
     mr_actions_toggle_panel,
     MR_PANEL_SAVE,
     {SDLK_e},
     .shift = true},
    {"Ctrl+C V S", "copy, paste, save, drop a location", copy, .keys = {SDLK_c}, .control = true},
    {.run = paste, .keys = {SDLK_v}, .control = true},
    {.run = mr_actions_request, MR_FLAG(wants.save), {SDLK_s}, .control = true},
    {0},
};
