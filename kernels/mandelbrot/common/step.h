/* The arithmetic that the "direct" kernels, which iterate z itself, share so as to round alike. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_STEP_H
#define MR_KERNELS_MANDELBROT_COMMON_STEP_H

#include <math.h>
#include <stdbool.h>

#include "kernels/mandelbrot/common/slice.h"
#include "kernels/portable.h"

/* From this |z|^2 up, the smooth count shows no visible steps. */
#define MR_SMOOTH_MAGNITUDE 65536.0F

/* z = x + iy after n updates with c = cr + i ci. */
struct mr_orbit {
    double cr, ci, x, y;
    uint32_t n;
};

enum mr_result {
    MR_BOUNDED, /* so far */
    MR_ESCAPED,
    MR_INSIDE, /* proven never to escape */
};

MR_INLINE struct mr_orbit mr_orbit_start(const struct mr_plane *plane, uint32_t column,
                                         uint32_t row)
{
    double u = plane->u0 + column;
    double v = fma(plane->dv, (double)row, plane->v0);
    double re = fma(u, plane->a, fma(-v, plane->b, plane->re));
    double im = fma(u, plane->b, fma(v, plane->a, plane->im));
    struct mr_orbit mandelbrot = {re, im, 0, 0, 0};
    struct mr_orbit julia = {plane->julia.re, plane->julia.im, re, im, 0};
    return plane->julia.is_set ? julia : mandelbrot;
}

MR_INLINE void mr_update(struct mr_orbit *orbit)
{
    double t = fma(-orbit->y, orbit->y, orbit->cr);
    orbit->y = fma(orbit->x + orbit->x, orbit->y, orbit->ci);
    orbit->x = fma(orbit->x, orbit->x, t);
}

MR_INLINE double mr_magnitude(const struct mr_orbit *orbit)
{
    return fma(orbit->x, orbit->x, orbit->y * orbit->y);
}

/* One update and its test; true if the orbit has now escaped. */
MR_INLINE bool mr_step(struct mr_orbit *orbit, double bailout_squared)
{
    mr_update(orbit);
    orbit->n++;
    return mr_magnitude(orbit) > bailout_squared;
}

/* Tested steps up to n = last. Unrolled kernels use it for leftover steps and to find escapes. */
MR_INLINE enum mr_result mr_finish(struct mr_orbit *orbit, uint32_t last, double bailout_squared)
{
    MR_ROLLED
    while (orbit->n < last) {
        if (mr_step(orbit, bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return MR_BOUNDED;
}

/*
 * Whether an orbit that has escaped is sure to stay outside, so that its test can be put off. For a
 * bailout R, |z| > R gives |z'| >= R^2 - |c|, which is safely above R unless R and |c| are both
 * near 2: there, rounding can bring the orbit back. Beyond |c| = R, an orbit from 0 only grows; for
 * a Julia set's orbits, see kernel_for in variants.c.
 */
MR_INLINE bool mr_escape_is_final(const struct mr_orbit *orbit, double bailout)
{
    return bailout >= 2.01 || fma(orbit->cr, orbit->cr, orbit->ci * orbit->ci) < 3.99;
}

/*
 * The smooth fraction needs |z| of 256 or so. Under a smaller bailout an orbit that has escaped is
 * followed further, and each extra step is then undone by a square root.
 */
MR_INLINE bool mr_needs_smoothing(float magnitude, int extra)
{
    return (magnitude < MR_SMOOTH_MAGNITUDE) & (extra < 16);
}

MR_INLINE struct mr_sample mr_smoothed_sample(uint32_t count, float magnitude, int extra)
{
    MR_ROLLED
    for (; extra > 0; extra--) {
        magnitude = sqrtf(magnitude);
    }
    struct mr_sample sample = {count, magnitude};
    return sample;
}

/* The sample of an orbit that has just escaped. */
MR_INLINE struct mr_sample mr_escaped_sample(struct mr_orbit orbit)
{
    float magnitude = (float)mr_magnitude(&orbit);
    int extra = 0;
    MR_ROLLED
    for (; mr_needs_smoothing(magnitude, extra); extra++) {
        mr_update(&orbit);
        magnitude = (float)mr_magnitude(&orbit);
    }
    return mr_smoothed_sample(orbit.n, magnitude, extra);
}

#endif
