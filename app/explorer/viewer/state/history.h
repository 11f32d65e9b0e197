/*
 * What Backspace and Shift+Backspace step through: the view, its limit and its colouring, before
 * each change that the user made. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_HISTORY_H
#define MR_APP_EXPLORER_VIEWER_STATE_HISTORY_H

#include "app/explorer/viewer/state/camera.h"
#include "app/explorer/viewer/state/colour_state.h"
#include "app/explorer/viewer/state/pair_state.h"

#define MR_HISTORY_STEPS 200

enum mr_change {
    MR_CHANGE_NONE,
    MR_CHANGE_MOVE, /* a pan, zoom or turn; moves in quick succession are one step */
    MR_CHANGE_PLACE,
    MR_CHANGE_SETTING, /* the colours or the limit */
};

struct mr_history_entry {
    struct mr_view view;
    bool auto_limit, limit_is_fixed, colours_are_held;
    struct mr_palette palette;
};

struct mr_history {
    struct mr_camera *camera; /* these four are borrowed */
    struct mr_palette *palette;
    struct mr_colour_state *colours;
    const struct mr_pair_state *pair;
    struct mr_history_entry entries[MR_HISTORY_STEPS + 1]; /* a ring */
    size_t present;        /* the current slot; filled in on leaving */
    size_t earlier, later; /* how many steps lead each way */
    enum mr_change change; /* the latest; MR_CHANGE_NONE after mr_history_step */
    double changed_ms;
    bool is_repeat; /* set by the input: a held key or a drag continues the latest change */
    bool has_moved; /* the user has left the opening view at some time */
};

void mr_history_init(struct mr_history *history, struct mr_camera *camera,
                     struct mr_palette *palette, struct mr_colour_state *colours,
                     const struct mr_pair_state *pair);
void mr_history_destroy(struct mr_history *history);

/* Call this before making the change. It forgets the steps that led forward. */
void mr_history_note(struct mr_history *history, enum mr_change change);

/* Makes the first step back lead to this location. False if it equals the opening view. */
bool mr_history_begin_with(struct mr_history *history, const struct mr_location *location);

/* Goes back if `direction` is negative, and otherwise forward. False if there is nothing there. */
bool mr_history_step(struct mr_history *history, int direction);

#endif
