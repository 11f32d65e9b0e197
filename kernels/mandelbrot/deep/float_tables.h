/* Rounds a reference's tables to floats, on the device that holds them. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_FLOAT_TABLES_H
#define MR_KERNELS_MANDELBROT_DEEP_FLOAT_TABLES_H

#include "kernels/mandelbrot/deep/table_building.h"

/* Points from `first` up to `end`, with the segments and BLA steps that begin among them. */
struct mr_rounding {
    struct mr_deep_tables tables; /* `floats` is written, and the rest is read */
    uint32_t first, end;
};

MR_INLINE struct mr_float_wide mr_round_wide(struct mr_wide z)
{
    z = mr_wide_normalize(z);
    struct mr_float_wide rounded = {(float)z.x, (float)z.y, z.exponent};
    return rounded;
}

MR_INLINE struct mr_float_point mr_round_plain(struct mr_float_wide z)
{
    float scale = z.exponent < MR_LEAST_FLOAT_POWER
                      ? 0
                      : (float)mr_exact_power(MR_MIN(z.exponent, MR_MOST_FLOAT_POWER));
    struct mr_float_point point = {z.x * scale, z.y * scale};
    return point;
}

/* A pixel keeps its exponent through a quiet segment, so for floats a segment is never quiet if it
 * could shrink z out of their range. */
MR_INLINE void mr_round_segment(const struct mr_deep_tables *tables, uint32_t segment)
{
    int32_t gain = 0;
    for (uint32_t i = 1; i <= MR_SEGMENT; i++) {
        struct mr_point twice = tables->twice[segment * MR_SEGMENT + i];
        gain += MR_MIN(mr_rank(twice.x, twice.y, -1) - MR_RANK(0), 0);
    }
    struct mr_radius never = {MR_NO_RANK, MR_NO_RANK};
    tables->floats.quiet[segment] =
        gain > MR_PLAIN_FLOAT_EXPONENT * MR_OCTAVE ? tables->quiet[segment] : never;
}

MR_INLINE void mr_round_bla_step(const struct mr_deep_tables *tables, uint32_t m, uint32_t level)
{
    uint32_t index = mr_bla_index(m, level);
    const struct mr_bla_step *step = &tables->steps[index];
    struct mr_float_bla_step *rounded = &tables->floats.steps[index];
    for (uint32_t k = 0; k < MR_DEGREE; k++) {
        rounded->terms[k] =
            mr_round_plain(mr_round_wide(mr_wide_of(step->terms[k].x, step->terms[k].y, 0)));
    }
    rounded->shift = mr_round_plain(mr_round_wide(mr_wide_of(step->shift.x, step->shift.y, 0)));
    rounded->scales = step->scales;
    struct mr_bla_stretch stretch = tables->stretches[index];
    stretch.radius = mr_nested_radius(tables, stretch.start, level, MR_FLOAT_TOLERANCE_BITS);
    tables->floats.stretches[index] = stretch;
}

MR_INLINE void mr_round_point(const struct mr_deep_tables *tables, uint32_t m)
{
    struct mr_float_wide twice = mr_round_wide(mr_tables_point(tables, m));
    tables->floats.wide_twice[m] = twice;
    tables->floats.twice[m] = mr_round_plain(twice);
    if (m % MR_SEGMENT == 1 && tables->end - m >= MR_SEGMENT) {
        mr_round_segment(tables, m / MR_SEGMENT);
    }
    /* The steps that belong to a block, one for each level, are shared out among its points. */
    for (uint32_t level = m % MR_BLOCK; level < MR_LEVELS; level += MR_BLOCK) {
        uint32_t first = m - m % MR_BLOCK;
        if (first % (MR_BLOCK << level) == 0 && mr_bla_exists(first, level, tables->end)) {
            mr_round_bla_step(tables, first, level);
        }
    }
}

#endif
