/* Proofs that a pixel never escapes. Each may fail to prove; none may be wrong. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_INTERIOR_H
#define MR_KERNELS_MANDELBROT_COMMON_INTERIOR_H

#include "kernels/mandelbrot/common/step.h"

/*
 * Whether c is in the main cardioid or the period-2 bulb. The margin is far above the rounding
 * error of these formulas and of the orbit. Without it, -0.75 + 1e-8i would count as inside.
 * It proves nothing in a Julia set, whose orbits do not start at 0. The other proofs hold there
 * too.
 */
MR_INLINE bool mr_in_cardioid_or_bulb(double cr, double ci)
{
    const double margin = 1e-9;
    double ci2 = ci * ci;
    double x = cr - 0.25;
    double q = fma(x, x, ci2);
    bool cardioid = fma(q, q + x, margin) < 0.25 * ci2;
    bool bulb = fma(cr + 1, cr + 1, ci2) < 0.0625 - margin;
    return cardioid | bulb;
}

MR_INLINE double mr_distance(double x, double y, struct mr_point to)
{
    return fabs(x - to.x) + fabs(y - to.y); /* at least the Euclidean distance; 0 only if equal */
}

/* |z|, to within a few roundings of a float, or 0 if it is under 1e-18. */
MR_INLINE float mr_modulus(const struct mr_orbit *orbit)
{
    float modulus = (float)mr_magnitude(orbit);
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(modulus)); /* one instruction */
    return modulus;
#else
    return sqrtf(modulus);
#endif
}

/*
 * Follows a disc around z for up to `steps` updates. Every point within r of z lands within
 * r(2|z| + r) of z's image, plus the rounding of both updates. If the disc stays within |z| < 2
 * and comes back inside itself, the computed orbit can never leave it. This is decided long
 * before the orbit has settled to its last bit.
 */
MR_INLINE bool mr_is_trapped(struct mr_orbit orbit, float radius, uint32_t steps)
{
    const float rounding = 4e-15F;      /* one update within |z| < 2 is off by under 1.5e-15 */
    const float upwards = 1 + 0x1p-19F; /* covers the rounding of the floats below */
    const struct mr_point start = {orbit.x, orbit.y};
    float r = radius;
    float reach = 0; /* the largest |z| in any disc so far */
    bool is_back = false;
    MR_ROLLED
    for (uint32_t done = 0; done < steps && !is_back; done += 3) {
        for (int i = 0; i < 3; i++) { /* with no branch, these steps overlap */
            float modulus = mr_modulus(&orbit);
            reach = fmaxf(reach, modulus + r);
            r = fmaf(r, modulus + (modulus + r), rounding) * upwards;
            mr_update(&orbit);
            is_back |= (float)mr_distance(orbit.x, orbit.y, start) + r < radius * (2 - upwards);
        }
    }
    return is_back && reach * upwards < 2;
}

/* Whether z comes back bit for bit within `steps` updates, without escaping on the way. */
MR_INLINE bool mr_repeats(struct mr_orbit orbit, uint32_t steps, double bailout_squared)
{
    const struct mr_point start = {orbit.x, orbit.y};
    MR_ROLLED
    for (; steps > 0; steps--) {
        if (mr_step(&orbit, bailout_squared)) {
            return false;
        }
        if (orbit.x == start.x && orbit.y == start.y) {
            return true;
        }
    }
    return false;
}

/*
 * Tries to prove that an orbit never escapes, given that it came within about `gap` of where it was
 * `window` updates ago. `gap` only guides the attempt. The disc is followed for far fewer updates
 * than `window`, so orbits that merely pass near a cycle lose little time. An exact cycle is found
 * if it has at most `longest_cycle` updates.
 */
MR_INLINE bool mr_proves_cycle(const struct mr_orbit *orbit, float gap, uint32_t window,
                               uint32_t longest_cycle, double bailout_squared)
{
    /* The radius must be well above the gap, and its square well below: hence the square root. */
    float radius = 0.03F * sqrtf(gap) + 1e-13F;
    uint32_t steps = 6 + MR_MIN(window / 16, 32U) + window / 256;
    return mr_is_trapped(*orbit, radius, steps) ||
           (gap == 0 && mr_repeats(*orbit, longest_cycle, bailout_squared));
}

#endif
