/*
 * The CPU task that calls the user's loop. It comes before the user's file, out of reach of that
 * file's macros. The loop is inlined, as rolled's is, so that no calls add to its time.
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
