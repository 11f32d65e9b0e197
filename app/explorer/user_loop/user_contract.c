#include "app/explorer/user_loop/user_contract.h"

#include <glib.h>

#include "kernels/mandelbrot/common/step.h"

/*
 * This c lies in the neck between the cardioid and the bulb. It is outside the set, so no shortcut
 * applies. Its orbit escapes after about 785 updates, in single precision too.
 */
static const struct mr_point neck = {-0.75, 0.004};
#define LONGEST 800U
#define STEADY 400U /* for this many updates, errors in z shrink */
#define NEAR 5e-5   /* more than a float's error, less than any gap between the orbit's points */
#define FIRST_STEPS 100U

struct calls {
    struct mr_device *device;
    const struct mr_variant *variant;
    struct mr_slice slice;
    uint32_t escape, steps;
    struct mr_point orbit[LONGEST + 1];
    struct mr_point left[LONGEST]; /* the z left by the call that started at orbit[i] */
    struct mr_sample samples[LONGEST];
};

static void follow_orbit(struct calls *calls, double bailout)
{
    struct mr_orbit orbit = {.cr = neck.x, .ci = neck.y};
    for (bool escaped = false; !escaped && orbit.n < LONGEST;) {
        escaped = mr_step(&orbit, bailout * bailout);
        calls->orbit[orbit.n] = (struct mr_point){orbit.x, orbit.y};
    }
    calls->escape = calls->slice.tile.width = orbit.n;
    calls->slice.plane = (struct mr_plane){.re = neck.x, .im = neck.y, .bailout = bailout};
    calls->slice.bailout_squared = bailout * bailout;
}

/*
 * Calls the loop once from each point of the orbit, one point for each pixel. A slice whose `first`
 * is not 0 reads each pixel's z from memory, and writes it back.
 */
static bool call_all(struct calls *calls, uint32_t steps, struct mr_error *error)
{
    struct mr_device *device = calls->device;
    struct mr_slice *slice = &calls->slice;
    calls->steps = steps;
    slice->last = slice->first + steps;
    for (size_t i = 0; i < LONGEST; i++) {
        calls->samples[i] = (struct mr_sample){0, MR_PENDING};
    }
    return mr_device_copy(device, slice->state, calls->orbit, sizeof calls->left, error) &&
           mr_device_copy(device, slice->field, calls->samples, sizeof calls->samples, error) &&
           mr_variant_run(calls->variant, device, slice, NULL, error) &&
           mr_device_copy(device, calls->left, slice->state, sizeof calls->left, error) &&
           mr_device_copy(device, calls->samples, slice->field, sizeof calls->samples, error);
}

static uint32_t returned(const struct calls *calls, uint32_t from)
{
    struct mr_sample sample = calls->samples[from];
    return sample.magnitude == MR_PENDING ? 0 : sample.count - calls->slice.first;
}

static double distance(struct mr_point a, struct mr_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static bool explain_z(const struct calls *calls, uint32_t from, struct mr_error *fault)
{
    struct mr_point z = calls->left[from];
    uint32_t steps = calls->steps;
    uint32_t at = 0;
    while (at < calls->escape && !(distance(z, calls->orbit[at]) < NEAR)) {
        at++;
    }
    if (at == from) {
        return MR_FAIL(fault, "with steps = %u, it left *x and *y as they were", steps);
    }
    if (from > 0 && at == steps) {
        return MR_FAIL(fault, "it starts from z = 0 each time, and must go on from *x and *y");
    }
    if (at < calls->escape && at > from) {
        return MR_FAIL(fault, "asked for %u update%s, it made %u%s", steps, steps == 1 ? "" : "s",
                       at - from, 5 * (at - from) == steps ? ": a fifth of the work" : "");
    }
    struct mr_point right = calls->orbit[from + steps];
    return MR_FAIL(fault,
                   "its formula is not z^2 + c: at c = %g%+gi, update %u gives z = %.4g%+.4gi, "
                   "where %.4g%+.4gi is right",
                   neck.x, neck.y, from + steps, z.x, z.y, right.x, right.y);
}

static bool is_right(const struct calls *calls, uint32_t from, struct mr_error *fault)
{
    uint32_t steps = calls->steps;
    uint32_t got = returned(calls, from);
    uint32_t right = calls->escape - from <= steps ? calls->escape - from : 0;
    if (got == right) {
        return from + steps > STEADY ||
               distance(calls->left[from], calls->orbit[from + steps]) < NEAR ||
               explain_z(calls, from, fault);
    }
    if (right == 0 && got >= steps) {
        return MR_FAIL(fault,
                       "with steps = %u, it returned %u where nothing escapes, and 0 is right",
                       steps, got);
    }
    if (right == 0) {
        return MR_FAIL(fault,
                       "it has z escape at update %u where nothing does: check the formula, "
                       "z^2 + c, and the test, |z|^2 > bailout2",
                       got);
    }
    return MR_FAIL(fault, "with steps = %u, it returned %u for a z that escapes at update %u",
                   steps, got, right);
}

static bool are_all_right(const struct calls *calls, struct mr_error *fault)
{
    for (uint32_t from = 0; from < calls->escape; from++) {
        if (!is_right(calls, from, fault)) {
            return false;
        }
    }
    return true;
}

static void note_rounding_and_escape(const struct calls *calls, struct mr_user_findings *findings)
{
    double most = 0;
    for (uint32_t from = 0; from + calls->steps <= STEADY; from++) {
        most = fmax(most, distance(calls->left[from], calls->orbit[from + calls->steps]));
    }
    findings->rounding = most == 0      ? MR_ROUNDS_ALIKE
                         : most < 1e-11 ? MR_ROUNDS_OTHERWISE
                                        : MR_ROUNDS_TO_FLOATS;
    struct mr_point last = calls->orbit[calls->escape];
    double magnitude = (double)calls->samples[calls->escape - calls->steps / 2].magnitude;
    findings->loses_escape = !(fabs(log(magnitude / (last.x * last.x + last.y * last.y))) < 0.5);
}

/*
 * Finds a loop that has a fixed bailout written in. The usual bailout comes last, and stays in
 * force for the later checks.
 */
static bool try_bailouts(struct calls *calls, struct mr_user_findings *findings,
                         struct mr_error *error)
{
    static const double bailouts[] = {2, 1e6, 256};
    double right = 0;
    double wrong = 0;
    for (size_t i = 0; i < MR_COUNT(bailouts); i++) {
        follow_orbit(calls, bailouts[i]);
        if (!call_all(calls, FIRST_STEPS, error)) {
            return false;
        }
        *(are_all_right(calls, &findings->fault) ? &right : &wrong) = bailouts[i];
    }
    if (right > 0 && wrong > 0) {
        mr_error_set(&findings->fault,
                     "it is right at a bailout of %g but not of %g: test |z|^2 > bailout2%s", right,
                     wrong, wrong > 256 ? ", and mind that untested updates overflow to NaN" : "");
    }
    note_rounding_and_escape(calls, findings);
    return true;
}

/*
 * Steps through every number up to 129, and then through each power of two and its neighbours. That
 * covers every remainder of the usual unroll factors.
 */
static uint32_t next_steps(uint32_t steps)
{
    bool is_past_power = ((steps - 1) & (steps - 2)) == 0;
    return steps < 129 || !is_past_power ? steps + 1 : 2 * (steps - 1) - 1;
}

/*
 * Tests a call with the largest `steps`, on a c just above 1/4, which escapes after about pi /
 * sqrt(c - 1/4) updates. Loops in floats skip this test, since a float cannot hold such a c.
 */
static bool try_longest(struct calls *calls, struct mr_user_findings *findings,
                        struct mr_error *error)
{
    uint32_t steps = findings->most_steps;
    struct mr_orbit orbit = {.cr = 0.25 + pow(M_PI / (0.9 * steps), 2)};
    mr_finish(&orbit, steps, calls->slice.bailout_squared);
    calls->slice.plane.re = orbit.cr;
    calls->slice.plane.im = 0;
    calls->slice.tile.width = 1;
    if (!call_all(calls, steps, error)) {
        return false;
    }
    if (fabs((double)returned(calls, 0) - orbit.n) > 0.01 * orbit.n) {
        mr_error_set(&findings->fault,
                     "with steps = %u, it returned %u for a z that escapes at update %u", steps,
                     returned(calls, 0), orbit.n);
    }
    return true;
}

/* With a c in the cardioid and one in the bulb, starts from a z that escapes all the same. */
static bool try_julia_sets(struct calls *calls, struct mr_user_findings *findings,
                           struct mr_error *error)
{
    static const struct mr_point inside[] = {{-0.2, 0.3}, {-1, 0.1}};
    calls->orbit[0] = (struct mr_point){1.75, 0.5};
    calls->slice.tile.width = 1;
    for (size_t i = 0; i < MR_COUNT(inside); i++) {
        calls->slice.plane.re = inside[i].x;
        calls->slice.plane.im = inside[i].y;
        if (!call_all(calls, FIRST_STEPS, error)) {
            return false;
        }
        findings->misdraws_julia |= returned(calls, 0) == 0;
    }
    return true;
}

bool mr_user_contract_check(struct mr_device *device, const struct mr_variant *variant,
                            struct mr_user_findings *findings, struct mr_error *error)
{
    g_autofree struct calls *calls = mr_allocate(1, sizeof *calls, error);
    if (!calls) {
        return false;
    }
    struct mr_slice *slice = &calls->slice;
    calls->device = device;
    calls->variant = variant;
    *slice = (struct mr_slice){.tile.height = 1, .first = 1, .limit = UINT32_MAX, .pitch = LONGEST};
    slice->field = mr_device_alloc(device, sizeof calls->samples, error);
    slice->state = mr_device_alloc(device, sizeof calls->left, error);
    slice->pending = mr_device_alloc(device, sizeof *slice->pending, error);
    bool ok = slice->field && slice->state && slice->pending &&
              mr_device_fill(device, slice->pending, 0, sizeof *slice->pending, error) &&
              try_bailouts(calls, findings, error);
    /* A wrong loop is still allowed to draw, so try every step count in case one crashes it. */
    bool is_faultless = !findings->fault.message[0];
    for (uint32_t steps = 1; ok && steps <= 1025; steps = next_steps(steps)) {
        ok = call_all(calls, steps, error);
        is_faultless = ok && is_faultless && are_all_right(calls, &findings->fault);
    }
    ok = ok && (!is_faultless || findings->rounding == MR_ROUNDS_TO_FLOATS ||
                try_longest(calls, findings, error));
    ok = ok && try_julia_sets(calls, findings, error);
    mr_device_free(device, slice->field);
    mr_device_free(device, slice->state);
    mr_device_free(device, slice->pending);
    return ok;
}
