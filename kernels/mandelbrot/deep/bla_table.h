/*
 * The layout of the table of bivariate approximations (BLA), with which a pixel skips along the
 * reference orbit. deep_slice.h defines z, Z and c. One table serves every view of its orbit.
 *
 * The orbit is cut into blocks of MR_BLOCK points at level 0, and of twice as many at each further
 * level. A block's "dip" is its point nearest to 0; but point 0 is the first block's dip, and the
 * orbit's end is the last block's. A BLA step leads from one block's dip to the next block's. Dips
 * are where z^2 matters most, so a step keeps that term at its start, exactly. Near a minibrot the
 * deepest dips are a period apart, so one step there covers a whole period.
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_BLA_TABLE_H
#define MR_KERNELS_MANDELBROT_DEEP_BLA_TABLE_H

#include "kernels/mandelbrot/deep/wide_complex.h"

#define MR_BLOCK 16U
#define MR_LEVELS 27U /* enough for 2^31 points */
#define MR_DEGREE 4

/* The terms that a BLA step leaves out are under about 2^-this of its result. */
#define MR_TOLERANCE_BITS 42
#define MR_FLOAT_TOLERANCE_BITS 24

/*
 * The error that comes from z shrinks with z, so only a pixel's last few steps add much of it. The
 * error that comes from c is the same in every step, so it gets a tolerance this many bits finer.
 */
#define MR_C_MARGIN_BITS 5

/* Every mr_radius rejects an offset of 2^this or more. */
#define MR_RADIUS_EXPONENT (-4)

/* Bounds on a pixel's offsets, as ranks. */
struct __attribute__((aligned(8))) mr_radius {
    int32_t z, c;
};

MR_INLINE bool mr_radius_admits(struct mr_radius radius, int32_t z_rank, int32_t c_rank)
{
    return (z_rank < radius.z) & (c_rank < radius.c);
}

/* The points at which a BLA step starts and ends, and the offsets for which it is accurate. */
struct __attribute__((aligned(16))) mr_bla_stretch {
    uint32_t start, end;
    struct mr_radius radius;
};

struct __attribute__((aligned(16))) mr_bla_scales {
    int32_t exponent, shift_exponent; /* of `terms`, and of `shift` */
    /* The "reach" of w, and of c: the rank at which the terms that are left out grow as large as
     * the result. The step's radius is a small share of these. */
    int32_t w_reach, c_reach;
};

/*
 * A BLA step's polynomial. With w = (2Z + z)z + shift c, the new z is w times the sum of
 * terms[k] s^k. Here s is w / 2^mr_bla_unit, which keeps all the terms within a float's range.
 */
struct mr_bla_step {
    struct mr_point terms[MR_DEGREE], shift;
    struct mr_bla_scales scales;
    /* The rounding error of terms[0]. It is used only to build longer steps from this one. */
    struct mr_point residue;
};

struct mr_float_bla_step {
    struct mr_float_point terms[MR_DEGREE], shift;
    struct mr_bla_scales scales;
};

/* The exponent of `w_reach`. */
MR_INLINE int32_t mr_bla_unit(struct mr_bla_scales scales)
{
    return mr_rank_exponent(scales.w_reach);
}

/* Whether the block that holds point m has a step, as all but the last block of a level do. */
MR_INLINE bool mr_bla_exists(uint32_t m, uint32_t level, uint32_t end)
{
    return (m | ((MR_BLOCK << level) - 1)) < end;
}

/* The step of the block that holds point m. The blocks form a binary tree, stored by an in-order
 * walk, so that the short steps of one place lie together. */
MR_INLINE uint32_t mr_bla_index(uint32_t m, uint32_t level)
{
    return (((m / MR_BLOCK >> level) * 2 + 1) << level) - 1;
}

MR_INLINE uint32_t mr_bla_table_size(uint32_t end)
{
    return end / MR_BLOCK * 2;
}

#endif
