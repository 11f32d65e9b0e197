/*
 * Builds the table of bilinear approximations (BLA) with which pixels skip along a reference orbit.
 * One table serves every view of its orbit. kernels/mandelbrot/deep/deep_slice.h defines the terms.
 */
#ifndef MR_RENDER_DEEP_BLA_TABLE_H
#define MR_RENDER_DEEP_BLA_TABLE_H

#include "kernels/mandelbrot/deep/deep_slice.h"
#include "render/deep/reference_orbit.h"

/* A BLA step leaves out z^2 only where z^2 is under 2^-this of the linear term, 2Zz. */
#define MR_TOLERANCE_BITS 42

struct mr_bla_step {
    struct mr_wide_map map;
    struct mr_radius radius;
};

/* The arrays of struct mr_deep_tables, in host memory. Start with zeros, and set `bailout`. */
struct mr_bla_table {
    double bailout;
    size_t segments, bla_steps;
    struct mr_radius *quiet, *linear;
    struct mr_map *maps;
    struct mr_wide_map *wide_maps;

    size_t capacity;                /* in segments */
    struct mr_bla_step waiting[32]; /* at each level, the step that lacks its second half */
};

/* The number of whole segments in an orbit whose last point is `end`. */
static inline size_t mr_bla_table_segments(uint32_t end)
{
    return end > 0 ? (end - 1) / MR_SEGMENT : 0;
}

/* Extends the table to `segments` segments. It reads only those segments' points of the orbit. */
bool mr_bla_table_extend(struct mr_bla_table *table, const struct mr_reference_orbit *orbit,
                         size_t segments, struct mr_error *error);

/* Leaves the table zeroed. */
void mr_bla_table_destroy(struct mr_bla_table *table);

#endif
