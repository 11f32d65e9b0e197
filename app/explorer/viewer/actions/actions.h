/*
 * The tables of actions: the one source for the keys and the help panel. An action is a function
 * and a row, both in the file of its group. Actions change the state, and leave drawing and
 * computing to the main loop. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_ACTIONS_ACTIONS_H
#define MR_APP_EXPLORER_VIEWER_ACTIONS_ACTIONS_H

#include <SDL_keycode.h>

#include "app/explorer/viewer/state/state.h"

typedef void mr_action_function(struct mr_state *state, int value);

/*
 * In a label such as "+  -", the first word is this row's key, and the others are the next rows'.
 */
struct mr_action {
    const char *label, *help; /* NULL if the row above describes this key too */
    mr_action_function *run;  /* NULL in a row that is only help */
    int value;
    SDL_Keycode keys[3];
    bool control;           /* with Ctrl */
    bool shift;             /* with Shift; this wins over the plain letter */
    bool repeats;           /* while its key is held */
    enum mr_panel_id where; /* if set, the panel that must be open; such rows win over others */
    void (*type)(struct mr_state *state, const char *text); /* takes UTF-8 typed in `where` */
};

enum { MR_WITH_CONTROL = 1, MR_WITH_SHIFT = 2 };

/* Each ends with an empty row. */
extern const struct mr_action mr_view_actions[], mr_place_actions[], mr_kernel_actions[],
    mr_save_actions[], mr_palette_actions[], mr_panel_actions[], mr_dial_actions[],
    mr_user_actions[], mr_lesson_actions[];

/* All rows, in the order of the help panel; NULL past the last. */
size_t mr_action_count(void);
const struct mr_action *mr_action_at(size_t index);

/* NULL if the key does nothing now. If two open panels use the key, the earlier row wins. */
const struct mr_action *mr_action_find(const struct mr_state *state, SDL_Keycode key,
                                       unsigned modifiers);

/* The heading, such as "Move", that the help panel lists this row under. */
const char *mr_action_task(size_t index);

/* Whether an open panel is taking typed text. Only that panel's keys then work. */
static inline bool mr_actions_are_typing(const struct mr_state *state)
{
    return state->panels.open[state->panels.typing];
}

/* Hands text to the panel that is taking typed text. */
void mr_actions_type(struct mr_state *state, const char *text);

/* These flip, or set, a bool of the state. The value names the bool, as in MR_FLAG(paused). */
void mr_actions_toggle(struct mr_state *state, int flag);
void mr_actions_request(struct mr_state *state, int flag);
#define MR_FLAG(member) ((int)offsetof(struct mr_state, member))

mr_action_function mr_actions_screenshot;

/* The value is an mr_panel_id. */
void mr_actions_toggle_panel(struct mr_state *state, int panel);

/* Toggles the inset or the orbit, by its MR_FLAG. If a panel hides it, closes that and shows it. */
mr_action_function mr_actions_toggle_follower;

/* Shows the whole timing panel, or with a value of 0 hides it. */
mr_action_function mr_actions_show_timings;

/* Picks the kernel that draws; NULL is auto. The kernels' keys are in the table of variants. */
void mr_actions_pick_kernel(struct mr_state *state, const struct mr_variant *variant);

/* For clicks. The value is the index of a Mandelbrot or Cholesky kernel, or a matrix size. */
mr_action_function mr_actions_run_kernel, mr_actions_choose_control;
mr_action_function mr_actions_select_cholesky_row, mr_actions_select_cholesky_size;

/* For clicks. The value is an mr_precision, or true or false. */
mr_action_function mr_actions_select_cholesky_precision, mr_actions_select_cholesky_solving;
mr_action_function mr_actions_show_sass;

/*
 * Has this .cu file compiled, now and at each save. Never call it for a path that was pasted, since
 * pasted text must not be able to run code.
 */
void mr_actions_open_user_file(struct mr_state *state, const char *path);

/* Scrolls the code panel down. */
void mr_actions_scroll(struct mr_state *state, int lines);

#endif
