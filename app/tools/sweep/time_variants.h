/*
 * Times a sweep's compiled variants, and stores the outcomes in its rows. The variants of one block
 * size share a trial, or several if there are too many for one.
 */
#ifndef MR_APP_TOOLS_SWEEP_TIME_VARIANTS_H
#define MR_APP_TOOLS_SWEEP_TIME_VARIANTS_H

#include "app/tools/sweep/sweep.h"

/* Checks the arguments against the parameters of each variant built so far, at each block size. */
bool mr_time_variants_check_arguments(const struct mr_sweep *sweep, struct mr_error *error);

/* Times the tables from `first_table` on. Build them, and check the arguments, beforehand. */
bool mr_time_variants(struct mr_sweep *sweep, size_t first_table, const struct mr_monitor *monitor,
                      struct mr_error *error);

#endif
