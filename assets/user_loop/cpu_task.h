/*
 * Read before the user's file, so that its macros cannot reach this: the CPU task that calls its
 * loop. The loop is inlined, as rolled's is, or a call for each pixel would pass for its cost.
 */
#include "kernels/mandelbrot/cpu/task_pixels.h"

static inline unsigned mr_iterate(double *x, double *y, double cr, double ci, unsigned steps,
                                  double bailout2);

extern "C" __attribute__((visibility("default"), flatten)) void
mr_user_loop(const void *argument, size_t index, size_t count)
{
    struct mr_task_pixels share = mr_task_pixels_begin(argument, index, count);
    struct mr_orbit orbit;
    struct mr_pixel_index place;
    while (mr_task_pixels_next(&share, &orbit, &place)) {
        unsigned escaped = mr_iterate(&orbit.x, &orbit.y, orbit.cr, orbit.ci,
                                      share.slice->last - orbit.n, share.slice->bailout_squared);
        orbit.n += escaped;
        mr_task_pixels_store(&share, place, &orbit, escaped ? MR_ESCAPED : MR_BOUNDED);
    }
    mr_task_pixels_end(&share);
}
