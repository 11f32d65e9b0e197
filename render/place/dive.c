#include "render/place/dive.h"

#include <float.h>
#include <math.h>

#include "render/place/motion.h"

/* The target is in the middle after this many doublings, or at the end if that comes first. */
#define CENTRING_DOUBLINGS 6.0

double mr_dive_doublings(const struct mr_view *start, const struct mr_view *target)
{
    MPFR_DECL_INIT(ratio, DBL_MANT_DIG);
    mpfr_div(ratio, start->span, target->span, MPFR_RNDN);
    mpfr_log2(ratio, ratio, MPFR_RNDN);
    return fabs(mpfr_get_d(ratio, MPFR_RNDN));
}

bool mr_dive_reaches(const struct mr_view *start, const struct mr_view *target)
{
    return mpfr_less_p(target->span, start->span) &&
           fabs(mr_view_spans_between(start->re, target->re, start->span)) <= 1 &&
           fabs(mr_view_spans_between(start->im, target->im, start->span)) <= 1;
}

/* MPFR rounds correctly and libm need not, so machines that share out a film get the same span. */
static void set_span(struct mr_view *view, const struct mr_view *start,
                     const struct mr_view *target, double share)
{
    MPFR_DECL_INIT(factor, DBL_MANT_DIG);
    MPFR_DECL_INIT(power, DBL_MANT_DIG);
    mpfr_set_d(power, share, MPFR_RNDN);
    mpfr_div(factor, target->span, start->span, MPFR_RNDN);
    mpfr_pow(factor, factor, power, MPFR_RNDN);
    mpfr_mul(view->span, start->span, factor, MPFR_RNDN);
}

void mr_dive_view(struct mr_view *view, const struct mr_view *start, const struct mr_view *target,
                  double share)
{
    mr_view_copy(view, target);
    if (share >= 1) {
        return;
    }
    set_span(view, start, target, share);
    double drift = share * fmax(mr_dive_doublings(start, target) / CENTRING_DOUBLINGS, 1);
    if (share <= 0) {
        mr_view_copy_center(view, start);
    } else if (drift < 1) {
        /* With no rotation and a size of 1x1, mr_view_pan moves by spans along Re and Im. */
        double left = (1 - drift) * (1 - drift);
        view->angle_degrees = 0;
        view->mirror = false;
        mr_view_pan(view, (struct mr_size){1, 1},
                    left * mr_view_spans_between(start->re, target->re, start->span),
                    -left * mr_view_spans_between(start->im, target->im, start->span));
        view->mirror = target->mirror;
    }
    view->angle_degrees =
        start->angle_degrees + share * remainder(target->angle_degrees - start->angle_degrees, 360);
}
