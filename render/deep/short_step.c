/*
 * Both forms of the step add up the products of rows i and j for i + j <= length + 1, and round the
 * sum down. So they agree exactly.
 */
#include "render/deep/short_step.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 18")
#endif

enum { X, Y };

__extension__ typedef __int128 int128;

/* Computes (x + y)(x - y) and 2xy, column by column from the last. */
MR_INLINE mr_pair scalar_step(struct mr_short_point *point, int length)
{
    int64_t(*z)[4] = point->z;
    int64_t sum[MR_MOST_SHORT_DIGITS + 1];
    int64_t difference[MR_MOST_SHORT_DIGITS + 1];
    /* For this step the first digits take in the whole parts, which saves their products. */
    z[1][X] += z[0][X] * (MR_DIGIT_MASK + 1);
    z[1][Y] += z[0][Y] * (MR_DIGIT_MASK + 1);
    UNROLLED
    for (int i = 1; i <= length; i++) {
        sum[i] = z[i][X] + z[i][Y];
        difference[i] = z[i][X] - z[i][Y];
    }
    int64_t x = 0;
    int64_t y = 0;
    UNROLLED
    for (int k = length + 1; k > 0; k--) {
        int128 re = 0;
        int128 half_im = 0;
        UNROLLED
        for (int i = 1; i < k; i++) {
            re += (int128)sum[i] * difference[k - i];
        }
        UNROLLED
        for (int i = 1; i < k; i++) {
            half_im += (int128)z[i][X] * z[k - i][Y];
        }
        if (k <= length) {
            x += ((int64_t)re & MR_DIGIT_MASK) + point->c[k][X];
            y += ((int64_t)(2 * half_im) & MR_DIGIT_MASK) + point->c[k][Y];
            z[k][X] = x & MR_DIGIT_MASK;
            z[k][Y] = y & MR_DIGIT_MASK;
        }
        x = (x >> MR_DIGIT_BITS) + (int64_t)(re >> MR_DIGIT_BITS);
        y = (y >> MR_DIGIT_BITS) + (int64_t)(half_im >> (MR_DIGIT_BITS - 1));
    }
    z[0][X] = x + point->c[0][X];
    z[0][Y] = y + point->c[0][Y];
    return (mr_pair){mr_leading_twice(z[0][X], z[1][X], z[2][X]),
                     mr_leading_twice(z[0][Y], z[1][Y], z[2][Y])};
}

#ifdef __x86_64__

/* IFMA takes no negative numbers, so this is added to a whole part, and its product taken off. */
#define BIAS 8

/* The four lanes compute xx, yx, xy and yy. Each product off the diagonal is taken once, doubled.
 */
MR_IFMA MR_INLINE mr_pair ifma_step(struct mr_short_point *point, int length)
{
    __m256i *z = (__m256i *)point->z;
    const __m256i *c = (const __m256i *)point->c;
    const __m256i zero = _mm256_setzero_si256();
    __m256i a[MR_MOST_SHORT_DIGITS + 1];
    __m256i b[MR_MOST_SHORT_DIGITS + 1];
    UNROLLED
    for (int i = 0; i <= length; i++) {
        a[i] = z[i];
        b[i] = _mm256_castpd_si256(_mm256_permute_pd(_mm256_castsi256_pd(z[i]), 0xC));
    }
    __m256i wholes = _mm256_mul_epi32(a[0], b[0]);
    a[0] += BIAS;
    __m256i next = zero;
    UNROLLED
    for (int k = length + 1; k >= 0; k--) {
        __m256i low = zero;
        __m256i high = zero;
        if (k > 0 && k <= length) {
            low -= BIAS * b[k];
        }
        /* The first rows were the last that the previous step finished, so they come last. */
        UNROLLED
        for (int i = k / 2; i >= 0; i--) {
            if (i < k - i && k - i <= length) {
                low = _mm256_madd52lo_epu64(low, a[i], b[k - i]);
            }
            if (k <= length && k + 1 - i <= length) {
                high = _mm256_madd52hi_epu64(high, a[i], b[k + 1 - i]);
            }
        }
        __m256i sum = 2 * (low + high);
        if (k == 0) {
            sum += wholes;
        } else if (k % 2 == 0) {
            sum = _mm256_madd52lo_epu64(sum, a[k / 2], b[k / 2]);
        } else if (k <= length) {
            sum = _mm256_madd52hi_epu64(sum, a[k / 2 + 1], b[k / 2 + 1]);
        }
        __m256i xx_yx = _mm256_permute4x64_epi64(sum, 0x44);
        __m256i yy_xy = _mm256_permute4x64_epi64(sum, 0xBB);
        sum = _mm256_mask_sub_epi64(xx_yx + yy_xy, 0x5, xx_yx, yy_xy);
        if (k > length) {
            next = sum;
        } else {
            next = (next >> MR_DIGIT_BITS) + (sum + c[k]);
            z[k] = next & (k > 0 ? MR_DIGIT_MASK : -1);
        }
    }
    __m256d twice = _mm256_cvtepi64_pd((z[0] << MR_DIGIT_BITS) + z[1]) * 0x1p-51 +
                    _mm256_cvtepi64_pd(z[2]) * 0x1p-103;
    return (mr_pair){twice[X], twice[Y]};
}

#else
#define ifma_step scalar_step
#endif

#define EACH_LENGTH(F)                                                                             \
    F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16)
#define DEFINE_STEPS(n)                                                                            \
    static mr_pair scalar_##n(struct mr_short_point *point)                                        \
    {                                                                                              \
        return scalar_step(point, n);                                                              \
    }                                                                                              \
    MR_IFMA static mr_pair ifma_##n(struct mr_short_point *point)                                  \
    {                                                                                              \
        return ifma_step(point, n);                                                                \
    }
#define LIST_STEPS(n) [n] = {scalar_##n, ifma_##n},

EACH_LENGTH(DEFINE_STEPS)

mr_short_step *mr_short_step_choose(size_t length, bool ifma)
{
    static mr_short_step *const steps[MR_MOST_SHORT_DIGITS + 1][2] = {EACH_LENGTH(LIST_STEPS)};
    return length < MR_COUNT(steps) ? steps[length][ifma] : NULL;
}
