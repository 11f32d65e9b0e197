/*
 * Runs a sweep's trial in a child process, and starts another without a variant that crashed or
 * hung. A kernel's fault ends CUDA for its process, and only ending the process stops a kernel that
 * runs on. The caller must not have started CUDA: a child could not use it.
 */
#ifndef MR_APP_TOOLS_SWEEP_TRIAL_PARENT_H
#define MR_APP_TOOLS_SWEEP_TRIAL_PARENT_H

#include "app/tools/sweep/sweep_trial.h"

/* A candidate that fails costs only its own outcome. False means that none could be tried. */
bool mr_trial_parent_run(const struct mr_sweep_trial *sweep_trial, const struct mr_monitor *monitor,
                         struct mr_sweep_trial_result *result, struct mr_error *error);

/* Describes a device without opening it in this process. The description has no `ops`. */
bool mr_trial_parent_probe(const struct mr_device_spec *spec, struct mr_device *description,
                           struct mr_error *error);

#endif
