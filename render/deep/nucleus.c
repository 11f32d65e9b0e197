#include "render/deep/nucleus.h"

#include <float.h>

#include "render/deep/mpfr_point.h"
#include "render/place/motion.h"

/* A nucleus within span / 2^NEAR_BITS of the centre is "under the pointer". One that seems to be
 * beyond span / 2^FAR_BITS is not tried. */
#define NEAR_BITS 5
#define FAR_BITS 1

#define MOST_STARTS 24
#define MOST_CANDIDATES 24
#define MOST_NEWTON_STEPS 48
#define GUARD_BITS 128

/* Within 2^-this of a minibrot's size from its nucleus, a reference orbit ends after one period. */
#define SETTLED_BITS 88

/* The new view's span is this many times the minibrot's size, and its limit this many periods. */
#define SPANS_IN_SIZE 4.0
#define PERIODS_IN_LIMIT 300.0

struct search {
    const struct mr_view *view;
    const struct mr_monitor *monitor;
    struct mr_mpfr_point point;
    mpfr_t slope_x, slope_y, scratch; /* dz/dc */
    double span_log2, size_log2;
    bool cancelled;
};

/* Derivatives of z by c and by the orbit's first point: first order (c, z) and second (cc, cz). */
struct slopes {
    struct mr_wide c, z, cc, cz;
};

static const struct mr_wide zero = {0, 0, MR_ZERO_EXPONENT};
static const struct mr_wide one = {1, 0, 0};

static bool proceeds(struct search *search, uint32_t n, uint32_t of)
{
    struct mr_error cancelled;
    search->cancelled |= n % mr_mpfr_point_stride(&search->point) == 0 &&
                         !mr_monitor_check(search->monitor, (double)n / of, &cancelled);
    return !search->cancelled;
}

static struct mr_wide twice(struct mr_wide z)
{
    return mr_wide_of(z.x, z.y, z.exponent + 1);
}

static struct mr_wide divide(struct mr_wide a, struct mr_wide b)
{
    double norm = fmax(b.x * b.x + b.y * b.y, 1);
    return mr_wide_fma(a, mr_wide_of(b.x / norm, -b.y / norm, -b.exponent), zero);
}

static struct mr_wide current(const struct search *search)
{
    return mr_wide_from_mpfr(search->point.x, search->point.y);
}

/*
 * |z / (dz/dc)| is about how far away a nucleus of period n is. Lists the periods whose nucleus
 * is nearer than any before: first those under the pointer, and then the others, nearest first.
 */
static size_t find_periods(struct search *search, uint32_t *periods)
{
    uint32_t others[MOST_CANDIDATES];
    size_t count = 0;
    size_t other_count = 0;
    double nearest = search->span_log2 - FAR_BITS;
    struct mr_wide slope = zero;
    struct mr_wide z = zero;
    uint32_t limit = search->view->iterations;
    for (uint32_t n = 0;
         n < limit && count < MOST_CANDIDATES / 2 && z.exponent < 2 &&
         nearest > search->span_log2 - GUARD_BITS / 2.0 && proceeds(search, n, limit);
         n++) {
        slope = mr_wide_fma(twice(z), slope, one);
        mr_mpfr_point_update(&search->point);
        z = current(search);
        double distance = mr_wide_log2(z) - mr_wide_log2(slope);
        if (distance < nearest - 0.1) {
            nearest = distance;
            if (distance < search->span_log2 - NEAR_BITS) {
                periods[count++] = n + 1;
            } else {
                others[other_count++ % MOST_CANDIDATES] = n + 1;
            }
        }
    }
    for (size_t i = 0; i < MR_MIN(other_count, (size_t)MOST_CANDIDATES / 2); i++) {
        periods[count++] = others[(other_count - 1 - i) % MOST_CANDIDATES];
    }
    return count;
}

static void update_slope(struct search *search)
{
    struct mr_mpfr_point *point = &search->point;
    mpfr_fmms(search->scratch, point->x, search->slope_x, point->y, search->slope_y, MPFR_RNDN);
    mpfr_fmma(search->slope_y, point->x, search->slope_y, point->y, search->slope_x, MPFR_RNDN);
    mpfr_mul_2ui(search->slope_y, search->slope_y, 1, MPFR_RNDN);
    mpfr_mul_2ui(search->scratch, search->scratch, 1, MPFR_RNDN);
    mpfr_add_ui(search->slope_x, search->scratch, 1, MPFR_RNDN);
}

/* Iterates one period from z = 0, with the derivatives. False if z escapes, or if cancelled. */
static bool go_round(struct search *search, uint32_t period, mpfr_prec_t bits,
                     struct slopes *slopes)
{
    struct mr_mpfr_point *point = &search->point;
    mr_mpfr_point_restart(point, point->re, point->im, bits);
    mpfr_ptr numbers[] = {search->slope_x, search->slope_y, search->scratch};
    for (size_t i = 0; i < MR_COUNT(numbers); i++) {
        mpfr_set_prec(numbers[i], bits);
        mpfr_set_ui(numbers[i], i == 0, MPFR_RNDN);
    }
    mr_mpfr_point_update(point);
    struct slopes s = {one, one, zero, zero};
    for (uint32_t n = 1; n < period; n++) {
        struct mr_wide z = current(search);
        if (z.exponent > 64 || !proceeds(search, n, period)) {
            return false;
        }
        s = (struct slopes){mr_wide_fma(twice(z), s.c, one), mr_wide_fma(twice(z), s.z, zero),
                            twice(mr_wide_fma(z, s.cc, mr_wide_multiply(s.c, s.c))),
                            twice(mr_wide_fma(z, s.cz, mr_wide_multiply(s.c, s.z)))};
        update_slope(search);
        mr_mpfr_point_update(point);
    }
    *slopes = s;
    return true;
}

/* c <- c - z / (dz/dc) */
static void take_newton_step(struct search *search)
{
    struct mr_mpfr_point *point = &search->point;
    mpfr_fmma(search->scratch, search->slope_x, search->slope_x, search->slope_y, search->slope_y,
              MPFR_RNDN);
    mpfr_fmma(point->sum, point->x, search->slope_x, point->y, search->slope_y, MPFR_RNDN);
    mpfr_fmms(point->difference, point->y, search->slope_x, point->x, search->slope_y, MPFR_RNDN);
    mpfr_div(point->sum, point->sum, search->scratch, MPFR_RNDN);
    mpfr_div(point->difference, point->difference, search->scratch, MPFR_RNDN);
    mpfr_sub(point->re, point->re, point->sum, MPFR_RNDN);
    mpfr_sub(point->im, point->im, point->difference, MPFR_RNDN);
}

/* The shape estimate below is near 0 for a cardioid, and near 1 for a bulb. */
static bool is_cardioid(const struct slopes *s)
{
    struct mr_wide bend = mr_wide_add(divide(s->cc, twice(s->c)), divide(s->cz, s->z));
    return -mr_wide_fold(divide(bend, mr_wide_fma(s->c, s->z, zero))).x < 0.5;
}

static mpfr_prec_t bits_for(double size_log2)
{
    return (mpfr_prec_t)fmax(-size_log2, 0) + GUARD_BITS;
}

static bool is_in_reach(struct search *search)
{
    struct mr_mpfr_point *point = &search->point;
    mpfr_sub(point->sum, point->re, search->view->re, MPFR_RNDN);
    mpfr_sub(point->difference, point->im, search->view->im, MPFR_RNDN);
    return mr_wide_log2(mr_wide_from_mpfr(point->sum, point->difference)) < search->span_log2;
}

/* Runs Newton's method. True if it finds a minibrot of this exact period, smaller than the view. */
static bool converge(struct search *search, uint32_t period)
{
    mpfr_prec_t bits = bits_for(search->span_log2);
    mr_mpfr_point_restart(&search->point, search->view->re, search->view->im, bits);
    struct slopes slopes;
    for (int step = 0; step < MOST_NEWTON_STEPS && go_round(search, period, bits, &slopes);
         step++) {
        double step_log2 = mr_wide_log2(current(search)) - mr_wide_log2(slopes.c);
        search->size_log2 = -mr_wide_log2(slopes.c) - mr_wide_log2(slopes.z);
        if (slopes.z.exponent < -8 || slopes.c.x * slopes.c.x + slopes.c.y * slopes.c.y == 0) {
            return false; /* the true period is a divisor of `period` */
        }
        take_newton_step(search);
        if (!is_in_reach(search)) {
            return false;
        }
        mpfr_prec_t needed = bits_for(search->size_log2);
        if (step_log2 < search->size_log2 - SETTLED_BITS && bits + 8 >= needed) {
            return is_cardioid(&slopes) && search->size_log2 < search->span_log2 - 3;
        }
        bits = MR_MAX(bits, MR_MIN(needed, bits_for(4 * step_log2 - 3 * search->span_log2)));
    }
    return false;
}

static bool frame(struct search *search, struct mr_view *view, uint32_t period,
                  struct mr_error *error)
{
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    mpfr_set_d(span, search->size_log2 + log2(SPANS_IN_SIZE), MPFR_RNDN);
    mpfr_exp2(span, span, MPFR_RNDN);
    int decimals = (int)((SETTLED_BITS - search->size_log2) * 0.30103) + 1;
    char *re = NULL;
    char *im = NULL;
    char *span_text = NULL;
    mpfr_asprintf(&re, "%.*Rf", decimals, search->point.re);
    mpfr_asprintf(&im, "%.*Rf", decimals, search->point.im);
    mpfr_asprintf(&span_text, "%.3Rg", span);
    bool ok = mr_view_set_span(view, span_text, error) ||
              MR_FAIL(error, "the minibrot there is smaller than the least span, " MR_MIN_SPAN);
    ok = ok && mr_view_set_center(view, re, im, error);
    mpfr_free_str(re);
    mpfr_free_str(im);
    mpfr_free_str(span_text);
    view->iterations = ok ? (uint32_t)fmin(fmax(PERIODS_IN_LIMIT * period, 1000), MR_MAX_ITERATIONS)
                          : view->iterations;
    return ok;
}

static bool search_from_centre(struct search *search, uint32_t *period)
{
    const struct mr_view *view = search->view;
    mr_mpfr_point_restart(&search->point, view->re, view->im, bits_for(search->span_log2));
    uint32_t periods[MOST_CANDIDATES];
    size_t count = find_periods(search, periods);
    for (size_t i = 0; i < count && !search->cancelled; i++) {
        *period = periods[i];
        if (converge(search, *period)) {
            return true;
        }
    }
    return false;
}

bool mr_nucleus_find(struct mr_view *view, uint32_t *period, const struct mr_monitor *monitor,
                     struct mr_error *error)
{
    struct mr_view start;
    mr_view_init(&start);
    long exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, view->span, MPFR_RNDN);
    struct search search = {
        .view = &start, .monitor = monitor, .span_log2 = log2(mantissa) + (double)exponent};
    mr_mpfr_point_init(&search.point);
    mpfr_inits2(64, search.slope_x, search.slope_y, search.scratch, (mpfr_ptr)NULL);

    /* Inside the set, or well away from it, the centre's orbit is no guide: spiral outwards. */
    bool found = false;
    for (int turn = 0; turn < MOST_STARTS && !found && !search.cancelled; turn++) {
        double spans = 0.4 * turn / MOST_STARTS;
        mr_view_copy(&start, view);
        mr_view_pan(&start, (struct mr_size){1, 1}, spans * cos(2.4 * turn),
                    spans * sin(2.4 * turn));
        found = search_from_centre(&search, period);
    }
    bool ok = found ? frame(&search, view, *period, error)
                    : MR_FAIL(error, "%s",
                              search.cancelled ? "cancelled"
                                               : "there is no minibrot near there; point at the "
                                                 "middle of a pattern, or at a filament");
    mpfr_clears(search.slope_x, search.slope_y, search.scratch, (mpfr_ptr)NULL);
    mr_mpfr_point_destroy(&search.point);
    mr_view_destroy(&start);
    return ok;
}
