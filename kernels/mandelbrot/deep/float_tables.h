/* Rounds a reference's tables to floats, on the device that holds them. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_FLOAT_TABLES_H
#define MR_KERNELS_MANDELBROT_DEEP_FLOAT_TABLES_H

#include "kernels/mandelbrot/deep/deep_slice.h"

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

MR_INLINE struct mr_wide mr_wide_of_point(struct mr_point point)
{
    return mr_wide_of(point.x, point.y, 0);
}

/* Rounds one segment's tables. A pixel keeps its exponent through a quiet segment, so for floats a
 * segment is never quiet if it could shrink z out of their range. */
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

    for (uint32_t i = 2 * segment; i < 2 * segment + 2; i++) {
        bool wide = tables->wide_maps != NULL;
        struct mr_float_wide_map map = {
            mr_round_wide(wide ? tables->wide_maps[i].a : mr_wide_of_point(tables->maps[i].a)),
            mr_round_wide(wide ? tables->wide_maps[i].b : mr_wide_of_point(tables->maps[i].b))};
        struct mr_float_map plain = {mr_round_plain(map.a), mr_round_plain(map.b)};
        tables->floats.wide_maps[i] = map;
        tables->floats.maps[i] = plain;
    }
}

MR_INLINE void mr_round_point(const struct mr_deep_tables *tables, uint32_t m)
{
    struct mr_float_wide twice = mr_round_wide(
        tables->wide_twice ? tables->wide_twice[m] : mr_wide_of_point(tables->twice[m]));
    tables->floats.wide_twice[m] = twice;
    tables->floats.twice[m] = mr_round_plain(twice);
    if (m % MR_SEGMENT == 1 && tables->end - m >= MR_SEGMENT) {
        mr_round_segment(tables, m / MR_SEGMENT);
    }
}

#endif
