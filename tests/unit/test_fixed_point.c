/* The orbit's arithmetic against GMP's integers and MPFR. */
#include "render/deep/fixed_point.h"
#include "tests/support/support.h"

enum { ROOM = MR_MOST_DIGITS + 3 * MR_DIGIT_MARGIN };

static int64_t random_digit(void)
{
    return (int64_t)test_between(0, (1 << 26) - 1) << 26 | test_between(0, (1 << 26) - 1);
}

static void add_up(mpz_t sum, const int64_t *digits, size_t count)
{
    mpz_set_ui(sum, 0);
    for (size_t i = 0; i < count; i++) {
        mpz_mul_2exp(sum, sum, MR_DIGIT_BITS);
        (digits[i] < 0 ? mpz_sub_ui : mpz_add_ui)(sum, sum, (unsigned long)labs(digits[i]));
    }
}

static void check_squares(size_t length, bool all_ones)
{
    static int64_t fraction_room[ROOM];
    static int64_t square_room[ROOM];
    int64_t *fraction = fraction_room + MR_DIGIT_MARGIN;
    int64_t *square = square_room + MR_DIGIT_MARGIN;
    for (size_t i = 0; i <= length + 2 * (size_t)MR_DIGIT_MARGIN; i++) {
        fraction_room[i] = all_ones ? MR_DIGIT_MASK : random_digit();
    }
    mpz_t whole;
    mpz_t missing;
    mpz_t earlier;
    mpz_inits(whole, missing, earlier, NULL);
    add_up(whole, fraction, length + 1);
    mpz_mul(whole, whole, whole);
    mpz_fdiv_q_2exp(whole, whole, (length + 1) * MR_DIGIT_BITS);
    mr_short_square *methods[] = {mr_short_square_gmp,
                                  length < 1000 ? mr_short_square_scalar : NULL,
                                  mr_short_square_has_ifma() ? mr_short_square_ifma : NULL};
    for (size_t i = 0; i < MR_COUNT(methods); i++) {
        if (methods[i]) {
            methods[i](square, fraction, length);
            add_up(missing, square, length + 1);
            mpz_sub(missing, whole, missing);
            CHECK(mpz_sgn(missing) >= 0 && ldexp(mpz_get_d(missing), -MR_DIGIT_BITS) <
                                               (i == 0 ? 0x1p-52 : (double)length + 2),
                  "method %zu, %zu digits", i, length);
            CHECK(i < 2 || !methods[1] || mpz_cmp(missing, earlier) == 0, "%zu digits", length);
            mpz_set(earlier, missing);
        }
    }
    mpz_clears(whole, missing, earlier, NULL);
}

TEST(every_method_squares_every_length)
{
    static const size_t long_ones[] = {255, 256, 257, 999, 4097, MR_MOST_DIGITS - 1};
    for (size_t i = 1; i < 100 + MR_COUNT(long_ones); i++) {
        check_squares(i < 100 ? i : long_ones[i - 100], false);
        check_squares(i < 100 ? i : long_ones[i - 100], true);
    }
}

/* Exactly, into a number that is precise enough. */
static void read_part(mpfr_t value, const struct mr_fixed_point *point, size_t part)
{
    static int64_t digits[ROOM];
    for (size_t k = 0; k <= point->length; k++) {
        digits[k] = mr_fixed_point_digit(point, part, (ptrdiff_t)k - 1);
    }
    mpz_t sum;
    mpz_init(sum);
    add_up(sum, digits, point->length + 1);
    mpfr_set_z_2exp(value, sum, -MR_DIGIT_BITS * (long)point->length, MPFR_RNDN);
    mpz_clear(sum);
}

static bool is_within(mpfr_t wanted, const mpfr_t got, long exponent)
{
    mpfr_sub(wanted, wanted, got, MPFR_RNDN);
    return mpfr_zero_p(wanted) || mpfr_get_exp(wanted) <= exponent;
}

/* The twin has neither threads nor AVX-512. The precision wanders within the top `range` bits. */
static void check_steps(const char *re_text, const char *im_text, int32_t most_bits, int32_t range)
{
    mpfr_t re;
    mpfr_t im;
    mpfr_t z[2];
    mpfr_t wanted[2];
    mpfr_inits2(most_bits + 200, re, im, z[0], z[1], wanted[0], wanted[1], (mpfr_ptr)NULL);
    mpfr_set_str(re, re_text, 10, MPFR_RNDN);
    mpfr_set_str(im, im_text, 10, MPFR_RNDN);
    struct mr_fixed_point point;
    struct mr_fixed_point twin;
    struct mr_square_threads threads = {0};
    OK(mr_fixed_point_init(&point, re, im, most_bits, &error) &&
       mr_fixed_point_init(&twin, re, im, most_bits, &error));
    twin.ifma = false;
    mr_square_threads_start(&threads);
    mpfr_set(z[0], re, MPFR_RNDN);
    mpfr_set(z[1], im, MPFR_RNDN);
    bool right = true;
    for (int32_t n = 0, bits = most_bits; right && n < 40; n++) {
        int32_t earlier_bits = bits;
        bits = n % 3 ? bits : most_bits - (int32_t)test_between(0, (uint32_t)range);
        int32_t kept = mr_fixed_point_set_bits(&point, bits);
        right = kept >= bits && kept < bits + MR_DIGIT_BITS &&
                kept == mr_fixed_point_set_bits(&twin, bits);
        bits = MR_MIN(kept, most_bits);
        mr_pair twice = mr_fixed_point_update(&point, &threads);
        mr_pair twin_twice = mr_fixed_point_update(&twin, &(struct mr_square_threads){0});
        mpfr_fmms(wanted[0], z[0], z[0], z[1], z[1], MPFR_RNDN);
        mpfr_add(wanted[0], wanted[0], re, MPFR_RNDN);
        mpfr_mul_2ui(z[0], z[0], 1, MPFR_RNDN);
        mpfr_fma(wanted[1], z[0], z[1], im, MPFR_RNDN);
        struct mr_wide value = mr_fixed_point_value(&point);
        for (size_t part = 0; part < 2; part++) {
            read_part(z[part], &point, part);
            right &= is_within(wanted[part], z[part], -MR_MIN(bits, earlier_bits));
            read_part(wanted[part], &twin, part);
            right &= mpfr_equal_p(wanted[part], z[part]) && twice[part] == twin_twice[part];
            right &= value.exponent < -24 ||
                     twice[part] == ldexp(part ? value.y : value.x, value.exponent + 1);
            mpfr_set_d(wanted[part], part ? value.y : value.x, MPFR_RNDN);
            mpfr_mul_2si(wanted[part], wanted[part], value.exponent, MPFR_RNDN);
            right &= is_within(wanted[part], z[part], value.exponent - 51);
        }
    }
    mr_square_threads_stop(&threads);
    mr_fixed_point_destroy(&point);
    mr_fixed_point_destroy(&twin);
    mpfr_clears(re, im, z[0], z[1], wanted[0], wanted[1], (mpfr_ptr)NULL);
    CHECK(right, "%s, %s in %d bits", re_text, im_text, most_bits);
}

/* All stay bounded. Some pass very near 0 from below, where a fraction's digits are all ones. */
TEST(a_step_is_as_precise_as_asked_and_the_same_everywhere)
{
    static const char *const centres[][2] = {
        {"-0.7436438", "0.1318259"},
        {"0.28", "-0.009"},
        {"-1.99999", "-1e-60"},
        {"-1e-45", "-3e-47"},
        {"-1.9", "0"},
        {"-0.99999999999999999999999999999999999999999", "1e-200"}};
    static const int32_t precisions[][2] = {{90, 10},
                                            {400, 320},
                                            {1200, 1000},
                                            {MR_LEAST_GMP_DIGITS * MR_DIGIT_BITS + 150, 400},
                                            {40000, 39000}};
    for (size_t i = 0; i < MR_COUNT(centres); i++) {
        for (size_t k = 0; k < MR_COUNT(precisions); k++) {
            check_steps(centres[i][0], centres[i][1], precisions[k][0], precisions[k][1]);
        }
        for (int32_t digits = 3; digits < MR_MOST_SHORT_DIGITS + 12; digits++) {
            check_steps(centres[i][0], centres[i][1], digits * MR_DIGIT_BITS - 10, 80);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_squares_every_length),
        cmocka_unit_test(a_step_is_as_precise_as_asked_and_the_same_everywhere),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
