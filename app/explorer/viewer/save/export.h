/*
 * E: the view as an antialiased 4K picture, rendered on a thread and a device handle of its own.
 * Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_H
#define MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_H

#include <stdatomic.h>

#include "app/explorer/viewer/state/state.h"
#include "render/support/background_task.h"

/* Zeroed, with `folder` set, it is ready. It exports one at a time. */
struct mr_export {
    const char *folder; /* NULL for the current one */
    struct mr_background_task task;
    atomic_bool done, cancelled;
    _Atomic double progress;

    /* These belong to the task while it is busy. */
    struct mr_device_spec spec;
    struct mr_view view;
    struct mr_palette palette;
    uint32_t samples;
    const struct mr_variant *variant; /* fp32 if that was picked; or else NULL, which is auto */
    char *path;
};

/*
 * Begins or cancels an export as the state asks, reports its end, and updates `state->export`.
 * Returns whether an export has begun or ended.
 */
bool mr_export_update(struct mr_export *export, struct mr_state *state,
                      const struct mr_device_spec *spec);

/* On quitting: lets a running export finish, with its progress on the terminal, or cancels it. */
void mr_export_finish(struct mr_export *export, struct mr_state *state);

#endif
