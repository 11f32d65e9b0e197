/* Holds a few pixels of a field to a plain loop on the host. Both add to `wrong`. */
#ifndef MR_APP_EXPLORER_BENCH_SPOT_CHECK_H
#define MR_APP_EXPLORER_BENCH_SPOT_CHECK_H

#include "render/compute/renderer.h"

/* In doubles, which a direct kernel must match exactly. */
bool mr_spot_check_direct(struct mr_device *device, const struct mr_scene *scene,
                          const struct mr_sample *field, unsigned long long *wrong,
                          struct mr_error *error);

/* In MPFR. A chaotic pixel may differ, so it goes on until a few have matched or many have not. */
bool mr_spot_check_precise(struct mr_device *device, const struct mr_view *view,
                           struct mr_size size, const struct mr_sample *field,
                           unsigned long long *wrong, const struct mr_monitor *monitor,
                           struct mr_error *error);

#endif
