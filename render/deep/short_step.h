/*
 * The whole of z <- z^2 + c for numbers of a few digits, unrolled for each length. At such lengths,
 * loops and separate squares (short_square.h) would take longer than the multiplications.
 */
#ifndef MR_RENDER_DEEP_SHORT_STEP_H
#define MR_RENDER_DEEP_SHORT_STEP_H

#include "kernels/portable.h"
#include "render/deep/short_square.h"

#define MR_MOST_SHORT_DIGITS 16

/* Two doubles in one register. A struct would be returned through memory, and stall its reader. */
typedef double mr_pair __attribute__((vector_size(16)));

/* Row 0 has the signed whole parts, and row k the fractions' k-th digits, as x, y, x, y. */
struct mr_short_point {
    _Alignas(64) int64_t z[MR_MOST_SHORT_DIGITS + 1][4];
    _Alignas(64) int64_t c[MR_MOST_SHORT_DIGITS + 1][4];
};

/* Makes one step, and returns mr_leading_twice of the new z. */
typedef mr_pair mr_short_step(struct mr_short_point *point);

/* For 2 digits or more; NULL if there are too many. The results are the same with IFMA. */
mr_short_step *mr_short_step_choose(size_t length, bool ifma);

/* Twice a number, from its whole part and its first two digits. */
MR_INLINE double mr_leading_twice(int64_t whole, int64_t first, int64_t second)
{
    return (double)(whole * (MR_DIGIT_MASK + 1) + first) * 0x1p-51 + (double)second * 0x1p-103;
}

#endif
