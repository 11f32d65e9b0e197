/*
 * Runs the exports that the key E and the export panel ask for, and keeps the panel up to date.
 * Call it on the main thread; it renders one export at a time on a background thread.
 */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_H
#define MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_H

#include "app/explorer/viewer/save/export_estimate.h"

struct mr_export {
    char *folder; /* an absolute path */
    struct mr_export_estimate estimate;
    struct mr_background_task task;
    struct mr_export_job job; /* belongs to the task while it is busy */
};

/* `folder` may be NULL, for the current one. */
void mr_export_init(struct mr_export *export, const char *folder);
void mr_export_destroy(struct mr_export *export);

/*
 * Begins or cancels an export as the state asks, reports its end, and updates `state->export` and
 * `state->save`. Returns whether the window needs drawing.
 */
bool mr_export_update(struct mr_export *export, struct mr_state *state,
                      const struct mr_device_spec *spec);

/* Whether the window should close now. Quitting waits for an export, except after a signal. */
bool mr_export_lets_quit(struct mr_state *state);

/* For a window that has failed or been interrupted: awaits the export. A signal cancels it. */
void mr_export_finish(struct mr_export *export, struct mr_state *state);

#endif
