/*
 * Follows the user's file: builds each save on a thread of its own, and swaps in those that pass.
 * Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_USER_RELOAD_H
#define MR_APP_EXPLORER_VIEWER_USER_RELOAD_H

#include "app/explorer/user_loop/file_watch.h"
#include "app/explorer/viewer/display/back_end.h"
#include "app/explorer/viewer/worker/schedule.h"
#include "render/support/background_task.h"

/* Zeroed, it is idle. */
struct mr_user_reload {
    struct mr_file_watch watch;
    bool is_due;
    double saved_ms;            /* of the text that is being built, or was last */
    double swapped_saved_ms;    /* of the running version's */
    uint64_t swapped_scene_id;  /* its first scene */
    enum mr_device_kind device; /* that all this is for */

    struct mr_background_task task;
    atomic_bool is_done, is_cancelled;
    char *path; /* these are the thread's while it is busy */
    struct mr_user_request request;
    struct mr_user_version *built;
};

/*
 * Call it in each turn, before a job is posted. It sets `dirty` if the window has news to show. It
 * fails only if the loop is refused in a run of --frames, which would time another kernel.
 */
bool mr_user_reload_update(struct mr_user_reload *reload, struct mr_state *state,
                           struct mr_schedule *schedule, struct mr_back_end *back_end, bool *dirty,
                           struct mr_error *error);

/* When to call that again. */
double mr_user_reload_next_ms(const struct mr_user_reload *reload, const struct mr_state *state);

/* Ends a build that is under way, and empties the state's part. */
void mr_user_reload_destroy(struct mr_user_reload *reload, struct mr_state *state);

#endif
