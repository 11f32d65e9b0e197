/* The arithmetic that builds a BLA step's polynomial (see bla_table.h), in doubles. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_BLA_POLYNOMIAL_H
#define MR_KERNELS_MANDELBROT_DEEP_BLA_POLYNOMIAL_H

#include "kernels/mandelbrot/deep/bla_table.h"

/* The lowest reach, which admits no pixel. */
#define MR_NO_REACH MR_RANK(MR_ZERO_EXPONENT)

/* The rank of ab / c from the ranks of those three, kept within the range of a reach. */
MR_INLINE int32_t mr_reach_of(int32_t a, int32_t b, int32_t c)
{
    int64_t rank = (int64_t)a + b - c;
    int32_t least = MR_NO_REACH;
    int32_t most = MR_RANK(0);
    return a <= least || rank < least ? least : (int32_t)MR_MIN(rank, most);
}

/* The step of one iteration, whose result is w. */
MR_INLINE struct mr_bla_step mr_bla_single(void)
{
    struct mr_bla_step step = {{{1, 0}}, {1, 0}, {0, 0, MR_RANK(0), MR_RANK(0)}, {0, 0}};
    return step;
}

/* The derivative of the step's result by w. */
MR_INLINE struct mr_wide mr_bla_slope(const struct mr_bla_step *step)
{
    return mr_wide_of(step->terms[0].x, step->terms[0].y, step->scales.exponent);
}

MR_INLINE struct mr_point mr_point_scale(struct mr_point z, int32_t exponent)
{
    return mr_wide_fold(mr_wide_of(z.x, z.y, exponent));
}

/* Lowers the reach of w to `reach`, unless it is lower already, and restates the terms for that. */
MR_INLINE void mr_bla_limit(struct mr_bla_step *step, int32_t reach)
{
    int32_t unit = mr_bla_unit(step->scales);
    step->scales.w_reach = MR_MIN(step->scales.w_reach, reach);
    int32_t change = mr_bla_unit(step->scales) - unit;
    for (int k = 1; k < MR_DEGREE; k++) {
        step->terms[k] = mr_point_scale(step->terms[k], k * change);
    }
}

/* product = ab, for series in s that are cut off after MR_DEGREE terms. `product` may be `a`. */
MR_INLINE void mr_series_multiply(struct mr_point *product, const struct mr_point *a,
                                  const struct mr_point *b)
{
    for (int k = MR_DEGREE - 1; k >= 0; k--) {
        struct mr_point sum = {0, 0};
        for (int i = 0; i <= k; i++) {
            sum = mr_point_fma(a[i], b[k - i], sum);
        }
        product[k] = sum;
    }
}

/* The step's result as a series in s, in units of 2^exponent. First the reach of w is lowered until
 * the result stays under the rank `bound`. */
MR_INLINE void mr_bla_result(struct mr_bla_step *step, int32_t bound, int32_t exponent,
                             struct mr_point *series)
{
    mr_bla_limit(step, mr_reach_of(bound, MR_RANK(0), mr_wide_rank(mr_bla_slope(step))));
    series[0].x = series[0].y = 0;
    for (int k = 1; k < MR_DEGREE; k++) {
        series[k] = mr_point_scale(step->terms[k - 1],
                                   step->scales.exponent + mr_bla_unit(step->scales) - exponent);
    }
}

/* ab + cd + small, rounded. `residue` gets the rounding error. */
MR_INLINE double mr_precise_dot(double a, double b, double c, double d, double small,
                                double *residue)
{
    double first = a * b;
    double second = c * d;
    double sum = first + second;
    double part = sum - first;
    small += (first - (sum - part)) + (second - part) + fma(a, b, -first) + fma(c, d, -second);
    double rounded = sum + small;
    *residue = small - (rounded - sum);
    return rounded;
}

/*
 * Multiplies the step's result by a series that is in units of 2^exponent. The first terms are
 * multiplied in twice the precision: an orbit repeats itself, so their rounding errors would add up
 * instead of cancelling.
 */
MR_INLINE void mr_bla_multiply(struct mr_bla_step *step, const struct mr_point *series,
                               struct mr_point residue, int32_t exponent)
{
    struct mr_point a = step->terms[0];
    struct mr_point b = series[0];
    struct mr_point small = {0, 0};
    small = mr_point_fma(a, residue, mr_point_fma(step->residue, b, small));
    mr_series_multiply(step->terms, step->terms, series);
    step->terms[0].x = mr_precise_dot(a.x, b.x, -a.y, b.y, small.x, &step->residue.x);
    step->terms[0].y = mr_precise_dot(a.x, b.y, a.y, b.x, small.y, &step->residue.y);
    struct mr_wide slope = mr_wide_normalize(
        mr_wide_of(step->terms[0].x, step->terms[0].y, step->scales.exponent + exponent));
    if (slope.exponent == MR_ZERO_EXPONENT || step->scales.w_reach == MR_NO_REACH) {
        *step = mr_bla_single();
        step->scales.w_reach = step->scales.c_reach = MR_NO_REACH;
        return;
    }
    int32_t change = step->scales.exponent + exponent - slope.exponent;
    for (int k = 0; k < MR_DEGREE; k++) {
        step->terms[k] = mr_point_scale(step->terms[k], change);
    }
    step->residue = mr_point_scale(step->residue, change);
    step->scales.exponent = slope.exponent;
}

/*
 * Extends the step by an iteration at the point whose double is `twice`: z <- (2Z + z)z + factor c.
 * Within its reach, the step meets that point with a z that ranks under `bound`.
 *
 * The new multiple of c is moved to the step's start, by dividing it by the slope. That is exact
 * only where the polynomial is linear, which limits the reach of c.
 */
MR_INLINE void mr_bla_iterate(struct mr_bla_step *step, struct mr_wide twice, int32_t bound,
                              struct mr_wide factor)
{
    struct mr_point series[MR_DEGREE];
    mr_bla_result(step, bound, twice.exponent, series);
    series[0].x = twice.x;
    series[0].y = twice.y;
    struct mr_point no_residue = {0, 0};
    mr_bla_multiply(step, series, no_residue, twice.exponent);

    struct mr_wide slope = mr_bla_slope(step);
    double inverse = 1 / fma(slope.x, slope.x, slope.y * slope.y);
    struct mr_wide moved = mr_wide_multiply(
        factor, mr_wide_of(slope.x * inverse, -slope.y * inverse, -slope.exponent));
    struct mr_wide shift = mr_wide_normalize(
        mr_wide_add(mr_wide_of(step->shift.x, step->shift.y, step->scales.shift_exponent), moved));
    step->shift.x = shift.x;
    step->shift.y = shift.y;
    step->scales.shift_exponent = shift.exponent;
    int32_t c_reach = mr_reach_of(step->scales.w_reach, mr_wide_rank(slope), mr_wide_rank(factor));
    step->scales.c_reach = MR_MIN(step->scales.c_reach, c_reach);
}

/* Extends the step by `next`, which starts at the point whose double is `twice`. */
MR_INLINE void mr_bla_join(struct mr_bla_step *step, struct mr_wide twice, int32_t bound,
                           const struct mr_bla_step *next)
{
    mr_bla_iterate(step, twice, bound,
                   mr_wide_of(next->shift.x, next->shift.y, next->scales.shift_exponent));
    struct mr_point s[MR_DEGREE];
    mr_bla_result(step, next->scales.w_reach, mr_bla_unit(next->scales), s);
    struct mr_point sum[MR_DEGREE] = {next->terms[MR_DEGREE - 1]};
    for (int k = MR_DEGREE - 2; k >= 0; k--) {
        mr_series_multiply(sum, sum, s);
        sum[0] = next->terms[k];
    }
    mr_bla_multiply(step, sum, next->residue, next->scales.exponent);
    step->scales.c_reach = MR_MIN(step->scales.c_reach, next->scales.c_reach);
}

/* Lowers the reach of w until no term is larger than the first. A term can grow that large as a
 * sum of small parts from many iterations. */
MR_INLINE void mr_bla_balance(struct mr_bla_step *step)
{
    int32_t first = mr_rank(step->terms[0].x, step->terms[0].y, 0);
    int32_t reach = step->scales.w_reach;
    for (int k = 1; k < MR_DEGREE; k++) {
        int32_t excess = (mr_rank(step->terms[k].x, step->terms[k].y, 0) - first) / k;
        reach = MR_MIN(reach, MR_RANK(mr_bla_unit(step->scales)) - excess);
    }
    mr_bla_limit(step, MR_MAX(reach, MR_NO_REACH));
}

/* The offsets for which a step is accurate to 2^-bits. `twice` is 2Z at the step's start. */
MR_INLINE struct mr_radius mr_bla_radius(const struct mr_bla_step *step, struct mr_wide twice,
                                         int32_t bits)
{
    struct mr_radius radius = {MR_NO_RANK, MR_NO_RANK};
    int32_t w = step->scales.w_reach - bits * MR_OCTAVE / MR_DEGREE;
    if (w > MR_NO_REACH) {
        /* Each of 2Zz, z^2 and shift c must stay under w. */
        int32_t linear = mr_reach_of(w, MR_RANK(0), mr_wide_rank(twice));
        int32_t square = (w + MR_RANK(0)) / 2;
        int32_t shifted = mr_reach_of(
            w, MR_RANK(0), mr_rank(step->shift.x, step->shift.y, step->scales.shift_exponent));
        radius.z = MR_MIN(linear, square);
        radius.c = MR_MIN(shifted, step->scales.c_reach - (bits + MR_C_MARGIN_BITS) * MR_OCTAVE);
    }
    return radius;
}

#endif
