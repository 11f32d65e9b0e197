/* The rolled loop under the C compiler's own pragma. docs/kernels.md says what each makes of it. */
#include "kernels/mandelbrot/cpu/share.h"

MR_INLINE enum mr_fate pragma5(struct mr_orbit *orbit, uint32_t last, double bailout_squared)
{
#pragma GCC unroll 5
    while (orbit->n < last) {
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return MR_BOUNDED;
}

MR_SCALAR_TASK(pragma5, pragma5)
