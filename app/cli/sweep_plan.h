/* Parses and checks the options of a sweep, for `sweep` and `tune`, before any work starts. */
#ifndef MR_APP_CLI_SWEEP_PLAN_H
#define MR_APP_CLI_SWEEP_PLAN_H

#include "app/cli/options.h"
#include "app/tools/sweep/plan.h"

/* The plan borrows the strings and lists of the options. A failure is a usage error. */
bool mr_sweep_plan_read(struct mr_plan *plan, const struct mr_options *options,
                        struct mr_error *error);

#endif
