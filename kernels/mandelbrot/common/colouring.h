/* The formulas from a sample to a colour, with no FP64. Both devices round them alike. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_COLOURING_H
#define MR_KERNELS_MANDELBROT_COMMON_COLOURING_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "kernels/mandelbrot/common/slice.h"
#include "kernels/portable.h"

/* Entries in a palette's cycle. One more follows them: the colour of the inside. */
#define MR_CYCLE_LENGTH 4096

/* A position in the palette is an entry's index in fixed point, with this many fraction bits. */
#define MR_POSITION_BITS 8
#define MR_INSIDE_POSITION ((uint32_t)MR_CYCLE_LENGTH << MR_POSITION_BITS)

/* A number as the sum of two floats, which is nearly as precise as a double, with no FP64. */
struct mr_float_sum {
    float high, low;
};

MR_INLINE struct mr_float_sum mr_float_sum_of(double value)
{
    struct mr_float_sum sum = {(float)value, (float)(value - (double)(float)value)};
    return sum;
}

/* a + b, exactly. */
MR_INLINE struct mr_float_sum mr_add_exactly(float a, float b)
{
    float high = a + b;
    float b_taken = high - a;
    struct mr_float_sum sum = {high, (a - (high - b_taken)) + (b - b_taken)};
    return sum;
}

/* A colour's bytes in memory are R, G, B, A. */
struct mr_colour_table {
    /* How many entries the colour moves when sqrt(smooth count) grows by 1; at most 32768. */
    struct mr_float_sum pace;
    uint32_t colours[MR_CYCLE_LENGTH + 1];
};

/*
 * A "fit" lays a palette over a range of smooth counts, as the sum of two logarithms: one of the
 * distance from `low`, and one from `high`. `low` and `high` are relative to the count `origin`.
 * Positions are in turns, where 1 is the palette's whole cycle.
 */
struct mr_fit_curve {
    uint32_t origin;
    float low, high;
    float low_scale, high_scale; /* the inverse of the distance at which each logarithm bends */
    float low_pace, high_pace;   /* turns per doubling; `low_pace` is 0 if there is no fit */
    float start;
};

enum mr_shading { MR_SHADING_NONE, MR_SHADING_RELIEF, MR_SHADING_LINES, MR_SHADING_COUNT };

/* The settings that can change with every frame, which therefore are launch arguments. */
struct mr_colour_style {
    struct mr_fit_curve fit;
    enum mr_shading shading;
    bool interpolates; /* between the table's entries */
};

/* All pointers are device memory. */
struct mr_colouring {
    const struct mr_sample *samples;
    uint32_t *pixels;
    size_t count;
    const struct mr_colour_table *palette;
    struct mr_colour_style style;

    /* For shading, where `count` is whole rows of `width`. */
    uint32_t width, picture_height;
    bool has_row_above, has_row_below; /* next to `samples` in memory, to be read as neighbours */
};

/* The smooth count is count + fraction, which one float could not hold. `count` is 0 inside. */
struct __attribute__((aligned(8))) mr_smooth_count {
    uint32_t count;
    float fraction;
};

/* A survey reads the smooth counts on an even grid over a field. Pointers are device memory. */
struct mr_surveying {
    const struct mr_sample *samples;
    uint32_t width, height;
    struct mr_smooth_count *grid;
    uint32_t columns, rows;
};

/* Within 2e-5 of log2(x), for a positive normal x; unlike log2f, the same on every device. */
MR_INLINE float mr_log2(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits - 0x3F3504F3) >> 23; /* leaves a mantissa from 0.707 to 1.414 */
    bits -= exponent * (1 << 23);
    memcpy(&x, &bits, sizeof x);
    float s = (x - 1) / (x + 1);
    float s2 = s * s;
    return (float)exponent + s * (2.8853901F + s2 * (0.9617967F + s2 * 0.5897F));
}

/* The smooth count depends on the point alone, whatever the bailout or view. */
MR_INLINE struct mr_smooth_count mr_smooth_count_of(struct mr_sample sample)
{
    struct mr_smooth_count smooth = {sample.count,
                                     2 - mr_log2(mr_log2(MR_MAX(sample.magnitude, 1.00001F)))};
    return smooth;
}

MR_INLINE void mr_survey_point(const struct mr_surveying *work, uint32_t index)
{
    size_t x = (2 * (index % work->columns) + 1) * work->width / (2 * work->columns);
    size_t y = (2 * (index / work->columns) + 1) * work->height / (2 * work->rows);
    work->grid[index] = mr_smooth_count_of(work->samples[y * work->width + x]);
}

/* a - b, which may be beyond an int32_t. */
MR_INLINE float mr_count_difference(uint32_t a, uint32_t b)
{
    return (float)((int32_t)(a >> 8) - (int32_t)(b >> 8)) * 256 +
           (float)((int32_t)(a & 0xFF) - (int32_t)(b & 0xFF));
}

/*
 * A ripple is a wave added to the palette position, 2^bits iterations long and `height` high. It
 * fades in as the count reaches several wavelengths, where the square root of the count has grown
 * too flat to colour so short a range.
 */
MR_INLINE float mr_ripple(uint32_t count, float fraction, int bits, float height)
{
    float length = (float)(1 << bits);
    float phase = ((float)(int32_t)(count & ((1U << bits) - 1)) + fraction) * (2 / length) + 3;
    phase -= (float)((int32_t)phase & ~1) + 1;
    float grown = ((float)(int32_t)MR_MIN(count, 1U << 30) + fraction) * (1 / (12 * length));
    return 4 * height * phase * (1 - fabsf(phase)) * MR_MIN(grown * grown, 1.0F);
}

MR_INLINE float mr_ripples(uint32_t count, float fraction)
{
    return mr_ripple(count, fraction, 4, 0.5F) + mr_ripple(count, fraction, 7, 1.0F) +
           mr_ripple(count, fraction, 10, 1.6F) + mr_ripple(count, fraction, 13, 2.2F);
}

/* sqrt(count + fraction), or 0 if the sum is negative: a float's root, plus one Newton step. */
MR_INLINE struct mr_float_sum mr_smooth_root(uint32_t count, float fraction)
{
    uint32_t rest = count < 1U << 24 ? 0 : count & 0xFF; /* what a float cannot hold */
    float whole = 2 * (float)(int32_t)((count - rest) / 2) + (float)(int32_t)((count - rest) % 2);
    struct mr_float_sum smooth = mr_add_exactly(whole, fraction);
    smooth.low += (float)(int32_t)rest;
    float root = sqrtf(MR_MAX(smooth.high + smooth.low, 1e-30F));
    float residual = fmaf(-root, root, smooth.high) + smooth.low;
    struct mr_float_sum sum = {root, (smooth.high > 0 ? residual : 0) / (2 * root)};
    return sum;
}

/* Wraps a position into the palette's cycle, or returns MR_INSIDE_POSITION for a count of 0. */
MR_INLINE uint32_t mr_position_of(struct mr_smooth_count smooth, uint32_t unwrapped)
{
    uint32_t outside = MR_MIN(smooth.count, 1U); /* a branch would not vectorize */
    return (unwrapped & (MR_INSIDE_POSITION - 1) & -outside) | (MR_INSIDE_POSITION & (outside - 1));
}

/*
 * With no fit, a point keeps its colour as the view moves. The position grows with the square root
 * of the smooth count. That root hardly varies within a deep view, so ripples of several lengths
 * are added.
 */
MR_INLINE uint32_t mr_unfitted_position(struct mr_smooth_count smooth, struct mr_float_sum pace)
{
    uint32_t count =
        MR_MIN(smooth.count, 4200000000U); /* above any limit; stops `whole` overflowing */
    struct mr_float_sum root = mr_smooth_root(count, smooth.fraction);
    struct mr_float_sum position = mr_add_exactly(root.high, mr_ripples(count, smooth.fraction));
    position.low += root.low;
    float high = pace.high * position.high;
    float low = fmaf(pace.high, position.high, -high) +
                (pace.high * position.low + pace.low * position.high);
    int32_t whole = (int32_t)high;
    float rest = floorf(((high - (float)whole) + low) * (1 << MR_POSITION_BITS));
    uint32_t onwards = (uint32_t)(int32_t)rest & -(uint32_t)(high > 0);
    return mr_position_of(smooth, ((uint32_t)whole << MR_POSITION_BITS) + onwards);
}

/* log2(1 + |x|) with the sign of x, so that counts outside the fitted range get colours too. */
MR_INLINE float mr_signed_log2(float x)
{
    return copysignf(mr_log2(1 + fabsf(x)), x);
}

MR_INLINE uint32_t mr_fitted_position(struct mr_smooth_count smooth, struct mr_fit_curve fit)
{
    float n = mr_count_difference(smooth.count, fit.origin) + smooth.fraction;
    float turns = fit.start + fit.low_pace * mr_signed_log2((n - fit.low) * fit.low_scale) +
                  fit.high_pace * mr_signed_log2((n - fit.high) * fit.high_scale);
    return mr_position_of(smooth,
                          (uint32_t)(int32_t)((turns - floorf(turns)) * MR_INSIDE_POSITION));
}

MR_INLINE uint32_t mr_colour_at(const struct mr_colour_table *table, uint32_t position,
                                bool interpolates)
{
    uint32_t entry = position >> MR_POSITION_BITS;
    uint32_t from = table->colours[entry];
    if (!interpolates) {
        return from;
    }
    uint32_t to = table->colours[(entry + 1) % MR_CYCLE_LENGTH];
    uint32_t weight = position & 0xFF;
    uint32_t mixed = 0;
    for (int shift = 0; shift <= 8; shift += 8) { /* two channels at a time */
        uint32_t sums = (from >> shift & 0xFF00FF) * (256 - weight) +
                        (to >> shift & 0xFF00FF) * weight + 0x800080;
        mixed |= (sums >> 8 & 0xFF00FF) << shift;
    }
    return mixed;
}

#endif
