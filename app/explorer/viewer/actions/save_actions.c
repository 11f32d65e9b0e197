/* The keys that save pictures and films, and copy, paste and save locations. */
#include "app/explorer/viewer/actions/save_actions.h"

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

void mr_save_actions_choose_film(struct mr_state *state, int value)
{
    state->save.is_film = value;
    /* Keys keep their usual meanings, except while a size is being typed. */
    bool types = state->save.sizes[value] == MR_SAVE_TYPED;
    state->panels.typing = types ? MR_PANEL_SAVE : MR_PANEL_NONE;
}

void mr_save_actions_choose_size(struct mr_state *state, int value)
{
    state->save.sizes[state->save.is_film] = (enum mr_save_size)value;
    mr_save_actions_choose_film(state, state->save.is_film);
}

static void step_size(struct mr_state *state, int step)
{
    int size = (int)state->save.sizes[state->save.is_film];
    mr_save_actions_choose_size(state, (size + step + MR_SAVE_SIZE_COUNT) % MR_SAVE_SIZE_COUNT);
}

static void type(struct mr_state *state, const char *text)
{
    char *typed = state->save.typed;
    if (strlen(typed) + strlen(text) < sizeof state->save.typed) {
        g_strlcat(typed, text, sizeof state->save.typed);
    }
}

static void erase(struct mr_state *state, int value)
{
    (void)value;
    char *typed = state->save.typed;
    char *last = g_utf8_find_prev_char(typed, typed + strlen(typed));
    if (last && mr_actions_are_typing(state)) {
        *last = '\0';
    }
}

#define SAVE .where = MR_PANEL_SAVE

const struct mr_action mr_save_actions[] = {
    {"S", "save a screenshot and its timings", mr_actions_screenshot, .keys = {SDLK_s}},
    {"E", "export the view at 4K", mr_actions_request, MR_FLAG(wants.export), .keys = {SDLK_e}},
    {"Shift+E",
     "export a picture or a film",
     mr_actions_toggle_panel,
     MR_PANEL_SAVE,
     {SDLK_e},
     .shift = true},
    {"Ctrl+C V S", "copy, paste, save, drop a location", copy, .keys = {SDLK_c}, .control = true},
    {.run = paste, .keys = {SDLK_v}, .control = true},
    {.run = mr_actions_request, MR_FLAG(wants.save), {SDLK_s}, .control = true},

    {.type = type, SAVE},
    {"↑ ↓", "picture or film", mr_save_actions_choose_film, 0, {SDLK_UP}, SAVE},
    {.run = mr_save_actions_choose_film, 1, {SDLK_DOWN}, SAVE},
    {"← →", "size", step_size, -1, {SDLK_LEFT}, SAVE},
    {.run = step_size, 1, {SDLK_RIGHT}, SAVE},
    {"Enter",
     "save",
     mr_actions_request,
     MR_FLAG(save.is_asked),
     {SDLK_RETURN, SDLK_KP_ENTER},
     SAVE},
    {"Esc", "close", mr_actions_toggle_panel, MR_PANEL_SAVE, {SDLK_ESCAPE}, SAVE},
    {.run = erase, .keys = {SDLK_BACKSPACE}, .repeats = true, SAVE},
    {.run = mr_actions_screenshot, .keys = {SDLK_F12}, SAVE},
    {0},
};
