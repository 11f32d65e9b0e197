#include "render/deep/short_square.h"

#include <gmp.h>

#include "kernels/portable.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* With more digits, GMP is quicker than IFMA. */
#define MOST_IFMA_DIGITS 5000

__extension__ typedef unsigned __int128 uint128;

MR_INLINE uint128 product(int64_t a, int64_t b)
{
    return (uint128)(uint64_t)a * (uint64_t)b;
}

/* Column by column from the last, with each product off the diagonal taken once and doubled. */
void mr_short_square_scalar(int64_t *square, const int64_t *fraction, size_t length)
{
    uint64_t carry = 0;
    for (size_t column = length; column-- > 0;) {
        uint128 sum = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < (column + 1) / 2; i++) {
            sum += product(fraction[i], fraction[column - i]);
        }
        sum = 2 * sum + carry;
        if (column % 2 == 0) {
            sum += product(fraction[column / 2], fraction[column / 2]);
        }
        square[column + 1] = (int64_t)((uint64_t)sum & MR_DIGIT_MASK);
        carry = (uint64_t)(sum >> MR_DIGIT_BITS);
    }
    square[0] = (int64_t)carry;
}

void mr_short_square_gmp(int64_t *square, const int64_t *fraction, size_t length)
{
    enum { MOST_LIMBS = MR_MOST_DIGITS * MR_DIGIT_BITS / 64 + 2 };
    _Static_assert(GMP_NUMB_BITS == 64, "limbs are taken for 64-bit words");
    mp_limb_t limbs[MOST_LIMBS];
    mp_limb_t squared[2 * MOST_LIMBS];
    size_t count = MR_DIVIDE_UP((length + 1) * MR_DIGIT_BITS, 64);
    uint128 window = 0;
    unsigned held = 0;
    for (size_t limb = count, digit = 0; limb-- > 0;) {
        for (; held < 64; held += MR_DIGIT_BITS, digit++) {
            window = window << MR_DIGIT_BITS | (uint64_t)(digit <= length ? fraction[digit] : 0);
        }
        held -= 64;
        limbs[limb] = (mp_limb_t)(window >> held);
    }
    mpn_sqr(squared, limbs, (mp_size_t)count);
    held = 0;
    for (size_t limb = 2 * count, digit = 0; digit <= length; digit++) {
        if (held < MR_DIGIT_BITS) {
            window = window << 64 | squared[--limb];
            held += 64;
        }
        held -= MR_DIGIT_BITS;
        square[digit] = (int64_t)((uint64_t)(window >> held) & MR_DIGIT_MASK);
    }
}

#ifdef __x86_64__

/* The sums of the low and of the high halves of the products in eight columns. */
struct halves {
    __m512i low, high;
};

/* Sums the off-diagonal products of eight columns from `first`. Four sums at once hide latency. */
MR_IFMA MR_INLINE struct halves sum_eight_columns(const int64_t *fraction, size_t first)
{
    struct halves sums[4];
    const int64_t *middle = fraction + first / 2;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        __mmask8 beyond_diagonal = (__mmask8)(0xFE << 2 * k);
        __m512i a = _mm512_set1_epi64(middle[k]);
        __m512i b = _mm512_loadu_si512(middle - k);
        sums[k].low = _mm512_maskz_madd52lo_epu64(beyond_diagonal, _mm512_setzero_si512(), a, b);
        sums[k].high = _mm512_maskz_madd52hi_epu64(beyond_diagonal, _mm512_setzero_si512(), a, b);
    }
    for (size_t i = 0; i < first / 2; i += 4) {
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            __m512i a = _mm512_set1_epi64(fraction[i + k]);
            __m512i b = _mm512_loadu_si512(fraction + first - i - k);
            __asm__("" : "+v"(b)); /* or else b is loaded twice, across two cache lines */
            sums[k].low = _mm512_madd52lo_epu64(sums[k].low, a, b);
            sums[k].high = _mm512_madd52hi_epu64(sums[k].high, a, b);
        }
    }
    struct halves total = sums[0];
#pragma GCC unroll 4
    for (size_t k = 1; k < 4; k++) {
        total.low = _mm512_add_epi64(total.low, sums[k].low);
        total.high = _mm512_add_epi64(total.high, sums[k].high);
    }
    return total;
}

/* A column's sum is cut into three digits: its `own`, and those for the two columns before it. */
MR_IFMA void mr_short_square_ifma(int64_t *square, const int64_t *fraction, size_t length)
{
    const __m512i mask = _mm512_set1_epi64(MR_DIGIT_MASK);
    __m512i later_one = _mm512_setzero_si512();
    __m512i later_two = later_one;
    __mmask8 wanted = (__mmask8)(0xFF >> (-length % 8));
    for (size_t block = MR_DIVIDE_UP(length, 8); block-- > 0; wanted = 0xFF) {
        struct halves sum = sum_eight_columns(fraction, 8 * block);
        __m512i diagonal =
            _mm512_maskz_expand_epi64(0x55, _mm512_loadu_si512(fraction + 4 * block));
        __m512i own = sum.low & mask;
        __m512i one = _mm512_srli_epi64(sum.low, MR_DIGIT_BITS) + (sum.high & mask);
        __m512i two = _mm512_maskz_srli_epi64(wanted, sum.high, MR_DIGIT_BITS);
        own = _mm512_maskz_madd52lo_epu64(wanted, own + own, diagonal, diagonal);
        one = _mm512_maskz_madd52hi_epu64(wanted, one + one, diagonal, diagonal);
        two += two;
        _mm512_storeu_si512(square + 8 * block + 1, own + _mm512_alignr_epi64(later_one, one, 1) +
                                                        _mm512_alignr_epi64(later_two, two, 2));
        later_one = one;
        later_two = two;
    }
    square[0] = later_one[0] + later_two[1];
}

bool mr_short_square_has_ifma(void)
{
    return __builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq");
}

#else

void mr_short_square_ifma(int64_t *square, const int64_t *fraction, size_t length)
{
    mr_short_square_scalar(square, fraction, length);
}

bool mr_short_square_has_ifma(void)
{
    return false;
}

#endif

mr_short_square *mr_short_square_choose(size_t length, bool ifma)
{
    if (ifma && length <= MOST_IFMA_DIGITS) {
        return mr_short_square_ifma;
    }
    return length < MR_LEAST_GMP_DIGITS ? mr_short_square_scalar : mr_short_square_gmp;
}
