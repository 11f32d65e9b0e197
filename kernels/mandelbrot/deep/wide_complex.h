/* "Wide" complex numbers carry an integer exponent, to reach below the range of "plain" floats and
 * doubles. "Ranks" and "tops" are sizes of complex numbers that compare as integers. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_WIDE_COMPLEX_H
#define MR_KERNELS_MANDELBROT_DEEP_WIDE_COMPLEX_H

#include <stdbool.h>

#include "kernels/mandelbrot/deep/number_type.h"

/* The exponent that stands for zero. Its magnitude bounds that of every normalized number's
 * exponent, and is about three times that of the least span's exponent. */
#define MR_ZERO_EXPONENT (-(1 << 20) + 2048)

/*
 * The rank of x + iy is about 1024 * (1023 + log2 max(|x|, |y|)): the leading bits of a double, but
 * with an exponent that may leave a double's range. Comparing ranks leaves the FP64 units free for
 * arithmetic. A number has the same rank in floats. MR_NO_RANK is below every rank.
 */
#define MR_OCTAVE 1024
#define MR_RANK(exponent) (((exponent) + 1023) * MR_OCTAVE)
#define MR_NO_RANK INT32_MIN

MR_INLINE int32_t mr_rank_exponent(int32_t rank)
{
    return (rank >> 10) - 1023;
}

/* For a value of at least 1. */
MR_INLINE uint32_t mr_log2_floor(uint32_t value)
{
#ifdef __CUDA_ARCH__
    return 31 - __clz(value);
#else
    return 31 - (uint32_t)__builtin_clz(value);
#endif
}

/* The top of x + iy: the upper 32 bits of max(|x|, |y|). Doubles must be under 2^1017. */
MR_INLINE int32_t mr_top(mr_real x, mr_real y)
{
#ifdef __CUDA_ARCH__ /* read as floats, the words keep their order, and take one instruction */
    return __float_as_int(
        fmaxf(fabsf(__int_as_float(mr_top_word(x))), fabsf(__int_as_float(mr_top_word(y)))));
#else
    int32_t top_x = mr_top_word(x) & INT32_MAX;
    int32_t top_y = mr_top_word(y) & INT32_MAX;
    return MR_MAX(top_x, top_y);
#endif
}

/* The top word of 2^exponent. */
#define MR_TOP(exponent) (((exponent) + MR_BIAS) << MR_TOP_SHIFT)

MR_INLINE int32_t mr_rank(mr_real x, mr_real y, int32_t exponent)
{
    return (mr_top(x, y) >> (MR_TOP_SHIFT - 10)) + (exponent + 1023 - MR_BIAS) * MR_OCTAVE;
}

MR_INLINE int32_t mr_wide_rank(mr_real_wide z)
{
    return mr_rank(z.x, z.y, z.exponent);
}

/* 2^exponent, which must be a normal number; but -MR_BIAS gives 0. */
MR_INLINE mr_real mr_exact_power(int32_t exponent)
{
    return mr_real_of_top_word(MR_TOP(exponent));
}

/* 2^exponent, but 0 for a tiny one, and finite for a huge one. */
MR_INLINE mr_real mr_power(int32_t exponent)
{
    return mr_exact_power(exponent < MR_LEAST_POWER ? -MR_BIAS : MR_MIN(exponent, MR_MOST_POWER));
}

MR_INLINE mr_real_wide mr_wide_of(mr_real x, mr_real y, int32_t exponent)
{
    mr_real_wide z = {x, y, exponent};
    return z;
}

MR_INLINE mr_real_wide mr_wide_normalize(mr_real_wide z)
{
    int32_t shift = (mr_top(z.x, z.y) >> MR_TOP_SHIFT) - MR_BIAS;
    if (shift == -MR_BIAS || z.exponent + shift <= MR_ZERO_EXPONENT) {
        return mr_wide_of(0, 0, MR_ZERO_EXPONENT);
    }
    mr_real scale = mr_exact_power(-shift);
    return mr_wide_of(z.x * scale, z.y * scale, MR_MIN(z.exponent + shift, -MR_ZERO_EXPONENT));
}

/* The product and the sum are not normalized. Their inputs may be as small as about
 * 2^MR_PLAIN_EXPONENT, before scaling by their exponents. */
MR_INLINE mr_real_wide mr_wide_multiply(mr_real_wide a, mr_real_wide b)
{
    return mr_wide_of(mr_fma(a.x, b.x, -a.y * b.y), mr_fma(a.x, b.y, a.y * b.x),
                      a.exponent + b.exponent);
}

MR_INLINE mr_real_wide mr_wide_add(mr_real_wide a, mr_real_wide b)
{
    int32_t exponent = MR_MAX(a.exponent, b.exponent);
    mr_real for_a = mr_power(a.exponent - exponent);
    mr_real for_b = mr_power(b.exponent - exponent);
    return mr_wide_of(mr_fma(a.x, for_a, b.x * for_b), mr_fma(a.y, for_a, b.y * for_b), exponent);
}

/* Two numbers in units of one power of two. */
struct mr_aligned {
    mr_real_point a, b;
    int32_t exponent;
};

/* Unless `wide`, both exponents are 0 already. */
MR_INLINE struct mr_aligned mr_wide_align(mr_real_wide a, mr_real_wide b, bool wide)
{
    int32_t exponent = wide ? MR_MAX(a.exponent, b.exponent) : 0;
    mr_real for_a = wide ? mr_power(a.exponent - exponent) : 1;
    mr_real for_b = wide ? mr_power(b.exponent - exponent) : 1;
    struct mr_aligned both = {{a.x * for_a, a.y * for_a}, {b.x * for_b, b.y * for_b}, exponent};
    return both;
}

/* ab + c, for plain numbers. */
MR_INLINE mr_real_point mr_point_fma(mr_real_point a, mr_real_point b, mr_real_point c)
{
    mr_real_point sum = {mr_fma(a.x, b.x, mr_fma(-a.y, b.y, c.x)),
                         mr_fma(a.x, b.y, mr_fma(a.y, b.x, c.y))};
    return sum;
}

/* a * b + c, normalized. */
MR_INLINE mr_real_wide mr_wide_fma(mr_real_wide a, mr_real_wide b, mr_real_wide c)
{
    return mr_wide_normalize(mr_wide_add(mr_wide_multiply(a, b), c));
}

/* Converts to plain numbers, by multiplying by 2^exponent. */
MR_INLINE mr_real_point mr_wide_fold(mr_real_wide z)
{
    mr_real scale = mr_power(z.exponent);
    mr_real_point point = {z.x * scale, z.y * scale};
    return point;
}

#endif
