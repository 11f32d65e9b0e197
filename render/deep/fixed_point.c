#include "render/deep/fixed_point.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The error of the three truncated squares is under 2^this units of the last digit. */
#define GUARD_BITS 10

/* With fewer digits, passing them between cores takes longer than threads save. */
#define LEAST_SHARED_DIGITS 96
#define LEAST_SHARED_IFMA_DIGITS 768

#define LINE_BYTES 64

enum { X, Y, SUM };

static size_t length_for(int32_t bits)
{
    return (size_t)MR_DIVIDE_UP(bits + GUARD_BITS, MR_DIGIT_BITS);
}

static void set_digits(int64_t *digits, size_t length, const mpfr_t value)
{
    mpfr_t rest;
    mpfr_init2(rest, mpfr_get_prec(value));
    mpfr_abs(rest, value, MPFR_RNDN);
    for (int64_t *digit = digits - 1; digit < digits + length; digit++) {
        *digit = mpfr_get_si(rest, MPFR_RNDZ) * (mpfr_signbit(value) ? -1 : 1);
        mpfr_frac(rest, rest, MPFR_RNDN);
        mpfr_mul_2ui(rest, rest, MR_DIGIT_BITS, MPFR_RNDN);
    }
    mpfr_clear(rest);
}

/* Brings every digit of a fraction into range. Returns the carry into the whole part. */
static int64_t carry(int64_t *digits, size_t length)
{
    int64_t over = 0;
    for (size_t k = length; k-- > 0; over >>= MR_DIGIT_BITS) {
        over += digits[k];
        digits[k] = over & MR_DIGIT_MASK;
    }
    return over;
}

bool mr_fixed_point_init(struct mr_fixed_point *point, const mpfr_t re, const mpfr_t im,
                         int32_t most_bits, struct mr_error *error)
{
    size_t length = length_for(most_bits);
    size_t pitch = (length / MR_DIGIT_MARGIN + 4) * MR_DIGIT_MARGIN;
    *point = (struct mr_fixed_point){
        .length = length, .most_length = length, .ifma = mr_short_square_has_ifma()};
    if (length + 2 > MR_MOST_DIGITS) {
        return MR_FAIL(error, "a reference orbit cannot have %d bits", most_bits);
    }
    size_t bytes = sizeof *point->rows + 3 * sizeof(int64_t[MR_SQUARES]) * pitch;
    char *memory = mr_allocate(bytes + LINE_BYTES, 1, error);
    point->memory = memory;
    if (!memory) {
        return false;
    }
    point->rows = (struct mr_short_point *)(memory + -(uintptr_t)memory % LINE_BYTES);
    int64_t *next = (int64_t *)(point->rows + 1) + MR_DIGIT_MARGIN;
    for (size_t i = 0; i < MR_SQUARES; i++, next += 3 * pitch) {
        point->z[i] = next;
        point->c[i] = next + pitch;
        point->squares[i] = next + 2 * pitch + MR_DIGIT_MARGIN - 1; /* element 1 is aligned */
    }
    set_digits(point->c[X], length, re);
    set_digits(point->c[Y], length, im);
    for (ptrdiff_t k = -1; k < (ptrdiff_t)length; k++) {
        point->c[SUM][k] = point->c[X][k] + point->c[Y][k];
    }
    for (size_t i = 0; i < MR_SQUARES; i++) {
        point->c[i][-1] += carry(point->c[i], length);
        memcpy(point->z[i] - 1, point->c[i] - 1, (length + 1) * sizeof(int64_t));
    }
    return true;
}

void mr_fixed_point_destroy(struct mr_fixed_point *point)
{
    free(point->memory);
    point->memory = NULL;
}

/* Forms the fractions of z^2 + c, from the last digit to the first, using (w + f)^2 = w^2 + 2wf +
 * f^2. Sets what each carries into its whole part. */
static void combine(const struct mr_fixed_point *point, int64_t carries[MR_SQUARES])
{
    int64_t *restrict x = point->z[X];
    int64_t *restrict y = point->z[Y];
    int64_t *restrict sum = point->z[SUM];
    int64_t whole_x = x[-1];
    int64_t whole_y = y[-1];
    int64_t whole_sum = sum[-1];
    int64_t new_x = 0;
    int64_t new_y = 0;
    int64_t new_sum = 0;
    for (ptrdiff_t k = (ptrdiff_t)point->squared; k >= 0; k--) {
        int64_t xx = point->squares[X][k] + 2 * whole_x * x[k];
        int64_t yy = point->squares[Y][k] + 2 * whole_y * y[k];
        int64_t both = point->squares[SUM][k] + 2 * whole_sum * sum[k];
        int64_t re = xx - yy + point->c[X][k];
        int64_t im = both - xx - yy + point->c[Y][k];
        new_x = (new_x >> MR_DIGIT_BITS) + re;
        new_y = (new_y >> MR_DIGIT_BITS) + im;
        new_sum = (new_sum >> MR_DIGIT_BITS) + (re + im);
        x[k] = new_x & MR_DIGIT_MASK;
        y[k] = new_y & MR_DIGIT_MASK;
        sum[k] = new_sum & MR_DIGIT_MASK;
    }
    carries[X] = new_x >> MR_DIGIT_BITS;
    carries[Y] = new_y >> MR_DIGIT_BITS;
    carries[SUM] = new_sum >> MR_DIGIT_BITS;
}

#ifdef __x86_64__
/* The same, eight digits at a time. Each carry moves by one digit, which is nearly always enough.
 */
MR_IFMA static void combine_eights(const struct mr_fixed_point *point, int64_t carries[MR_SQUARES])
{
    const struct mr_fixed_point p = *point; /* or else each store would make it be read again */
    int64_t wholes[] = {p.z[X][-1], p.z[Y][-1], p.z[SUM][-1]};
    __m512i later[MR_SQUARES] = {0};
    __m512i every_bit[MR_SQUARES] = {0};
    __mmask8 wanted = (__mmask8)(0xFF >> (7 - p.squared % 8));
    for (ptrdiff_t k = (ptrdiff_t)p.squared / 8 * 8; k >= 0; k -= 8, wanted = 0xFF) {
        __m512i squares[MR_SQUARES];
        for (size_t i = 0; i < MR_SQUARES; i++) {
            squares[i] = _mm512_loadu_si512(p.squares[i] + k) +
                         2 * wholes[i] * _mm512_load_si512(p.z[i] + k);
        }
        __m512i re = squares[X] - squares[Y] + _mm512_load_si512(p.c[X] + k);
        __m512i im = squares[SUM] - squares[X] - squares[Y] + _mm512_load_si512(p.c[Y] + k);
        __m512i parts[] = {re, im, re + im};
        for (size_t i = 0; i < MR_SQUARES; i++) {
            __m512i part = _mm512_maskz_mov_epi64(wanted, parts[i]);
            __m512i over = part >> MR_DIGIT_BITS;
            __m512i digits = (part & MR_DIGIT_MASK) + _mm512_alignr_epi64(later[i], over, 1);
            _mm512_store_si512(p.z[i] + k, digits);
            later[i] = over;
            every_bit[i] |= digits;
        }
    }
    for (size_t i = 0; i < MR_SQUARES; i++) {
        carries[i] = later[i][0];
        if (_mm512_test_epi64_mask(every_bit[i], _mm512_set1_epi64(~MR_DIGIT_MASK))) {
            carries[i] += carry(p.z[i], p.squared);
        }
    }
}
#else
#define combine_eights combine
#endif

/* Moves z out of the rows and into them again, as the old and the new length require. */
static void set_length(struct mr_fixed_point *point, size_t length)
{
    int64_t *x = point->z[X];
    int64_t *y = point->z[Y];
    if (point->short_step) {
        for (ptrdiff_t k = -1; k < (ptrdiff_t)point->length; k++) {
            x[k] = mr_fixed_point_digit(point, X, k);
            y[k] = mr_fixed_point_digit(point, Y, k);
            point->z[SUM][k] = x[k] + y[k];
        }
        point->z[SUM][-1] += carry(point->z[SUM], point->length);
    }
    for (size_t k = length; k < point->length; k++) {
        x[k] = y[k] = point->z[SUM][k] = 0;
    }
    point->length = length;
    point->short_step = mr_short_step_choose(length, point->ifma);
    for (ptrdiff_t k = -1; point->short_step && k < (ptrdiff_t)length; k++) {
        for (size_t lane = 0; lane < 4; lane++) {
            point->rows->z[k + 1][lane] = point->z[lane % 2][k];
            point->rows->c[k + 1][lane] = point->c[lane % 2][k];
        }
    }
    /* GMP's last digits differ from the other methods'. So at lengths where GMP may be chosen,
     * every method squares one extra digit. */
    point->squared = length + (length >= MR_LEAST_GMP_DIGITS - 1);
    point->method = mr_short_square_choose(point->squared, point->ifma);
}

int32_t mr_fixed_point_set_bits(struct mr_fixed_point *point, int32_t bits)
{
    size_t length = MR_MIN(length_for(bits), point->most_length);
    if (length != point->length || !point->method) {
        set_length(point, length);
    }
    return (int32_t)length * MR_DIGIT_BITS - GUARD_BITS;
}

mr_pair mr_fixed_point_long_step(struct mr_fixed_point *point, struct mr_square_threads *threads)
{
    if (threads->started > 0) {
        mr_square_threads_run(threads, point->method, point->squares, point->z, point->squared);
    } else {
        for (size_t i = 0; i < MR_SQUARES; i++) {
            point->method(point->squares[i], point->z[i], point->squared);
        }
    }
    int64_t carries[MR_SQUARES];
    (point->ifma ? combine_eights : combine)(point, carries);
    int64_t *x = point->z[X];
    int64_t *y = point->z[Y];
    int64_t *sum = point->z[SUM];
    int64_t re = x[-1] * x[-1] - y[-1] * y[-1] + point->c[X][-1];
    int64_t im = sum[-1] * sum[-1] - x[-1] * x[-1] - y[-1] * y[-1] + point->c[Y][-1];
    x[-1] = carries[X] + re;
    y[-1] = carries[Y] + im;
    sum[-1] = carries[SUM] + re + im;
    for (size_t k = point->length; k <= point->squared; k++) {
        x[k] = y[k] = sum[k] = 0;
    }
    return (mr_pair){mr_leading_twice(x[-1], x[0], x[1]), mr_leading_twice(y[-1], y[0], y[1])};
}

/* Adds digits until a double is full. Sums under 2^53 are exact, so cancellation loses nothing. */
struct mr_wide mr_fixed_point_value(const struct mr_fixed_point *point)
{
    int64_t x = mr_fixed_point_digit(point, X, -1) * (MR_DIGIT_MASK + 1);
    int64_t y = mr_fixed_point_digit(point, Y, -1) * (MR_DIGIT_MASK + 1);
    struct mr_wide z = {(double)(x + mr_fixed_point_digit(point, X, 0)),
                        (double)(y + mr_fixed_point_digit(point, Y, 0)), -MR_DIGIT_BITS};
    for (ptrdiff_t k = 1; k < (ptrdiff_t)point->length && mr_top(z.x, z.y) < MR_TOP(80); k++) {
        z.x = z.x * (MR_DIGIT_MASK + 1) + (double)mr_fixed_point_digit(point, X, k);
        z.y = z.y * (MR_DIGIT_MASK + 1) + (double)mr_fixed_point_digit(point, Y, k);
        z.exponent -= MR_DIGIT_BITS;
    }
    return mr_wide_normalize(z);
}

double mr_fixed_point_step_ns(const struct mr_fixed_point *point)
{
    double length = (double)point->length;
    return 15 + 3 * length + length * length * (point->ifma ? 0.07 : 0.4);
}

bool mr_fixed_point_gains_by_threads(const struct mr_fixed_point *point)
{
    return point->length >= (point->ifma ? LEAST_SHARED_IFMA_DIGITS : LEAST_SHARED_DIGITS);
}
