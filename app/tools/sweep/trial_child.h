/*
 * The child process of a sweep's trial: loads, checks and times the variants, and keeps its
 * progress in shared memory, so that the parent knows which one crashed or hung.
 */
#ifndef MR_APP_TOOLS_SWEEP_TRIAL_CHILD_H
#define MR_APP_TOOLS_SWEEP_TRIAL_CHILD_H

#include <stdatomic.h>

#include "app/tools/sweep/sweep_trial.h"

#define MR_NO_CANDIDATE SIZE_MAX

/* Memory that parent and child share. While the child lives, the parent reads only the atomics. */
struct mr_trial_status {
    _Atomic size_t running;     /* the candidate that is running, or MR_NO_CANDIDATE */
    _Atomic double deadline_ms; /* on the monotonic clock */
    _Atomic double progress;
    bool done;
    struct mr_error error;
    struct mr_device description;
    struct mr_sweep_trial_result result;
};

/* Skips the candidates that the status shows as failed. It frees nothing. */
bool mr_trial_child_run(const struct mr_sweep_trial *sweep_trial, struct mr_trial_status *status,
                        struct mr_error *error);

#endif
