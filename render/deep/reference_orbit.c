#include "render/deep/reference_orbit.h"

#include <stdlib.h>

#include "render/deep/mpfr_point.h"
#include "render/support/memory_limit.h"

/* A derivative under 2^this shows that a cycle attracts the orbit: outside the set it stays above
 * about 1/n^2 after n steps, and n is under 2^32. */
#define ATTRACTED_EXPONENT (-72)

/* An orbit ends once a part of 2Z reaches 2^this. With |Z| at 4 or more the orbit runs away, and
 * pixels need no precise reference. */
#define ESCAPED_EXPONENT 3

/* A period ends only where 2Z is under 2^this; elsewhere a pixel would restart out of step. */
#define PERIOD_EXPONENT (-20)

/* The least precision of a step, which keeps every point more precise than a double. */
#define LEAST_BITS 80

/* The bits before the binary point, in a c that does not escape at once. */
#define WHOLE_BITS 2

#define NS_BETWEEN_CHECKS 1e6

/* The orbit, its table and the device's copy take under this many times the orbit's bytes. */
#define TOTAL_TO_POINTS 4

void mr_reference_orbit_init(struct mr_reference_orbit *orbit)
{
    *orbit = (struct mr_reference_orbit){.most_bytes = mr_memory_bytes() / 2};
    mpfr_inits2(64, orbit->re, orbit->im, (mpfr_ptr)NULL);
}

void mr_reference_orbit_rewind(struct mr_reference_orbit *orbit)
{
    mr_fixed_point_destroy(&orbit->point);
    free(orbit->twice);
    free(orbit->wide_twice);
    orbit->twice = NULL;
    orbit->wide_twice = NULL;
    orbit->capacity = 0;
    orbit->end = 0;
    orbit->derivative = orbit->c_derivative = mr_wide_of(1, 0, 0);
    orbit->most_growth = 0;
    orbit->ending = MR_ORBIT_OPEN;
    orbit->least_rank = orbit->earlier_least_rank = INT32_MAX;
}

void mr_reference_orbit_destroy(struct mr_reference_orbit *orbit)
{
    mr_reference_orbit_rewind(orbit);
    mpfr_clears(orbit->re, orbit->im, (mpfr_ptr)NULL);
}

void mr_reference_orbit_restart(struct mr_reference_orbit *orbit, const struct mr_view *view,
                                int32_t bits)
{
    mr_reference_orbit_rewind(orbit);
    mpfr_set_prec(orbit->re, bits + WHOLE_BITS);
    mpfr_set_prec(orbit->im, bits + WHOLE_BITS);
    mpfr_set(orbit->re, view->re, MPFR_RNDN);
    mpfr_set(orbit->im, view->im, MPFR_RNDN);
    orbit->bits = bits;
    orbit->span_log2 = INFINITY;
    mr_reference_orbit_narrow(orbit, view->span);
}

void mr_reference_orbit_narrow(struct mr_reference_orbit *orbit, const mpfr_t span)
{
    long exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, span, MPFR_RNDN);
    orbit->span_log2 = fmin(orbit->span_log2, (double)exponent + log2(mantissa));
    if (orbit->ending == MR_ORBIT_PERIODIC &&
        orbit->nucleus_log2 > orbit->span_log2 + log2(MR_NUCLEUS_KEPT_SPANS)) {
        orbit->ending = MR_ORBIT_OPEN;
    }
}

static bool is_wide(const struct mr_reference_orbit *orbit)
{
    return orbit->bits > -MR_LEAST_EXPONENT;
}

size_t mr_reference_orbit_point_bytes(const struct mr_reference_orbit *orbit)
{
    return TOTAL_TO_POINTS *
           (sizeof *orbit->twice + (is_wide(orbit) ? sizeof *orbit->wide_twice : 0));
}

bool mr_reference_orbit_reserve(struct mr_reference_orbit *orbit, uint32_t limit,
                                struct mr_error *error)
{
    if (orbit->end + (size_t)1 < orbit->capacity || mr_reference_orbit_is_whole(orbit, limit)) {
        return true;
    }
    bool wide = is_wide(orbit);
    size_t capacity = MR_MIN(orbit->capacity * 2 + 4096, (size_t)limit + 1);
    capacity = MR_MIN(capacity, orbit->most_bytes / mr_reference_orbit_point_bytes(orbit));
    void *twice =
        capacity > orbit->capacity ? realloc(orbit->twice, capacity * sizeof *orbit->twice) : NULL;
    if (twice) {
        orbit->twice = twice;
        orbit->twice[0] = (struct mr_point){0, 0};
    }
    void *wide_twice =
        twice && wide ? realloc(orbit->wide_twice, capacity * sizeof *orbit->wide_twice) : NULL;
    if (wide_twice) {
        orbit->wide_twice = wide_twice;
        orbit->wide_twice[0] = mr_wide_of(0, 0, MR_ZERO_EXPONENT);
    }
    if (!twice || (wide && !wide_twice)) {
        return MR_FAIL(error,
                       "the reference orbit does not fit in memory: it has neither escaped nor "
                       "settled after %u iterations, so lower the limit to that",
                       orbit->end);
    }
    orbit->capacity = capacity;
    return true;
}

/*
 * Whether the last point is about the nearest to 0 of the recent points: those since the index
 * passed the last but one power of two. A pixel that outlasts the orbit rounds Z + z to a double,
 * and at any other point of a cycle that rounding would throw the pixel out of a small minibrot.
 */
static bool passes_nearest(struct mr_reference_orbit *orbit, int32_t rank)
{
    if ((orbit->end & (orbit->end - 1)) == 0) {
        orbit->earlier_least_rank = orbit->least_rank;
        orbit->least_rank = rank;
    }
    orbit->least_rank = MR_MIN(orbit->least_rank, rank);
    return rank - MR_OCTAVE <= MR_MIN(orbit->least_rank, orbit->earlier_least_rank);
}

/*
 * Newton's method puts the nucleus of this period about |Z| / |dZ/dc| away. A pixel that is rebased
 * here rounds Z + z, which is like moving c by 2^-53 of that distance. If the distance is a few
 * spans, that is no worse than the rounding of the pixel's own c.
 */
static bool is_near_nucleus(struct mr_reference_orbit *orbit, struct mr_wide twice)
{
    if (twice.exponent >= PERIOD_EXPONENT) {
        return false;
    }
    orbit->nucleus_log2 = mr_wide_log2(twice) - 1 - mr_wide_log2(orbit->c_derivative);
    return orbit->nucleus_log2 < orbit->span_log2 + log2(MR_NUCLEUS_SPANS);
}

/* ab + c for a real c. Here, unlike in the kernels, fma would be a call into the library. */
static struct mr_wide multiply_add(struct mr_wide a, struct mr_wide b, double c)
{
    int32_t exponent = a.exponent + b.exponent;
    double x = a.x * b.x - a.y * b.y;
    double y = a.x * b.y + a.y * b.x;
    return c != 0 && exponent < MR_LEAST_EXPONENT
               ? mr_wide_of(c, 0, 0)
               : mr_wide_normalize(mr_wide_of(x + c * mr_power(-exponent), y, exponent));
}

static void add_point(struct mr_reference_orbit *orbit, struct mr_wide z)
{
    struct mr_wide twice = {z.x, z.y, z.exponent + 1};
    orbit->twice[++orbit->end] = mr_wide_fold(twice);
    if (orbit->wide_twice) {
        orbit->wide_twice[orbit->end] = twice;
    }
    orbit->derivative = multiply_add(orbit->derivative, twice, 0);
    int32_t growth = orbit->derivative.exponent;
    orbit->most_growth = MR_MAX(orbit->most_growth, growth);
    bool nearest = passes_nearest(orbit, mr_wide_rank(twice));
    orbit->ending = twice.exponent >= ESCAPED_EXPONENT       ? MR_ORBIT_ESCAPED
                    : growth < ATTRACTED_EXPONENT && nearest ? MR_ORBIT_ATTRACTED
                    : is_near_nucleus(orbit, twice)          ? MR_ORBIT_PERIODIC
                    : growth > orbit->bits                   ? MR_ORBIT_LEFT
                                                             : MR_ORBIT_OPEN;
    orbit->c_derivative = multiply_add(orbit->c_derivative, twice, 1);
}

static double larger_part(double x, double y)
{
    return MR_MAX(fabs(x), fabs(y));
}

/*
 * Sets the precision of the next steps. An error in Z is like an error in c divided by the
 * derivative, so later steps need fewer bits. Returns the lowest and the highest power of two that
 * the derivative's mantissa may lie between, before the precision must change or the orbit may end.
 */
static mr_pair set_precision(struct mr_reference_orbit *orbit)
{
    int32_t growth = orbit->derivative.exponent;
    int32_t needed = MR_MAX(orbit->bits - MR_MAX(growth, 0), LEAST_BITS);
    int32_t kept = mr_fixed_point_set_bits(&orbit->point, needed);
    int32_t fewer = kept - MR_DIGIT_BITS;
    int32_t least = kept < orbit->bits ? orbit->bits - kept : ATTRACTED_EXPONENT;
    int32_t most = fewer >= LEAST_BITS ? orbit->bits - fewer : orbit->bits + 1;
    return (mr_pair){mr_power(least - growth), mr_power(most - growth)};
}

/*
 * Adds points up to index `last`, or up to the first that may end the orbit or change its
 * precision. Only that point needs add_point: for those before it, plain doubles give the same.
 */
static void add_run(struct mr_reference_orbit *orbit, size_t last,
                    struct mr_square_threads *threads)
{
    mr_pair bounds = set_precision(orbit);
    /* The two derivatives are multiplied side by side, each at a fixed exponent. */
    int32_t c_exponent = MR_MAX(orbit->c_derivative.exponent, 0);
    double c_scale = mr_power(orbit->c_derivative.exponent - c_exponent);
    mr_pair x = {orbit->derivative.x, orbit->c_derivative.x * c_scale};
    mr_pair y = {orbit->derivative.y, orbit->c_derivative.y * c_scale};
    mr_pair one = {0, mr_power(-c_exponent)};
    double nearest = mr_power(ESCAPED_EXPONENT);
    size_t index = orbit->end + 1;
    last = MR_MIN(last, (size_t)2 << mr_log2_floor(orbit->end)); /* see passes_nearest */
    for (;; index++) {
        mr_pair twice = mr_fixed_point_update(&orbit->point, threads);
        mr_pair next_x = x * twice[0] - y * twice[1] + one;
        mr_pair next_y = x * twice[1] + y * twice[0];
        double size = larger_part(twice[0], twice[1]);
        double grown = larger_part(next_x[0], next_y[0]);
        if (index == last || size < mr_power(PERIOD_EXPONENT) ||
            size >= mr_power(ESCAPED_EXPONENT) || grown < bounds[0] || grown >= bounds[1]) {
            break;
        }
        orbit->twice[index] = (struct mr_point){twice[0], twice[1]};
        if (orbit->wide_twice) {
            orbit->wide_twice[index] = mr_wide_normalize(mr_wide_of(twice[0], twice[1], 0));
        }
        nearest = MR_MIN(nearest, size);
        x = next_x;
        y = next_y;
    }
    orbit->end = (uint32_t)index - 1;
    orbit->least_rank = MR_MIN(orbit->least_rank, mr_rank(nearest, 0, 0));
    orbit->derivative = mr_wide_of(x[0], y[0], orbit->derivative.exponent);
    orbit->c_derivative = mr_wide_normalize(mr_wide_of(x[1], y[1], c_exponent));
    add_point(orbit, mr_fixed_point_value(&orbit->point));
}

/* The first point is c itself, which may be too large for fixed point: it has then escaped. */
static bool begin(struct mr_reference_orbit *orbit, struct mr_error *error)
{
    struct mr_wide c = mr_wide_from_mpfr(orbit->re, orbit->im);
    if (c.exponent + 1 < ESCAPED_EXPONENT &&
        !mr_fixed_point_init(&orbit->point, orbit->re, orbit->im, orbit->bits, error)) {
        return false;
    }
    add_point(orbit, c);
    return true;
}

/*
 * Estimates progress. The orbit ends at the limit, or when its derivative has grown to 1 / span;
 * near a minibrot, after as little as half of that growth. Its later steps are the cheaper ones.
 */
static double progress(const struct mr_reference_orbit *orbit, uint32_t limit)
{
    double left = 1 - (double)orbit->most_growth / (orbit->bits + 1);
    return 1 - (1 - orbit->end / (limit + 1.0)) * left * left;
}

bool mr_reference_orbit_extend(struct mr_reference_orbit *orbit, uint32_t steps, uint32_t limit,
                               const struct mr_monitor *monitor, struct mr_error *error)
{
    size_t last = MR_MIN(MR_MIN((size_t)orbit->end + steps, orbit->capacity - 1), limit);
    struct mr_square_threads threads = {0};
    bool ok = orbit->end > 0 || begin(orbit, error);
    while (ok && !mr_reference_orbit_is_whole(orbit, (uint32_t)last)) {
        if (orbit->threads >= MR_SQUARES && mr_fixed_point_gains_by_threads(&orbit->point)) {
            mr_square_threads_start(&threads);
        } else {
            mr_square_threads_stop(&threads);
        }
        double step_ns = mr_fixed_point_step_ns(&orbit->point);
        size_t pause = MR_MIN(orbit->end + (size_t)(NS_BETWEEN_CHECKS / step_ns) + 1, last);
        while (!mr_reference_orbit_is_whole(orbit, (uint32_t)pause)) {
            add_run(orbit, pause, &threads);
        }
        ok = mr_reference_orbit_is_whole(orbit, limit) ||
             mr_monitor_check(monitor, progress(orbit, limit), error);
    }
    mr_square_threads_stop(&threads);
    return ok;
}
