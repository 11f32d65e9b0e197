/*
 * What the deep (perturbation) kernels take: a reference orbit, and the tables made from it.
 *
 * A pixel iterates only z, its offset from the orbit's point Z; its c is likewise an offset from
 * the orbit's c. When Z + z becomes smaller than z, the pixel "rebases": it takes Z + z as its z,
 * and goes back to point 0. A segment of the orbit is "quiet" for a pixel whose offsets are too
 * small for it to rebase or escape there. A "BLA step" skips a stretch of the orbit with one
 * polynomial; bla_table.h describes those. wide_complex.h defines "wide", "plain", "rank" and
 * "top".
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_DEEP_SLICE_H
#define MR_KERNELS_MANDELBROT_DEEP_DEEP_SLICE_H

#include "kernels/mandelbrot/deep/bla_table.h"

/* The orbit is cut into segments of this many steps. The first starts at point 1. */
#define MR_SEGMENT 16U

/* Float copies of the members of mr_deep_tables, for `fp32`. NULL until they are made. */
struct mr_float_tables {
    struct mr_float_point *twice;
    struct mr_float_wide *wide_twice;
    struct mr_radius *quiet;
    struct mr_bla_stretch *stretches;
    struct mr_float_bla_step *steps;
};

/* All pointers are device memory. `wide_twice` is NULL unless the orbit's depth needs it. */
struct mr_deep_tables {
    const struct mr_point *twice; /* each point Z, doubled, from point 0 (Z = 0) to `end` */
    const struct mr_wide *wide_twice;
    struct mr_radius *quiet;          /* for each segment: the offsets for which it is quiet */
    struct mr_bla_stretch *stretches; /* for each BLA step */
    struct mr_bla_step *steps;
    uint32_t end;
    int32_t trap; /* a pixel whose c ranks under this is proven to be inside */
    struct mr_float_tables floats;
};

/* Enough for the state of a pixel between launches, in either number type. */
#define MR_PIXEL_STATE_BYTES 48U

/* The magnitude of a pending pixel that has no saved state. */
#define MR_UNSTARTED (-2.0F)

/* Zeroed before each launch. */
struct mr_launch_record {
    uint32_t finished; /* pixels, in this launch */
    uint32_t furthest; /* the highest iteration count among the pixels that it saved */
    uint32_t turns;    /* CUDA: how many pixels have been handed to lanes */
    uint32_t start_ns;
};

/* As mr_plane, for `fp32`, which converts no double. */
struct mr_float_plane {
    float re, im, a, b, u0, v0, dv, bailout_squared;
};

/*
 * One launch. A pixel's cost varies too much to plan, so the launch watches the clock, and leaves
 * pixels pending once `budget_ms` has passed. No count depends on when that happens. `base.plane`
 * gives c's offset, in units of 2^exponent. `base.first` is 0 in a tile's first launch, and
 * `base.last`, `base.state` and `base.pending` are not used.
 */
struct mr_deep_slice {
    struct mr_slice base;
    struct mr_float_plane float_plane;
    struct mr_deep_tables tables;
    int32_t exponent; /* non-zero in a "wide slice", whose pixels are too small for plain numbers */
    int32_t escape_top; /* Z + z cannot have escaped while its top is under this */
    int32_t pixel_rank;
    float budget_ms;
    void *states; /* MR_PIXEL_STATE_BYTES for each pixel of the tile */
    struct mr_launch_record *record;
};

#endif
