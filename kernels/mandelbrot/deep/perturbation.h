/*
 * How one pixel moves along the reference orbit; deep_slice.h defines the terms. Where its c is
 * small enough, a pixel takes BLA steps (bla_step.h), or repeats one over many periods (periods.h).
 * Elsewhere it "crosses" quiet segments with no tests. Failing those, it makes a "run" of tested
 * steps. mr_pixel_land follows each move. Only the pixel's own state decides its moves, so both
 * back ends give identical counts.
 *
 * `wide` (the slice has an exponent) and `skips` (use BLA steps, and stop at pixels proven inside)
 * are constants at every call, so this source makes four kernels.
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_PERTURBATION_H
#define MR_KERNELS_MANDELBROT_DEEP_PERTURBATION_H

#include "kernels/mandelbrot/deep/periods.h"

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

MR_INLINE uint32_t mr_steps_to_next_segment(uint32_t m)
{
    return MR_SEGMENT - (m - 1) % MR_SEGMENT;
}

/* For a pixel at the start of a segment: whether it may cross that segment. */
MR_INLINE bool mr_pixel_is_quiet(const struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                 bool wide)
{
    return mr_pixel_room(pixel, slice) >= MR_SEGMENT &&
           mr_radius_admits(MR_TABLES(slice).quiet[pixel->state.m / MR_SEGMENT],
                            mr_wide_rank(mr_pixel_z(pixel, wide)), pixel->c_rank);
}

enum mr_move_kind { MR_MOVE_BLA_STEP, MR_MOVE_CROSS, MR_MOVE_PERIODS, MR_MOVE_RUN };

struct mr_move {
    enum mr_move_kind kind;
    uint32_t steps; /* at most, for a run */
};

/* A run of a small z stops where a cheaper kind of move may be possible. */
MR_INLINE struct mr_move
mr_pixel_next_move(struct mr_pixel *pixel, const struct mr_deep_slice *slice, bool wide, bool skips)
{
    uint32_t m = pixel->state.m;
    uint32_t room = mr_pixel_room(pixel, slice);
    int32_t rank = mr_wide_rank(mr_pixel_z(pixel, wide));
    struct mr_move move = {MR_MOVE_RUN, MR_MIN(MR_SEGMENT, room)};
    if (rank >= MR_RANK(MR_RADIUS_EXPONENT)) {
        return move;
    }
    if (skips && mr_pixel_tries_bla(pixel, slice)) {
        uint32_t steps = mr_pixel_find_bla_step(pixel, slice, rank, room);
        if (steps == 0) {
            move.steps = MR_MIN(move.steps, mr_pixel_steps_to_dip(pixel, slice));
            return move;
        }
        bool repeats = m == 0 && mr_pixel_can_repeat(pixel, slice, rank, steps, wide);
        move.kind = repeats ? MR_MOVE_PERIODS : MR_MOVE_BLA_STEP;
        move.steps = steps;
        return move;
    }
    if (m % MR_SEGMENT == 1 && mr_pixel_is_quiet(pixel, slice, wide)) {
        move.kind = MR_MOVE_CROSS;
    }
    move.steps = MR_MIN(move.steps, mr_steps_to_next_segment(m));
    return move;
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

/* A run for a z with an exponent. It lasts while z is in range, and negligible beside Z. */
MR_INLINE void mr_pixel_run_scaled(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                   uint32_t steps)
{
    const int32_t least_top = MR_TOP(MR_PLAIN_EXPONENT / 2);
    struct mr_pixel_state *state = &pixel->state;
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + state->m);
    if (mr_top(twice.x, twice.y) < least_top) {
        mr_real_wide z = mr_pixel_z(pixel, true);
        mr_real_wide sum = mr_wide_add(MR_TABLES(slice).wide_twice[state->m], z);
        mr_pixel_put(pixel, mr_wide_add(mr_wide_multiply(sum, z), mr_pixel_c(pixel, slice, true)));
        state->m++;
        state->n++;
        return;
    }
    mr_real_point c = mr_pixel_scaled_c(pixel, slice, true);
    mr_real scale = mr_pixel_scale(pixel, true);
    uint32_t last = state->m + steps;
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

/* A run of 1 to `steps` tested steps. The tests of the last point are left to mr_pixel_land. */
MR_INLINE void mr_pixel_run(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                            uint32_t steps, bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    if (wide && state->exponent < MR_PLAIN_EXPONENT) {
        mr_pixel_run_scaled(pixel, slice, steps);
        return;
    }
    if (wide) {
        mr_real scale = mr_exact_power(state->exponent);
        mr_pixel_put(pixel, mr_wide_of(state->x * scale, state->y * scale, 0));
    }
    state->n += steps;
    mr_real_point c = mr_pixel_scaled_c(pixel, slice, wide);
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + state->m);
    for (;;) {
        mr_offset_update(state, twice, 1, c);
        twice = mr_load_point(MR_TABLES(slice).twice + ++state->m);
        mr_real_point z = {state->x, state->y};
        struct mr_whole whole = mr_whole_of(twice, z);
        if (--steps == 0) {
            break;
        }
        if (whole.rebases | (whole.top >= slice->escape_top)) {
            if ((whole.top < MR_TOP(MR_DEEP_REBASE_EXPONENT)) ||
                mr_point_escapes(whole.point, slice)) {
                break;
            }
            if (whole.rebases) {
                state->x = whole.point.x;
                state->y = whole.point.y;
                state->m = 0;
                twice.x = twice.y = 0;
            }
        }
    }
    state->n -= steps;
}

#endif
