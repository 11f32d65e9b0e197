/* Gives the tables their times: a heat for each block size. */
#ifndef MR_APP_SWEEP_TIMING_H
#define MR_APP_SWEEP_TIMING_H

#include "app/sweep/sweep.h"

/* Whether --arg fits the kernel as it is compiled for that block size. */
bool mr_timing_check_arguments(const struct mr_sweep *sweep, size_t block,
                               const struct mr_cubin_kernel *kernel, struct mr_error *error);

bool mr_timing_run(struct mr_sweep *sweep, const struct mr_watch *watch, struct mr_error *error);

#endif
