/*
 * Watches the user's file. Each saved version is built on another thread, and replaces the running
 * version if it passes its checks. Main thread only.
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
    double saved_ms;            /* when the text of the latest build was saved */
    double swapped_saved_ms;    /* when the running version was saved */
    uint64_t swapped_scene_id;  /* the first scene that the running version drew */
    enum mr_device_kind device; /* that the versions are built for */

    struct mr_background_task task;
    atomic_bool is_done, is_cancelled;
    char *path; /* these three belong to the task while it is busy */
    struct mr_user_request request;
    struct mr_user_version *built;
};

/*
 * Call this in each turn, before a job is posted. Sets `dirty` if the window needs drawing. Fails
 * only under --frames, if no version of the user's loop can run, since another kernel would be
 * timed.
 */
bool mr_user_reload_update(struct mr_user_reload *reload, struct mr_state *state,
                           struct mr_schedule *schedule, struct mr_back_end *back_end, bool *dirty,
                           struct mr_error *error);

/* When to call mr_user_reload_update again. */
double mr_user_reload_next_ms(const struct mr_user_reload *reload, const struct mr_state *state);

/* Cancels any build, and releases the running version. */
void mr_user_reload_destroy(struct mr_user_reload *reload, struct mr_state *state);

#endif
