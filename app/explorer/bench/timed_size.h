/* Chooses how large a picture to time or check, so that a slow device still finishes soon. */
#ifndef MR_APP_EXPLORER_BENCH_TIMED_SIZE_H
#define MR_APP_EXPLORER_BENCH_TIMED_SIZE_H

#include "render/compute/renderer.h"

/*
 * Halves the sides of `size` until `variant` should draw the view within `longest_ms`. It stops at
 * the smallest picture that keeps the device busy, since a smaller one would time idle lanes.
 */
bool mr_timed_size_shrink(struct mr_size *size, struct mr_renderer *renderer,
                          const struct mr_view *view, const struct mr_variant *variant,
                          double longest_ms, const struct mr_monitor *monitor,
                          struct mr_error *error);

#endif
