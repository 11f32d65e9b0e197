/*
 * The leading half of the square of a long fraction, by three methods that each suit a range of
 * lengths. A fraction is an array of 52-bit digits, the most significant first: that is the width
 * that AVX-512 multiplies, and sums of such digits need no carries until the end.
 */
#ifndef MR_RENDER_DEEP_SHORT_SQUARE_H
#define MR_RENDER_DEEP_SHORT_SQUARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MR_DIGIT_BITS 52
#define MR_DIGIT_MASK (((int64_t)1 << MR_DIGIT_BITS) - 1)

/* Enough for the least span, in the tallest picture. */
#define MR_MOST_DIGITS 6464

/* `square` and `fraction` need this many spare elements before their start and after `length`. */
#define MR_DIGIT_MARGIN 8

/*
 * Sets square[0] to square[length] to digits, not yet carried but under 2^56, that add up to the
 * products fraction[i] * fraction[j] with i + j < length. That is short of the whole square by
 * less than `length` + 2 units of square[length - 1].
 */
typedef void mr_short_square(int64_t *square, const int64_t *fraction, size_t length);

/* For up to 4,000 digits. */
mr_short_square mr_short_square_scalar;

/* Marks a function that may run only if mr_short_square_has_ifma. */
#ifdef __x86_64__
#define MR_IFMA __attribute__((target("avx512ifma,avx512vl,avx512dq")))
#else
#define MR_IFMA
#endif

/* Call only if mr_short_square_has_ifma. It gives exactly the scalar method's sum. */
mr_short_square mr_short_square_ifma;
bool mr_short_square_has_ifma(void);

/* Squares the first `length` + 1 digits in full, so the last two digits of its result differ from
 * those of the other methods. */
mr_short_square mr_short_square_gmp;

/* The GMP method is never chosen for fewer digits than this. */
#define MR_LEAST_GMP_DIGITS 192

/* The quickest method for this length. */
mr_short_square *mr_short_square_choose(size_t length, bool ifma);

#endif
