/*
 * Read before the user's file, so that its macros cannot reach this: the CPU task that calls its
 * loop. The loop is inlined, as rolled's is, or a call for each pixel would pass for its cost.
 */
#include "kernels/mandelbrot/cpu/task_pixels.h"

static inline unsigned mr_iterate(double *x, double *y, double cr, double ci, unsigned steps,
                                  double bailout2);

static inline enum mr_result mr_user_pixel(struct mr_orbit *orbit, uint32_t last,
                                           double bailout_squared)
{
    unsigned escaped =
        mr_iterate(&orbit->x, &orbit->y, orbit->cr, orbit->ci, last - orbit->n, bailout_squared);
    orbit->n += escaped;
    return escaped ? MR_ESCAPED : MR_BOUNDED;
}

extern "C" __attribute__((visibility("default"), flatten)) void
mr_user_loop(const void *argument, size_t index, size_t count)
{
    MR_SCALAR_TASK_BODY(mr_user_pixel);
}
