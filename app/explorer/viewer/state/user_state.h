/* The user's own loop, as its panel shows it. user_reload.c keeps it. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_USER_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_USER_STATE_H

#include "app/explorer/user_loop/user_command.h"
#include "app/measure/statistics.h"

#define MR_USER_HISTORY 6

enum mr_user_status {
    MR_USER_NONE,
    MR_USER_BUILDING,
    MR_USER_RUNNING,
    MR_USER_REFUSED, /* the latest save failed; an earlier version may be running */
    MR_USER_GONE,
};

/* A version that has run, and its time on the view where it was last timed. */
struct mr_user_record {
    unsigned number;
    unsigned code_number; /* the version since which the machine code has not changed */
    bool is_wrong;
    struct mr_summary time; /* all zeros if it has none */
    struct mr_size timed_size;
    double rolled_ms;    /* rolled's time in the same race, or 0 */
    double rolled_doubt; /* how far that may be off, as a share of it */
    struct mr_scene scene;
};

/* The result of comparing the running version's picture with rolled's. */
struct mr_user_check {
    uint64_t scene_id;
    struct mr_error refusal; /* why there is no outcome; or empty */
    struct mr_user_outcome outcome;
    struct mr_size size; /* the window's, or coarser where that would be slow */
    uint8_t *mask;       /* 1 for each pixel that differs; NULL if it is correct */
};

/* Zeroed, there is no file. */
struct mr_user_state {
    char *path;                      /* owned; NULL if there is no file */
    bool is_new_path, wants_starter; /* set by actions */

    enum mr_user_status status;
    double built_ms; /* when the latest build ended, passed or not */
    struct mr_error problem;
    unsigned line;
    char line_text[200];

    struct mr_user_version *version; /* the last version that passed, or NULL */
    const struct mr_variant *variant;
    unsigned swaps;                 /* versions loaded so far, of all files */
    double first_frame_ms;          /* from saving to the first frame; 0 until then */
    struct mr_user_changes changes; /* of `version`, since the version before it */
    struct mr_user_check check;
    struct mr_user_record records[MR_USER_HISTORY]; /* the newest first */
    size_t record_count;
};

static inline bool mr_user_state_is_checked(const struct mr_user_state *user, uint64_t scene_id)
{
    return user->version && user->check.scene_id == scene_id && !user->check.refusal.message[0];
}

#endif
