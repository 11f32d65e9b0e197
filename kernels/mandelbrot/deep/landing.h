/* "Landing" is the tests that follow each move of a deep pixel (see perturbation.h): for an escape,
 * a rebase and a cycle. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_LANDING_H
#define MR_KERNELS_MANDELBROT_DEEP_LANDING_H

#include "kernels/mandelbrot/deep/pixel_state.h"

/*
 * An orbit has settled into a cycle when it repeats to within 2^-MR_SETTLED_BITS of its own size,
 * and 2^-MR_SETTLED_PIXEL_BITS of a pixel. Floats place a pixel only to about 2^-10 of its width.
 */
#define MR_SETTLED_BITS 20
#ifdef MR_FP32
#define MR_SETTLED_PIXEL_BITS 10
#else
#define MR_SETTLED_PIXEL_BITS 20
#endif

/*
 * Brent's search for a cycle, among the values of z after the moves that rebased. Two values are
 * compared only if they have the same exponent and the same orbit point m. At m = 0 the next value
 * is z^2 + c, so 2z times their gap is the change of c that would close the cycle.
 */
MR_INLINE void mr_pixel_seek_cycle(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                   bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    int32_t exponent = wide ? state->exponent : 0;
    uint32_t place = (uint32_t)exponent * 2 * MR_SEGMENT + state->m; /* m is at most MR_SEGMENT */
    uint32_t mark = place << 5 | mr_log2_floor(state->n);
    mr_real gap_x = state->x - state->mark_x;
    mr_real gap_y = state->y - state->mark_y;
    int32_t gap = mr_rank(gap_x, gap_y, exponent);
    int32_t size = mr_rank(state->x, state->y, exponent);
    int32_t c_gap = state->m == 0 ? gap + size - MR_RANK(0) : gap;
    bool near = (gap < size - MR_SETTLED_BITS * MR_OCTAVE) &
                (c_gap < slice->pixel_rank - MR_SETTLED_PIXEL_BITS * MR_OCTAVE);
    if ((near | (mr_top(gap_x, gap_y) == 0)) & ((mark ^ state->mark) < 32)) {
        pixel->result = MR_INSIDE;
    }
    if ((mark ^ state->mark) % 32 != 0) { /* n has passed a power of two */
        state->mark_x = state->x;
        state->mark_y = state->y;
        state->mark = mark;
    }
}

/* A pixel's whole value, Z + z. */
struct mr_whole {
    mr_real_point point;
    int32_t top;
    bool rebases; /* Z + z is smaller than z */
};

MR_INLINE struct mr_whole mr_whole_of(mr_real_point twice, mr_real_point z)
{
    mr_real x = mr_fma((mr_real)0.5, twice.x, z.x);
    mr_real y = mr_fma((mr_real)0.5, twice.y, z.y);
    int32_t top = mr_top(x, y);
    struct mr_whole whole = {{x, y}, top, top < mr_top(z.x, z.y)};
    return whole;
}

MR_INLINE bool mr_point_escapes(mr_real_point whole, const struct mr_deep_slice *slice)
{
    return mr_top(whole.x, whole.y) >= slice->escape_top &&
           mr_fma(whole.x, whole.x, whole.y * whole.y) > MR_BAILOUT_SQUARED(slice);
}

/* While 2Z and z both have normalized exponents under this, |Z + z| is under any bailout. */
#define MR_LEAST_ESCAPE_EXPONENT (-1)

/* Runs the tests after a move, and in a wide slice leaves z normalized. */
MR_INLINE void mr_pixel_land(struct mr_pixel *pixel, const struct mr_deep_slice *slice, bool wide,
                             bool skips)
{
    struct mr_pixel_state *state = &pixel->state;
    mr_real_wide twice = mr_orbit_twice(slice, state->m, wide);
    if (wide) {
        mr_pixel_set(pixel, slice, mr_pixel_z(pixel, wide));
    }
    struct mr_aligned both = mr_wide_align(twice, mr_pixel_z(pixel, wide), wide);
    struct mr_whole whole = mr_whole_of(both.a, both.b);
    mr_real_wide sum = mr_wide_of(whole.point.x, whole.point.y, both.exponent);
    if (both.exponent >= MR_LEAST_ESCAPE_EXPONENT) {
        mr_real_point plain = mr_wide_fold(sum);
        if (mr_point_escapes(plain, slice)) {
            pixel->result = MR_ESCAPED;
            mr_pixel_put(pixel, mr_wide_of(plain.x, plain.y, 0));
            return;
        }
    }
    if (whole.rebases | (state->m == slice->tables.end)) {
        mr_pixel_put(pixel, sum);
        state->m = 0;
        if (wide) {
            mr_pixel_set(pixel, slice, sum);
        }
    }
    if (skips && state->n - state->m != pixel->rebased_at) {
        pixel->rebased_at = state->n - state->m;
        if (state->m <= MR_SEGMENT) {
            mr_pixel_seek_cycle(pixel, slice, wide);
        }
    }
}

#endif
