/* Checks a few pixels against a plain loop on the host, and adds the mismatches to `wrong`. */
#ifndef MR_APP_EXPLORER_BENCH_SPOT_CHECK_H
#define MR_APP_EXPLORER_BENCH_SPOT_CHECK_H

#include "render/compute/renderer.h"

/* The host iterates in doubles, which a direct kernel must match exactly. */
bool mr_spot_check_direct(struct mr_device *device, const struct mr_scene *scene,
                          const struct mr_sample *field, unsigned long long *wrong,
                          struct mr_error *error);

/*
 * The host iterates in MPFR. Chaotic pixels may differ, so the field passes if two pixels match
 * before six have differed.
 */
bool mr_spot_check_precise(struct mr_device *device, const struct mr_view *view,
                           struct mr_size size, const struct mr_sample *field,
                           unsigned long long *wrong, const struct mr_monitor *monitor,
                           struct mr_error *error);

#endif
