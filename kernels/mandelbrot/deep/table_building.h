/* Builds the tables of a reference orbit, on the device that holds it: its quiet radii, and its BLA
 * table a level at a time. deep_slice.h and bla_table.h define the terms. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_TABLE_BUILDING_H
#define MR_KERNELS_MANDELBROT_DEEP_TABLE_BUILDING_H

#include <assert.h>

#include "kernels/mandelbrot/deep/bla_polynomial.h"
#include "kernels/mandelbrot/deep/deep_slice.h"

/* While |z| is under this share of |Z|, Z + z cannot be smaller than z, so no rebase happens. */
#define MR_QUIET_SHARE 0.34

/* A pixel's exponent is fixed within a quiet segment, so a segment is never quiet if it could
 * shrink z by more than this factor. */
#define MR_LEAST_GAIN 0x1p-300

static_assert(MR_BLOCK == MR_SEGMENT, "a block of level 0 also builds one quiet radius");

/* One launch: the blocks of one level from `first` up to `end`. The level below is complete. */
struct mr_table_building {
    struct mr_deep_tables tables;
    double bailout;
    uint32_t level, first, end;
};

/* 2Z at point m, normalized. */
MR_INLINE struct mr_wide mr_tables_point(const struct mr_deep_tables *tables, uint32_t m)
{
    return tables->wide_twice
               ? tables->wide_twice[m]
               : mr_wide_normalize(mr_wide_of(tables->twice[m].x, tables->twice[m].y, 0));
}

/* |Z| */
MR_INLINE double mr_point_modulus(struct mr_point twice)
{
    return sqrt(fma(twice.x, twice.x, twice.y * twice.y)) / 2;
}

/* A rank under which every number is within `radius`. A rank understates a modulus by up to
 * sqrt(2). */
MR_INLINE int32_t mr_rank_within(double radius)
{
    return radius > 0x1p-1000 ? mr_rank(radius * 0.7, 0, 0) : MR_NO_RANK;
}

/* Works back from the segment's last point: |z| < r gives |z'| < r(2|Z| + r) + |c|. */
MR_INLINE struct mr_radius mr_quiet_radius(const struct mr_point *twice, double bailout)
{
    struct mr_radius radius = {MR_NO_RANK, MR_NO_RANK};
    double z_radius = INFINITY;
    double c_radius = INFINITY;
    double gain = 1;
    MR_ROLLED
    for (uint32_t i = MR_SEGMENT; i-- > 0;) {
        double size = mr_point_modulus(twice[i]);
        gain *= MR_MIN(size, 1);
        double allowed = MR_MIN(MR_QUIET_SHARE * size, (bailout - size) / 2);
        if (!(allowed > 0 && gain > MR_LEAST_GAIN)) {
            return radius;
        }
        c_radius = MR_MIN(c_radius, z_radius / 32);
        double left = z_radius * (30.0 / 32);
        double linear = left * (0.5 / size);
        double bound = left / (2 * size + MR_MIN(allowed, linear));
        z_radius = MR_MIN(allowed, bound);
    }
    radius.z = MR_MIN(mr_rank_within(z_radius), MR_RANK(MR_RADIUS_EXPONENT));
    radius.c = MR_MIN(mr_rank_within(c_radius), MR_RANK(MR_RADIUS_EXPONENT));
    return radius;
}

/* The dip of the block that begins at point `first`. Above level 0, that is the deeper of the dips
 * of its two halves. */
MR_INLINE uint32_t mr_block_dip(const struct mr_deep_tables *tables, uint32_t first, uint32_t level)
{
    if (first == 0 || !mr_bla_exists(first, level, tables->end)) {
        return first == 0 ? 0 : tables->end;
    }
    uint32_t dip = first;
    int32_t least = INT32_MAX;
    uint32_t stride = level > 0 ? MR_BLOCK << (level - 1) : 1;
    uint32_t length = MR_BLOCK << level;
    MR_ROLLED
    for (uint32_t part = first; part - first < length; part += stride) {
        uint32_t m = level > 0 ? tables->stretches[mr_bla_index(part, level - 1)].start : part;
        int32_t rank = mr_wide_rank(mr_tables_point(tables, m));
        dip = rank < least ? m : dip;
        least = MR_MIN(rank, least);
    }
    return dip;
}

/* The rank that bounds z at point m, inside a BLA step. The step's radius keeps z under a fortieth
 * of this bound, so the pixel can neither rebase nor escape there. */
MR_INLINE int32_t mr_point_reach(const struct mr_table_building *work, uint32_t m,
                                 struct mr_wide twice)
{
    int32_t bounded = mr_rank_within(4 * (work->bailout - mr_point_modulus(work->tables.twice[m])));
    return MR_MIN(mr_wide_rank(twice), bounded);
}

/* The radius of the step from `start` at this level. It admits no pixel that a shorter step from
 * there rejects, which the search for a step relies on. */
MR_INLINE struct mr_radius mr_nested_radius(const struct mr_deep_tables *tables, uint32_t start,
                                            uint32_t level, int32_t bits)
{
    struct mr_radius least = {INT32_MAX, INT32_MAX};
    for (uint32_t below = 0; below <= level; below++) {
        struct mr_radius radius = mr_bla_radius(&tables->steps[mr_bla_index(start, below)],
                                                mr_tables_point(tables, start), bits);
        least.z = MR_MIN(least.z, radius.z);
        least.c = MR_MIN(least.c, radius.c);
    }
    return least;
}

MR_INLINE void mr_build_block(const struct mr_table_building *work, uint32_t block)
{
    const struct mr_deep_tables *tables = &work->tables;
    uint32_t level = work->level;
    uint32_t first = block * (MR_BLOCK << level);
    uint32_t start = mr_block_dip(tables, first, level);
    uint32_t end = mr_block_dip(tables, first + (MR_BLOCK << level), level);
    struct mr_bla_step step = mr_bla_single();
    if (level == 0) {
        if (tables->end - first > MR_SEGMENT) {
            tables->quiet[block] = mr_quiet_radius(tables->twice + first + 1, work->bailout);
        }
        MR_ROLLED
        for (uint32_t m = start + 1; m < end; m++) {
            struct mr_wide twice = mr_tables_point(tables, m);
            mr_bla_iterate(&step, twice, mr_point_reach(work, m, twice), mr_wide_of(1, 0, 0));
        }
    } else {
        uint32_t part = mr_bla_index(start, level - 1);
        step = tables->steps[part];
        MR_ROLLED
        for (uint32_t m = tables->stretches[part].end; m < end; m = tables->stretches[part].end) {
            part = mr_bla_index(m, level - 1);
            struct mr_wide twice = mr_tables_point(tables, m);
            mr_bla_join(&step, twice, mr_point_reach(work, m, twice), &tables->steps[part]);
        }
    }
    mr_bla_balance(&step);
    tables->steps[mr_bla_index(first, level)] = step;
    struct mr_bla_stretch stretch = {start, end,
                                     mr_nested_radius(tables, start, level, MR_TOLERANCE_BITS)};
    tables->stretches[mr_bla_index(first, level)] = stretch;
}

#endif
