/* One point iterated by z <- z^2 + c in MPFR, and conversion to doubles with a wide exponent. */
#ifndef MR_RENDER_DEEP_MPFR_POINT_H
#define MR_RENDER_DEEP_MPFR_POINT_H

#include "kernels/mandelbrot/deep/wide_complex.h"
#include "render/place/view.h"

struct mr_mpfr_point {
    mpfr_t re, im; /* c */
    mpfr_t x, y;
    mpfr_t sum, difference; /* scratch */
};

void mr_mpfr_point_init(struct mr_mpfr_point *point);
void mr_mpfr_point_destroy(struct mr_mpfr_point *point);

/* Sets z to 0, and rounds c to this precision. `re` and `im` may be the point's own. */
void mr_mpfr_point_restart(struct mr_mpfr_point *point, const mpfr_t re, const mpfr_t im,
                           mpfr_prec_t bits);
void mr_mpfr_point_update(struct mr_mpfr_point *point);

/* How many updates take about a millisecond, or less. */
uint32_t mr_mpfr_point_stride(const struct mr_mpfr_point *point);

/* Returns x + iy, normalized as struct mr_wide describes. */
struct mr_wide mr_wide_from_mpfr(const mpfr_t x, const mpfr_t y);

/* log2 |z| of a normalized number; very low for 0. */
double mr_wide_log2(struct mr_wide z);

#endif
