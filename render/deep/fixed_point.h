/*
 * One point iterated by z <- z^2 + c in fixed point, with a precision that may change at every
 * step. A step squares x, y and x + y (short_square.h), which is less work than two products;
 * but numbers of a few digits go to short_step.h. Threads never change the result. Fewer than one
 * step in 2^36 depends on the type of processor.
 */
#ifndef MR_RENDER_DEEP_FIXED_POINT_H
#define MR_RENDER_DEEP_FIXED_POINT_H

#include "kernels/mandelbrot/deep/wide_complex.h"
#include "render/deep/short_step.h"
#include "render/deep/square_threads.h"
#include "render/place/view.h"

/*
 * Each array has three numbers: x, y and x + y. A number is a signed whole part, at index -1, plus
 * a fraction that is never negative. A zeroed struct may be destroyed.
 */
struct mr_fixed_point {
    int64_t *z[MR_SQUARES], *c[MR_SQUARES], *squares[MR_SQUARES];
    size_t length, most_length; /* of z's fractions, in digits; zeros follow */
    size_t squared;             /* how many digits `method` squares */
    mr_short_square *method;
    mr_short_step *short_step; /* NULL unless z is short; z is then in `rows`, and `z` is stale */
    struct mr_short_point *rows;
    bool ifma; /* use AVX-512 IFMA; may be cleared before the precision is first set */
    void *memory;
};

/* Sets z to c = re + i im, whose parts must be under 8. No step keeps more than `most_bits`. */
bool mr_fixed_point_init(struct mr_fixed_point *point, const mpfr_t re, const mpfr_t im,
                         int32_t most_bits, struct mr_error *error);
void mr_fixed_point_destroy(struct mr_fixed_point *point);

/* Sets the precision of the next steps to at least `bits`, which must be over 52. Returns the
 * precision that they get, in whole digits: it is less than MR_DIGIT_BITS more. */
int32_t mr_fixed_point_set_bits(struct mr_fixed_point *point, int32_t bits);

/* For mr_fixed_point_update only. */
mr_pair mr_fixed_point_long_step(struct mr_fixed_point *point, struct mr_square_threads *threads);

/*
 * One step. The parts of z must be under 8. The result's parts are within 2^-bits of z^2 + c, for a
 * z that may itself be off by as much as the previous step's error. Returns 2z, without the digits
 * after its second: unless |z| is under 2^-24, that is just twice mr_fixed_point_value.
 */
static inline mr_pair mr_fixed_point_update(struct mr_fixed_point *point,
                                            struct mr_square_threads *threads)
{
    return point->short_step ? point->short_step(point->rows)
                             : mr_fixed_point_long_step(point, threads);
}

/* Digit k of x, for part 0, or of y. */
static inline int64_t mr_fixed_point_digit(const struct mr_fixed_point *point, size_t part,
                                           ptrdiff_t k)
{
    return point->short_step ? point->rows->z[k + 1][part] : point->z[part][k];
}

/* Returns z, normalized as struct mr_wide describes. */
struct mr_wide mr_fixed_point_value(const struct mr_fixed_point *point);

/* About how long a step takes on one thread, at the present precision. */
double mr_fixed_point_step_ns(const struct mr_fixed_point *point);
bool mr_fixed_point_gains_by_threads(const struct mr_fixed_point *point);

#endif
