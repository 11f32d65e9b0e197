/* The rolled loop under the C compiler's pragma. docs/kernels.md says what each compiler does. */
#include "kernels/mandelbrot/cpu/task_pixels.h"

/* Not MR_INLINE: gcc drops the pragma from a function that it is forced to inline. */
static inline enum mr_result pragma5(struct mr_orbit *orbit, uint32_t last, double bailout_squared)
{
#pragma GCC unroll 5
    for (uint32_t n = orbit->n; n < last; n++) {
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return MR_BOUNDED;
}

MR_SCALAR_TASK(pragma5, pragma5)
