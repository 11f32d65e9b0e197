/* How a direct kernel (step.h) loads a pixel's z and saves it for the next slice, on any device. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_PIXEL_H
#define MR_KERNELS_MANDELBROT_COMMON_PIXEL_H

#include "kernels/mandelbrot/common/step.h"

/* Pass `orbit` from mr_orbit_start. False if an earlier slice has finished the pixel. */
MR_INLINE bool mr_orbit_resume(struct mr_orbit *orbit, const struct mr_slice *slice,
                               const struct mr_sample *sample, uint32_t in_tile)
{
    orbit->n = slice->first;
    if (slice->first > 0) {
        if (sample->magnitude != MR_PENDING) {
            return false;
        }
        struct mr_point z = slice->state[in_tile];
        orbit->x = z.x;
        orbit->y = z.y;
    }
    return true;
}

MR_INLINE bool mr_orbit_goes_on(enum mr_result result, const struct mr_slice *slice)
{
    return result == MR_BOUNDED && slice->last < slice->limit;
}

/* Saves z for the next slice, and returns the sample that marks the pixel as pending. */
MR_INLINE struct mr_sample mr_orbit_suspend(const struct mr_orbit *orbit,
                                            const struct mr_slice *slice, uint32_t in_tile)
{
    struct mr_point z = {orbit->x, orbit->y};
    struct mr_sample pending = {0, MR_PENDING};
    slice->state[in_tile] = z;
    return pending;
}

#endif
