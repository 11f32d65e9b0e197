/* The loop of `manual5`, the same on both devices. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_MANUAL5_LOOP_H
#define MR_KERNELS_MANDELBROT_COMMON_MANUAL5_LOOP_H

#include "kernels/mandelbrot/common/step.h"

/* Five tested steps a trip, then the remainder. MR_ROLLED stops the compiler unrolling further. */
MR_INLINE enum mr_result mr_by_fives(struct mr_orbit *orbit, uint32_t last, double bailout_squared)
{
    uint32_t end = last - (last - orbit->n) % 5;
    MR_ROLLED
    while (orbit->n < end) {
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return mr_finish(orbit, last, bailout_squared);
}

#endif
