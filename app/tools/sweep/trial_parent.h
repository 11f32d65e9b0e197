/*
 * Runs a sweep's trial in a child process. If a variant crashes or hangs, the trial starts again in
 * a new child, without that variant. A kernel's fault ends CUDA for its process, and only ending
 * the process stops an endless kernel. The caller must not have started CUDA, or a forked child
 * could not use it.
 */
#ifndef MR_APP_TOOLS_SWEEP_TRIAL_PARENT_H
#define MR_APP_TOOLS_SWEEP_TRIAL_PARENT_H

#include "app/tools/sweep/sweep_trial.h"

/*
 * A candidate that fails does not stop the others, unless it is the first and `needs_control` is
 * set. False means that the trial was cancelled, or failed outside any candidate's launch.
 */
bool mr_trial_parent_run(const struct mr_sweep_trial *sweep_trial, const struct mr_monitor *monitor,
                         struct mr_sweep_trial_result *result, struct mr_error *error);

/* Describes a device without opening it in this process. The description has no `ops`. */
bool mr_trial_parent_probe(const struct mr_device_spec *spec, struct mr_device *description,
                           struct mr_error *error);

#endif
