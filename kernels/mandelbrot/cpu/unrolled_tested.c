/*
 * pragmaN and manualN: the loops of pragma5 and manual5 at other factors. They are scalar, so they
 * gain nothing from AVX-512, and are not built for it. Each is inlined into its own task, as rolled
 * is: the cost of a call for each pixel would be mistaken for an effect of the factor.
 */
#include "kernels/mandelbrot/common/unroll_factors.h"
#include "kernels/mandelbrot/cpu/task_pixels.h"

#define PRAGMA(text) _Pragma(#text)

#define BY_PRAGMA(N)                                                                               \
    static inline enum mr_result pragma##N(struct mr_orbit *orbit, uint32_t last,                  \
                                           double bailout_squared)                                 \
    {                                                                                              \
        PRAGMA(GCC unroll N)                                                                       \
        for (uint32_t n = orbit->n; n < last; n++) {                                               \
            if (mr_step(orbit, bailout_squared)) {                                                 \
                return MR_ESCAPED;                                                                 \
            }                                                                                      \
        }                                                                                          \
        return MR_BOUNDED;                                                                         \
    }                                                                                              \
    MR_SCALAR_TASK(pragma##N, pragma##N)

/* True as soon as one of that many steps escapes. */
#define STEPS_1 mr_step(orbit, bailout_squared)
#define STEPS_2 (STEPS_1 || STEPS_1)
#define STEPS_3 (STEPS_2 || STEPS_1)
#define STEPS_4 (STEPS_2 || STEPS_2)
#define STEPS_6 (STEPS_3 || STEPS_3)
#define STEPS_8 (STEPS_4 || STEPS_4)
#define STEPS_12 (STEPS_6 || STEPS_6)
#define STEPS_16 (STEPS_8 || STEPS_8)
#define STEPS_24 (STEPS_12 || STEPS_12)
#define STEPS_32 (STEPS_16 || STEPS_16)
#define STEPS_64 (STEPS_32 || STEPS_32)
#define STEPS_128 (STEPS_64 || STEPS_64)

#define BY_HAND(N)                                                                                 \
    MR_INLINE enum mr_result manual##N(struct mr_orbit *orbit, uint32_t last,                      \
                                       double bailout_squared)                                     \
    {                                                                                              \
        uint32_t end = last - (last - orbit->n) % (N);                                             \
        MR_ROLLED                                                                                  \
        while (orbit->n < end) {                                                                   \
            if (STEPS_##N) {                                                                       \
                return MR_ESCAPED;                                                                 \
            }                                                                                      \
        }                                                                                          \
        return mr_finish(orbit, last, bailout_squared);                                            \
    }                                                                                              \
    MR_SCALAR_TASK(manual##N, manual##N)

MR_TESTED_FACTORS(BY_PRAGMA)
MR_TESTED_FACTORS(BY_HAND)
