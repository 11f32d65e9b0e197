#include "app/explorer/viewer/actions/actions.h"

/* Groups with the same `task` must be adjacent, since they share a heading in the help panel. */
static const struct group {
    const char *task;
    const struct mr_action *rows;
} groups[] = {
    {"Move", mr_view_actions},      {"Move", mr_place_actions},
    {"Colour", mr_palette_actions}, {"Save and share", mr_save_actions},
    {"Window", mr_panel_actions},   {"Measure", mr_user_actions},
    {"Measure", mr_dial_actions},   {"Measure", mr_kernel_actions},
    {"Measure", mr_lesson_actions},
};

static const struct mr_action *locate(size_t index, const char **task)
{
    for (size_t group = 0; group < MR_COUNT(groups); group++) {
        for (const struct mr_action *row = groups[group].rows; row->label || row->run || row->type;
             row++) {
            if (index-- == 0) {
                *task = groups[group].task;
                return row;
            }
        }
    }
    return NULL;
}

const struct mr_action *mr_action_at(size_t index)
{
    const char *task = NULL;
    return locate(index, &task);
}

const char *mr_action_task(size_t index)
{
    const char *task = NULL;
    locate(index, &task);
    return task;
}

size_t mr_action_count(void)
{
    size_t count = 0;
    while (mr_action_at(count)) {
        count++;
    }
    return count;
}

/* How well a row matches the modifiers and open panels. Higher wins, and 0 is no match. */
static int rank(const struct mr_state *state, const struct mr_action *row, unsigned modifiers)
{
    if (row->control != ((modifiers & MR_WITH_CONTROL) != 0) ||
        (row->shift && !(modifiers & MR_WITH_SHIFT)) ||
        (row->where != MR_PANEL_NONE && !state->panels.open[row->where]) ||
        (mr_actions_are_typing(state) && row->where != state->panels.typing)) {
        return 0;
    }
    return 1 + row->shift + 2 * (row->where != MR_PANEL_NONE);
}

const struct mr_action *mr_action_find(const struct mr_state *state, SDL_Keycode key,
                                       unsigned modifiers)
{
    const struct mr_action *best = NULL;
    const struct mr_action *row = NULL;
    for (size_t i = 0; key != SDLK_UNKNOWN && (row = mr_action_at(i)); i++) {
        for (size_t k = 0; k < MR_COUNT(row->keys); k++) {
            if (row->keys[k] == key &&
                rank(state, row, modifiers) > (best ? rank(state, best, modifiers) : 0)) {
                best = row;
            }
        }
    }
    return best;
}

void mr_actions_type(struct mr_state *state, const char *text)
{
    const struct mr_action *row = NULL;
    for (size_t i = 0; (row = mr_action_at(i)); i++) {
        if (row->type && row->where == state->panels.typing) {
            row->type(state, text);
        }
    }
}

void mr_actions_toggle(struct mr_state *state, int flag)
{
    bool *value = (bool *)((char *)state + flag);
    *value = !*value;
}

void mr_actions_request(struct mr_state *state, int flag)
{
    *(bool *)((char *)state + flag) = true;
}
