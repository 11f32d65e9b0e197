/*
 * With t = position * ln 2 and t0 the t of `first`, span = start span * cosh(t0) / cosh(t), and the
 * centre is sinh(t - t0) / (RISE * cosh(t0)) spans from the start; and likewise from the target.
 * MPFR has the range for these, and rounds alike on all machines that share out a film.
 */
#include "render/place/flight.h"

#include <math.h>

#include "render/place/motion.h"

#define BITS 128

/* The widest span of a long flight is about RISE / 2 times the distance. */
#define RISE 2.5

/* Centres nearer than this, in spans of the deeper view, are taken to be this far apart. */
#define LEAST_DISTANCE 0x1p-20

#define LONGEST_LEG 32.0 /* in doublings: any more would go by too fast to be seen */

/* A leg (the zoom out, or in) takes the time of up to LINGER extra doublings. Half of that extra
 * time is spent within LINGER_DOUBLINGS of the widest view. */
#define LINGER 12.0
#define LINGER_DOUBLINGS 2.0

/* -asinh((target span^2 - start span^2 + sign * reach^2) / (2 * span * reach)), in doublings */
static double end_position(const struct mr_flight *flight, const mpfr_t reach, const mpfr_t span,
                           int sign)
{
    MPFR_DECL_INIT(value, BITS);
    MPFR_DECL_INIT(part, BITS);
    mpfr_fmms(value, flight->target->span, flight->target->span, flight->start->span,
              flight->start->span, MPFR_RNDN);
    mpfr_mul_si(part, reach, sign, MPFR_RNDN);
    mpfr_fma(value, part, reach, value, MPFR_RNDN);
    mpfr_mul(part, span, reach, MPFR_RNDN);
    mpfr_div(value, value, part, MPFR_RNDN);
    mpfr_div_si(value, value, -2, MPFR_RNDN);
    mpfr_asinh(value, value, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN) / M_LN2;
}

struct mr_flight mr_flight_between(const struct mr_view *start, const struct mr_view *target)
{
    struct mr_flight flight = {.start = start, .target = target};
    MPFR_DECL_INIT(re, BITS);
    MPFR_DECL_INIT(im, BITS);
    MPFR_DECL_INIT(reach, BITS);
    MPFR_DECL_INIT(least, BITS);
    mpfr_sub(re, target->re, start->re, MPFR_RNDN);
    mpfr_sub(im, target->im, start->im, MPFR_RNDN);
    mpfr_hypot(reach, re, im, MPFR_RNDN);
    mpfr_min(least, start->span, target->span, MPFR_RNDN);
    mpfr_mul_d(least, least, LEAST_DISTANCE, MPFR_RNDN);
    mpfr_max(reach, reach, least, MPFR_RNDN);
    mpfr_div(re, re, reach, MPFR_RNDN);
    mpfr_div(im, im, reach, MPFR_RNDN);
    flight.re = mpfr_get_d(re, MPFR_RNDN);
    flight.im = mpfr_get_d(im, MPFR_RNDN);
    mpfr_mul_d(reach, reach, RISE, MPFR_RNDN);
    flight.first = end_position(&flight, reach, start->span, 1);
    flight.last = end_position(&flight, reach, target->span, -1);
    return flight;
}

double mr_flight_position(const struct mr_flight *flight, double share)
{
    return share >= 1 ? flight->last : flight->first + share * (flight->last - flight->first);
}

/* The doublings of the zoom out and the zoom in, and how many of each a short flight keeps. */
struct legs {
    double out, in, kept_out, kept_in;
};

static struct legs legs_of(const struct mr_flight *flight)
{
    double out = fmax(fmin(flight->last, 0) - flight->first, 0);
    double in = fmax(flight->last - fmax(flight->first, 0), 0);
    return (struct legs){out, in, fmin(out, LONGEST_LEG), fmin(in, LONGEST_LEG)};
}

/* The time to go this far from the widest view, as in mr_flight_short_length; and its inverse. */
static double time_for(double doublings)
{
    return doublings + LINGER * doublings / (doublings + LINGER_DOUBLINGS);
}

static double doublings_in(double time)
{
    double half = (LINGER_DOUBLINGS + LINGER - time) / 2;
    return sqrt(half * half + time * LINGER_DOUBLINGS) - half;
}

double mr_flight_short_length(const struct mr_flight *flight)
{
    struct legs legs = legs_of(flight);
    return time_for(legs.kept_out) + time_for(legs.kept_in);
}

double mr_flight_short_position(const struct mr_flight *flight, double share)
{
    if (share <= 0 || share >= 1) {
        return share <= 0 ? flight->first : flight->last;
    }
    struct legs legs = legs_of(flight);
    double time = share * mr_flight_short_length(flight) - time_for(legs.kept_out);
    double doublings = doublings_in(fabs(time));
    double kept = time < 0 ? legs.kept_out : legs.kept_in;
    doublings += doublings > kept / 2 ? (time < 0 ? legs.out : legs.in) - kept : 0;
    return flight->first + legs.out + copysign(doublings, time);
}

const struct mr_view *mr_flight_anchor(const struct mr_flight *flight, double position)
{
    bool is_out = position <= flight->first || (position < 0 && position < flight->last);
    return is_out ? flight->start : flight->target;
}

static void set_hyperbolic(mpfr_t value, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                           double position)
{
    mpfr_set_d(value, position * M_LN2, MPFR_RNDN);
    function(value, value, MPFR_RNDN);
}

void mr_flight_view(const struct mr_flight *flight, double position, struct mr_view *view)
{
    if (position >= flight->last || position <= flight->first) {
        mr_view_copy(view, position >= flight->last ? flight->target : flight->start);
        return;
    }
    const struct mr_view *anchor = mr_flight_anchor(flight, position);
    double anchor_position = anchor == flight->start ? flight->first : flight->last;
    MPFR_DECL_INIT(at_anchor, BITS);
    MPFR_DECL_INIT(here, BITS);
    set_hyperbolic(at_anchor, mpfr_cosh, anchor_position);
    set_hyperbolic(here, mpfr_cosh, position);
    mpfr_div(here, at_anchor, here, MPFR_RNDN);
    mr_view_copy(view, anchor);
    mpfr_mul(view->span, anchor->span, here, MPFR_RNDN);

    /* With no rotation and a size of 1x1, mr_view_pan moves by spans along Re and Im. */
    set_hyperbolic(here, mpfr_sinh, position - anchor_position);
    mpfr_div(here, here, at_anchor, MPFR_RNDN);
    double spans = mpfr_get_d(here, MPFR_RNDN) / RISE;
    view->angle_degrees = 0;
    view->mirror = false;
    mr_view_pan(view, (struct mr_size){1, 1}, spans * flight->re, -spans * flight->im);
    view->mirror = anchor->mirror;

    double share = (position - flight->first) / (flight->last - flight->first);
    double turn = remainder(flight->target->angle_degrees - flight->start->angle_degrees, 360);
    view->angle_degrees = flight->start->angle_degrees + share * turn;
}

/* The way covered by time `share`: the integral of a pace that rises as a smoothstep. */
static double gathered(double share, double ramp)
{
    double x = share / ramp;
    return share < ramp ? ramp * x * x * x * (1 - x / 2) : share - ramp / 2;
}

double mr_flight_ease(double share, double ramp)
{
    return ramp <= 0     ? share
           : share < 0.5 ? gathered(share, ramp) / (1 - ramp)
                         : 1 - gathered(1 - share, ramp) / (1 - ramp);
}
