/* One pixel's orbit and its warp, against the oracle's counts and against known periods. */
#include "render/compute/traced_orbit.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

static struct mr_traced_orbit traced;

static void trace(const struct mr_view *view, struct mr_size size, uint32_t column, uint32_t row,
                  int turns)
{
    mr_traced_orbit_aim(&traced, view, size, column, row);
    for (int turn = 0; turn < turns && !mr_traced_orbit_is_done(&traced); turn++) {
        mr_traced_orbit_advance(&traced, 0);
    }
}

/* The orbit at the centre of a view with the largest limit. */
static void trace_centre(const char *re, const char *im, const char *span)
{
    struct mr_view view;
    test_view(&view, re, im, span);
    view.iterations = MR_MAX_ITERATIONS;
    trace(&view, (struct mr_size){9, 5}, 4, 2, 300);
    mr_view_destroy(&view);
}

TEST(counts_and_idle_steps_are_the_oracles_even_at_the_edges)
{
    struct oracle_view of = {-0.75, 0.125, 0.25, 30, 256, true, 21, 10, 300};
    g_autofree uint32_t *counts = oracle_counts(&of);
    struct mr_view view;
    test_view(&view, "-0.75", "0.125", "0.25");
    view.angle_degrees = of.angle_degrees;
    view.mirror = true;
    view.iterations = of.limit;
    uint64_t all_idle = 0;
    for (uint32_t i = 0; i < of.width * of.height; i++) {
        uint32_t column = i % of.width;
        uint32_t row = i / of.width;
        uint64_t longest = 0;
        uint64_t busy = 0;
        uint64_t pixels = 0;
        for (uint32_t k = 0; k < of.width * of.height; k++) {
            if (k % of.width / 8 == column / 8 && k / of.width / 4 == row / 4) {
                uint64_t steps = counts[k] ? counts[k] : of.limit;
                longest = MR_MAX(longest, steps);
                busy += steps;
                pixels++;
            }
        }
        trace(&view, (struct mr_size){of.width, of.height}, column, row, 1);
        uint64_t count = 0;
        assert_int_equal(mr_traced_orbit_fate(&traced, &count),
                         counts[i] ? MR_FATE_ESCAPES : MR_FATE_REACHES_LIMIT);
        assert_int_equal(count, counts[i] ? counts[i] : of.limit);
        struct mr_warp_steps steps;
        assert_true(mr_traced_orbit_warp_steps(&traced, &steps));
        assert_int_equal(steps.all, longest * pixels);
        assert_int_equal(steps.idle, longest * pixels - busy);
        all_idle += steps.idle;
    }
    assert_true(all_idle > 0);
    mr_view_destroy(&view);
}

TEST(a_period_is_the_components_and_never_a_multiple)
{
    static const struct {
        const char *re, *im, *span;
        uint64_t period;
    } known[] = {{"0", "0", "1e-3", 1},
                 {"-0.74", "0", "1e-3", 1},    /* it alternates for thousands of steps */
                 {"-0.12", "0.64", "1e-3", 1}, /* it spirals in, in near thirds of a turn */
                 {"-0.76", "0", "1e-3", 2},
                 {"-0.12", "0.75", "1e-3", 3},
                 {"-1.31", "0", "1e-3", 4},
                 {"-1.7548", "0", "1e-6", 3},
                 {"-1.775", "0", "1e-6", 6},
                 {"-0.504", "0.563", "1e-100", 5}};
    for (size_t i = 0; i < MR_COUNT(known); i++) {
        trace_centre(known[i].re, known[i].im, known[i].span);
        assert_int_equal(traced.period, known[i].period);
        uint64_t steps = 0;
        assert_int_equal(mr_traced_orbit_fate(&traced, &steps), MR_FATE_REACHES_LIMIT);
    }
}

TEST(an_orbit_that_lingers_gets_no_period_and_no_verdict)
{
    uint64_t steps = 0;
    trace_centre("-0.75", "1e-8", "1e-12"); /* it escapes after 3.1e8 steps */
    assert_int_equal(mr_traced_orbit_fate(&traced, &steps), MR_FATE_UNKNOWN);
    assert_int_equal(traced.period, 0);
    assert_false(mr_traced_orbit_warp_steps(&traced, &(struct mr_warp_steps){0}));

    trace_centre("1e-13", "1", "1e-3"); /* beside a repelling cycle */
    assert_int_equal(mr_traced_orbit_fate(&traced, &steps), MR_FATE_ESCAPES);
    assert_int_equal(traced.period, 0);
}

TEST(a_deep_pixel_has_its_own_count_and_no_warp)
{
    struct mr_view view;
    struct mr_size size = {16, 9};
    test_view(&view, "0", "1", "1e-400");
    view.iterations = 5000;
    for (uint32_t column = 0; column < size.width; column += 5) {
        trace(&view, size, column, 2, 100);
        uint64_t count = 0;
        assert_int_equal(mr_traced_orbit_fate(&traced, &count), MR_FATE_ESCAPES);
        assert_int_equal(count, oracle_precise_count(&view, size, column, 2));
        assert_false(mr_traced_orbit_warp_steps(&traced, &(struct mr_warp_steps){0}));
    }
    mr_view_destroy(&view);
}

TEST(a_julia_sets_orbit_starts_at_the_pixel)
{
    struct mr_view view;
    struct mr_size size = {9, 3}; /* so the pixels are the whole numbers from -4 - i to 4 + i */
    mr_view_init(&view);
    mr_view_show_julia(&view, -1, 0);
    trace(&view, size, 6, 1, 1); /* 2, 3, 8, 63, 3968 */
    uint64_t count = 0;
    assert_int_equal(mr_traced_orbit_fate(&traced, &count), MR_FATE_ESCAPES);
    assert_int_equal(count, 4);
    NEAR(traced.points[0].x, 2, 0);
    NEAR(traced.points[3].x, 63, 0);
    trace(&view, size, 5, 1, 10); /* 1, 0, -1, 0 */
    assert_int_equal(traced.period, 2);
    NEAR(traced.cycle[0].x, 0, 0);
    NEAR(traced.cycle[1].x, -1, 0);
    mr_view_destroy(&view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_idle_steps_are_the_oracles_even_at_the_edges),
        cmocka_unit_test(a_period_is_the_components_and_never_a_multiple),
        cmocka_unit_test(an_orbit_that_lingers_gets_no_period_and_no_verdict),
        cmocka_unit_test(a_deep_pixel_has_its_own_count_and_no_warp),
        cmocka_unit_test(a_julia_sets_orbit_starts_at_the_pixel),
    };
    mr_traced_orbit_init(&traced);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    mr_traced_orbit_destroy(&traced);
    return failed;
}
