/*
 * How one pixel moves along the reference orbit; deep_slice.h defines the terms. There are three
 * kinds of move. At the start of a segment the pixel takes a BLA step if one is accurate enough, or
 * else "crosses" the segment with no tests if the segment is quiet. Otherwise it makes a "run" of
 * tested steps. mr_pixel_land follows each move. Only the pixel's own state decides its moves, so
 * both back ends give identical counts.
 *
 * `wide` (the slice has an exponent) and `skips` (use BLA steps, and stop at pixels proven inside)
 * are constants at every call, so this source makes four kernels.
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_PERTURBATION_H
#define MR_KERNELS_MANDELBROT_DEEP_PERTURBATION_H

#include "kernels/mandelbrot/deep/landing.h"

/* The BLA radii are made for doubles. Floats are coarser, so for them the radii grow by 2^this. */
#ifdef MR_FP32
#define MR_TOLERANCE_SLACK 18
#else
#define MR_TOLERANCE_SLACK 0
#endif

/* A rebase to a z under 2^this ends a run, since a cheaper kind of move may then be possible. */
#define MR_DEEP_REBASE_EXPONENT (-6)

/* z <- (2Z + scale z)z + c: with a scale of 1, one step of the offset. */
MR_INLINE void mr_offset_update(struct mr_pixel_state *state, mr_real_point twice, mr_real scale,
                                mr_real_point c)
{
    mr_real tx = mr_fma(scale, state->x, twice.x);
    mr_real ty = mr_fma(scale, state->y, twice.y);
    mr_real x = mr_fma(tx, state->x, mr_fma(-ty, state->y, c.x));
    state->y = mr_fma(tx, state->y, mr_fma(ty, state->x, c.y));
    state->x = x;
}

/* How far a pixel may go before the limit or the orbit's end. */
MR_INLINE uint32_t mr_pixel_room(const struct mr_pixel *pixel, const struct mr_deep_slice *slice)
{
    return MR_MIN(slice->base.limit - pixel->state.n, slice->tables.end - pixel->state.m);
}

MR_INLINE bool mr_pixel_passes(const struct mr_pixel *pixel, const struct mr_radius *radius,
                               int32_t slack, bool wide)
{
    struct mr_radius loaded = *radius;
    int32_t rank = mr_rank(pixel->state.x, pixel->state.y, wide ? pixel->state.exponent : 0);
    return (rank - slack * MR_OCTAVE < loaded.z) & (pixel->c_rank - slack * MR_OCTAVE < loaded.c);
}

enum mr_move { MR_MOVE_BLA_STEP, MR_MOVE_CROSS, MR_MOVE_RUN };

MR_INLINE enum mr_move mr_pixel_next_move(const struct mr_pixel *pixel,
                                          const struct mr_deep_slice *slice, bool wide, bool skips)
{
    if ((pixel->state.m % MR_SEGMENT != 1) | (mr_pixel_room(pixel, slice) < MR_SEGMENT)) {
        return MR_MOVE_RUN;
    }
    uint32_t segment = pixel->state.m / MR_SEGMENT;
    bool linear =
        skips && mr_pixel_passes(pixel, slice->tables.linear + mr_bla_step_index(segment, 1),
                                 MR_TOLERANCE_SLACK, wide);
    bool quiet = mr_pixel_passes(pixel, MR_TABLES(slice).quiet + segment, 0, wide);
    return linear ? MR_MOVE_BLA_STEP : quiet ? MR_MOVE_CROSS : MR_MOVE_RUN;
}

/* Takes the longest BLA step allowed. The search begins with the longest, since a step is usually
 * half as long as the step before. */
MR_INLINE void mr_pixel_bla_step(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                 bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    uint32_t segment = state->m / MR_SEGMENT;
    uint32_t bounds = segment | 1U << mr_log2_floor(mr_pixel_room(pixel, slice) / MR_SEGMENT);
    uint32_t segments = bounds & -bounds;
    while (segments > 1 &&
           !mr_pixel_passes(pixel, slice->tables.linear + mr_bla_step_index(segment, segments),
                            MR_TOLERANCE_SLACK, wide)) {
        segments /= 2;
    }
    uint32_t index = mr_bla_step_index(segment, segments);
    if (wide) {
        mr_real_wide a = MR_TABLES(slice).wide_maps[index].a;
        mr_real_wide b = MR_TABLES(slice).wide_maps[index].b;
        mr_pixel_put(pixel, mr_wide_add(mr_wide_multiply(a, mr_pixel_z(pixel)),
                                        mr_wide_multiply(b, mr_pixel_c(pixel, slice))));
    } else {
        mr_real_point a = mr_load_point(&MR_TABLES(slice).maps[index].a);
        mr_real_point b = mr_load_point(&MR_TABLES(slice).maps[index].b);
        mr_real x =
            mr_fma(a.x, state->x, mr_fma(-a.y, state->y, mr_fma(b.x, pixel->cr, -b.y * pixel->ci)));
        state->y =
            mr_fma(a.x, state->y, mr_fma(a.y, state->x, mr_fma(b.x, pixel->ci, b.y * pixel->cr)));
        state->x = x;
    }
    state->m += segments * MR_SEGMENT;
    state->n += segments * MR_SEGMENT;
}

/* z keeps its exponent e during a move. These two functions give c / 2^e, and 2^e. */
MR_INLINE mr_real_point mr_pixel_scaled_c(const struct mr_pixel *pixel,
                                          const struct mr_deep_slice *slice, bool wide)
{
    mr_real_point c = {pixel->cr, pixel->ci};
    return wide ? mr_wide_fold(mr_wide_of(c.x, c.y, slice->exponent - pixel->state.exponent)) : c;
}

MR_INLINE mr_real mr_pixel_scale(const struct mr_pixel *pixel, bool wide)
{
    return wide ? mr_power(pixel->state.exponent) : 1;
}

MR_INLINE void mr_pixel_end_segment(struct mr_pixel *pixel)
{
    pixel->state.m += MR_SEGMENT;
    pixel->state.n += MR_SEGMENT;
}

MR_INLINE void mr_pixel_cross(struct mr_pixel *pixel, const struct mr_deep_slice *slice, bool wide)
{
    const mr_real_point *twice = MR_TABLES(slice).twice + pixel->state.m;
    mr_real_point c = mr_pixel_scaled_c(pixel, slice, wide);
    mr_real scale = mr_pixel_scale(pixel, wide);
#if defined(MR_FP32) && defined(__CUDA_ARCH__)
    /* Point 1 of the float table is aligned, so one 16-byte load takes two points. */
    for (uint32_t i = 0; i < MR_SEGMENT; i += 2) {
        float4 two = __ldg(reinterpret_cast<const float4 *>(twice + i));
        mr_offset_update(&pixel->state, {two.x, two.y}, scale, c);
        mr_offset_update(&pixel->state, {two.z, two.w}, scale, c);
    }
#else
    for (uint32_t i = 0; i < MR_SEGMENT; i++) {
        mr_offset_update(&pixel->state, mr_load_point(twice + i), scale, c);
    }
#endif
    mr_pixel_end_segment(pixel);
}

MR_INLINE uint32_t mr_steps_to_next_segment(uint32_t m)
{
    return MR_SEGMENT - (m - 1) % MR_SEGMENT;
}

/* A run for a z with an exponent. It lasts while z is in range, and negligible beside Z. */
MR_INLINE void mr_pixel_run_scaled(struct mr_pixel *pixel, const struct mr_deep_slice *slice)
{
    const int32_t least_top = MR_TOP(MR_PLAIN_EXPONENT / 2);
    struct mr_pixel_state *state = &pixel->state;
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + state->m);
    if (mr_top(twice.x, twice.y) < least_top) {
        mr_real_wide z = mr_pixel_z(pixel);
        mr_real_wide sum = mr_wide_add(MR_TABLES(slice).wide_twice[state->m], z);
        mr_pixel_put(pixel, mr_wide_add(mr_wide_multiply(sum, z), mr_pixel_c(pixel, slice)));
        state->m++;
        state->n++;
        return;
    }
    mr_real_point c = mr_pixel_scaled_c(pixel, slice, true);
    mr_real scale = mr_pixel_scale(pixel, true);
    uint32_t last =
        state->m + MR_MIN(mr_steps_to_next_segment(state->m), mr_pixel_room(pixel, slice));
    state->n -= state->m;
    bool goes_on = true;
    MR_ROLLED
    while (goes_on) {
        mr_offset_update(state, twice, scale, c);
        twice = mr_load_point(MR_TABLES(slice).twice + ++state->m);
        int32_t top = mr_top(twice.x, twice.y);
        int32_t z_top = mr_top(state->x, state->y);
        goes_on = (state->m != last) & (top >= least_top) &
                  (top < slice->escape_top + (1 << MR_TOP_SHIFT)) &
                  (z_top >= MR_TOP(MR_PLAIN_EXPONENT)) &
                  (z_top < MR_TOP(-MR_PLAIN_EXPONENT / 2 - 4));
    }
    state->n += state->m;
}

/*
 * A run: from 1 to MR_SEGMENT tested steps. A small z stops at the next segment, where a cheaper
 * move may be possible. The tests of the last point are left to mr_pixel_land.
 */
MR_INLINE void mr_pixel_run(struct mr_pixel *pixel, const struct mr_deep_slice *slice, bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    if (wide && state->exponent != 0) {
        mr_pixel_run_scaled(pixel, slice);
        return;
    }
    bool small = mr_top(state->x, state->y) < MR_TOP(MR_RADIUS_EXPONENT);
    uint32_t steps = small ? mr_steps_to_next_segment(state->m) : MR_SEGMENT;
    steps = MR_MIN(steps, mr_pixel_room(pixel, slice));
    state->n += steps;
    mr_real_point c = mr_pixel_scaled_c(pixel, slice, wide);
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + state->m);
    for (;;) {
        mr_offset_update(state, twice, 1, c);
        twice = mr_load_point(MR_TABLES(slice).twice + ++state->m);
        struct mr_whole whole = mr_pixel_whole(state, twice);
        if (--steps == 0) {
            break;
        }
        if (whole.rebases | (whole.top >= slice->escape_top)) {
            if ((whole.top < MR_TOP(MR_DEEP_REBASE_EXPONENT)) || mr_whole_escapes(whole, slice)) {
                break;
            }
            if (whole.rebases) {
                state->x = whole.x;
                state->y = whole.y;
                state->m = 0;
                twice.x = twice.y = 0;
            }
        }
    }
    state->n -= steps;
}

#endif
