/* `perturb` and `bla` against direct iteration in MPFR, and against each other. */
#include "app/explorer/bench/mandelbrot_race.h"
#include "render/place/motion.h"
#include "tests/support/deep_views.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

#define SPOTS 14

static struct mr_device *device;
static const struct mr_device_ops *real_ops;
static struct mr_renderer renderer;
static const struct mr_variant *perturb;
static const struct mr_variant *bla;
static const struct mr_size odd_size = {37, 21};

static float budget_share = 1;
static double longest_ms;
static uint32_t launches;
static const struct mr_variant *saboteur; /* this kernel draws the picture 3% too large */

static bool run_hurried(struct mr_device *self, const struct mr_launch *launch, double *elapsed_ms,
                        struct mr_error *failure)
{
    bool deep = launch->kernel == &perturb->kernel || launch->kernel == &bla->kernel;
    if (deep) {
        struct mr_deep_slice *slice = (void *)launch->argument;
        slice->budget_ms *= budget_share;
        slice->base.plane.a *= saboteur && launch->kernel == &saboteur->kernel ? 1.03 : 1;
    }
    bool ok = real_ops->run(self, launch, elapsed_ms, failure);
    longest_ms = deep ? fmax(longest_ms, *elapsed_ms) : longest_ms;
    return ok;
}

static struct mr_sample *draw(const struct mr_view *view, struct mr_size size,
                              const struct mr_variant *variant)
{
    return test_draw(&renderer, view, size, variant, &launches);
}

static void forget_orbit(void)
{
    renderer.reference.begun = false;
}

/* Starts the orbit as a dive to a far smaller span would, so that no nucleus ends it early. */
static void begin_whole_orbit(struct mr_view *view)
{
    mpfr_div_2ui(view->span, view->span, 100, MPFR_RNDN);
    mr_reference_restart(&renderer.reference, view, odd_size);
    mpfr_mul_2ui(view->span, view->span, 100, MPFR_RNDN);
}

/* Pixels whose count a millionth of a pixel would change are chaotic, and are passed over. */
static void check_picture(const struct mr_view *view, struct mr_size size)
{
    const struct mr_variant *variants[] = {perturb, bla, NULL};
    struct mr_sample *fields[MR_COUNT(variants)];
    for (size_t i = 0; i < MR_COUNT(variants); i++) {
        fields[i] = draw(view, size, variants[i]);
    }
    size_t stable = 0;
    for (uint32_t spot = 0; spot < SPOTS; spot++) {
        uint32_t x = test_between(0, size.width - 1);
        uint32_t y = spot == 0 ? size.height / 2 : test_between(0, size.height - 1);
        uint32_t count = oracle_precise_count(view, size, x, y);
        double nudge = mr_view_is_deep(view, size) ? 1e-6 : 0.02;
        bool steady = true;
        for (size_t i = 0; i < MR_COUNT(variants); i++) {
            uint32_t got = fields[i][y * size.width + x].count;
            steady &= got == count;
            CHECK(got == count || count != oracle_precise_count(view, size, x + nudge, y) ||
                      count != oracle_precise_count(view, size, x, y - nudge),
                  "kernel %zu at span 2^%ld: pixel %u,%u is %u, not %u", i,
                  mpfr_get_exp(view->span), x, y, got, count);
        }
        stable += steady;
    }
    assert_true(stable >= SPOTS - 3);
    for (size_t i = 0; i < MR_COUNT(variants); i++) {
        free(fields[i]);
    }
}

TEST(counts_are_right_on_both_sides_of_every_change)
{
    /* The spans lie on both sides of each change of method: from direct to deep kernels, from plain
     * to wide numbers for z and then for a whole slice, and past the smallest double. */
    static const char *const spans[] = {"1e-3",   "3e-12",  "1e-12",  "1e-16",  "1e-40",
                                        "1e-118", "1e-123", "5e-270", "2e-270", "1e-271",
                                        "1e-305", "1e-310", "1e-325", "1e-700"};
    static const char *const centres[][2] = {{"0", "1"}, {"-2", "0"}};
    for (size_t i = 0; i < MR_COUNT(spans) * MR_COUNT(centres); i++) {
        struct mr_view view;
        const char *const *centre = centres[i % MR_COUNT(centres)];
        test_view(&view, centre[0], centre[1], spans[i / MR_COUNT(centres)]);
        view.iterations = 2501;
        view.angle_degrees = i % 3 ? 0 : test_uniform(-180, 180);
        view.mirror = i % 5 == 0;
        view.bailout = i % 4 == 0 ? 2 : i % 4 == 2 ? 1e6 : 256;
        forget_orbit();
        check_picture(&view, odd_size);
        mr_view_destroy(&view);
    }
}

TEST(auto_changes_method_before_doubles_run_out)
{
    struct mr_view view;
    test_view(&view, "0", "1", "3e-12");
    assert_ptr_equal(mr_variant_for(NULL, &view, odd_size), &mr_variants[MR_VARIANT_tuned]);
    OK(mr_view_set_span(&view, "1e-12", &error));
    assert_ptr_equal(mr_variant_for(NULL, &view, odd_size), bla);
    assert_false(mr_view_exceeds_double(&view, odd_size));
    mr_view_destroy(&view);
}

/* The orbit passes nearer to 0 than a double can tell, on the axis and off it. */
TEST(minibrots_are_right_from_any_reference)
{
    static const char *const starts[][3] = {
        {"0", "1", "1e-30"}, {"0", "1", "1e-170"}, {"-2", "0", "1e-200"}, {"0", "1", "1e-330"}};
    for (size_t i = 0; i < MR_COUNT(starts); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, starts[i][0], starts[i][1], starts[i][2], 1);
        view.iterations = 12 * period + 5;
        forget_orbit();
        check_picture(&view, odd_size);
        assert_int_equal(renderer.reference.tables.end, period);
        mr_view_pan(&view, odd_size, 11.3, -8.1);
        check_picture(&view, odd_size);
        assert_int_equal(renderer.reference.tables.end, period); /* the same orbit */
        forget_orbit();
        check_picture(&view, odd_size);
        assert_int_equal(renderer.reference.orbit.ending, MR_ORBIT_PERIODIC);
        begin_whole_orbit(&view);
        check_picture(&view, odd_size);
        assert_int_equal(renderer.reference.orbit.ending, MR_ORBIT_ESCAPED);
        mr_view_destroy(&view);
    }
}

TEST(a_minibrot_beside_another_is_right)
{
    struct mr_view view;
    uint32_t period = test_find_minibrot(&view, "-1.7497", "1e-9", "1e-7", 3);
    view.iterations = 6 * period;
    mpfr_mul_2ui(view.span, view.span, 3, MPFR_RNDN);
    check_picture(&view, odd_size);
    mr_view_destroy(&view);
}

TEST(one_orbit_serves_a_dive_across_the_number_types)
{
    struct mr_view view;
    test_view(&view, "0", "1", "1e-400");
    view.iterations = 1500;
    OK(mr_renderer_pin(&renderer, &view, odd_size, NULL, &error));
    double orbit_ms = renderer.reference.orbit_ms;
    static const char *const spans[] = {"1e-20", "1e-269", "1e-272", "1e-400", "1e-100"};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        OK(mr_view_set_span(&view, spans[i], &error));
        check_picture(&view, odd_size);
    }
    assert_true(renderer.reference.orbit_ms == orbit_ms && renderer.reference.pinned);
    mr_view_destroy(&view);
}

static size_t count_inside(const struct mr_view *view, struct mr_size size)
{
    struct mr_sample *field = draw(view, size, bla);
    size_t inside = 0;
    for (size_t i = 0; i < mr_size_pixels(size); i++) {
        inside += field[i].count == 0;
    }
    free(field);
    return inside;
}

/* Each of these views would take hours and 64 GB, if time or memory grew with the limit. */
TEST(the_highest_limit_costs_nothing_where_it_is_not_needed)
{
    static const struct {
        const char *re, *im, *span;
        bool inside;
    } views[] = {{"-0.2", "0.3", "1e-50", true},
                 {"0", "0", "1e-1000", true},
                 {"-1.0000001", "0.1", "1e-400", true},
                 {"0", "1", "1e-50", false},
                 {"0.5", "0.5", "1e-100000", false}};
    struct mr_size size = {16, 10};
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_view view;
        test_view(&view, views[i].re, views[i].im, views[i].span);
        view.iterations = MR_MAX_ITERATIONS;
        forget_orbit();
        assert_int_equal(count_inside(&view, size), views[i].inside ? mr_size_pixels(size) : 0);
        assert_true(renderer.reference.orbit.capacity < 10000);
        mr_view_destroy(&view);
    }
}

TEST(pixels_inside_a_deep_minibrot_stop_early_and_no_others)
{
    static const char *const spans[] = {"1e-25", "1e-160"};
    struct mr_size size = {24, 16};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, "0", "1", spans[i], 1);
        mr_view_pan(&view, size, 7.2, 5.1); /* so that the reference is outside */
        view.iterations = 400 * period;
        forget_orbit();
        struct mr_sample *plain = draw(&view, size, perturb);
        view.iterations = MR_MAX_ITERATIONS;
        struct mr_sample *early = draw(&view, size, bla);
        size_t inside = 0;
        for (size_t k = 0; k < mr_size_pixels(size); k++) {
            assert_int_equal(plain[k].count == 0,
                             early[k].count == 0 || early[k].count > 400 * period);
            inside += early[k].count == 0;
        }
        assert_true(inside > 5);
        free(plain);
        free(early);
        mr_view_destroy(&view);
    }
}

/* This orbit settles slowly, on a cycle of 448 whose derivative is also low far from 0. */
TEST(a_reference_inside_a_deep_minibrot_keeps_its_neighbours_inside)
{
    struct mr_view view;
    test_view(&view, "0.2605562869462404843333507351880505059",
              "0.0018090556784734462960678718335901476", "1e-26");
    view.iterations = 80000;
    forget_orbit();
    assert_int_equal(count_inside(&view, (struct mr_size){5, 3}), 15);
    begin_whole_orbit(&view);
    assert_int_equal(count_inside(&view, (struct mr_size){5, 3}), 15);
    assert_int_equal(renderer.reference.orbit.ending, MR_ORBIT_ATTRACTED);
    mr_view_destroy(&view);
}

/* The orbit of 1/4 + 1e-9 creeps for 99,000 iterations, and then escapes. */
TEST(a_slow_escape_is_not_taken_for_a_cycle)
{
    struct mr_view view;
    test_view(&view, "0.250000001", "0", "1e-20");
    view.iterations = 200000;
    forget_orbit();
    assert_int_equal(count_inside(&view, (struct mr_size){5, 3}), 0);
    OK(mr_view_set_center(&view, "1e-13", "1", &error));
    assert_int_equal(count_inside(&view, (struct mr_size){5, 3}), 0);
    mr_view_destroy(&view);
}

static bool proceed_twice(void *context, double progress)
{
    assert_true(progress > 0 && progress <= 1);
    return ++*(int *)context % 3 != 0;
}

TEST(an_orbit_is_taken_up_after_a_cancel_and_refused_when_too_long)
{
    struct mr_view view;
    struct mr_scene scene;
    test_view(&view, "0.25", "0", "1e-30");
    view.iterations = 40000;
    forget_orbit();
    int calls = 0;
    struct mr_monitor monitor = {proceed_twice, &calls};
    REFUSED(mr_renderer_stage(&renderer, &view, odd_size, bla, &monitor, &scene, &error),
            "cancelled");
    for (int tries = 0;
         !mr_renderer_stage(&renderer, &view, odd_size, bla, &monitor, &scene, &error);) {
        assert_true(++tries < 30);
    }
    assert_int_equal(renderer.reference.tables.end, 40000);

    size_t most_bytes = renderer.reference.orbit.most_bytes;
    renderer.reference.orbit.most_bytes = 5000000;
    view.iterations = MR_MAX_ITERATIONS;
    REFUSED(mr_renderer_stage(&renderer, &view, odd_size, bla, NULL, &scene, &error),
            "does not fit in memory");
    renderer.reference.orbit.most_bytes = most_bytes;
    view.iterations = 300;
    assert_int_equal(count_inside(&view, odd_size), mr_size_pixels(odd_size));
    view.iterations = 41000;
    OK(mr_renderer_stage(&renderer, &view, odd_size, bla, NULL, &scene, &error));
    assert_int_equal(renderer.reference.tables.end, 41000); /* not the limit that was refused */
    mr_view_destroy(&view);
}

/* The other device has the same orbit, but its own tiles, slices and vectors. */
TEST(the_field_is_the_same_on_any_device_however_it_is_sliced)
{
    struct mr_device *other = mr_device_open(&(struct mr_device_spec){.threads = 3}, &error);
    struct mr_renderer on_other;
    OK(other && mr_renderer_init(&on_other, other, &error));
    static const char *const spans[] = {"1e-40", "1e-160"};
    struct mr_size size =
        device->spec.kind == MR_DEVICE_CUDA ? (struct mr_size){333, 187} : (struct mr_size){83, 45};
    for (size_t i = 0; i < 2 * MR_COUNT(spans); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, "0", "1", spans[i / 2], 1);
        view.iterations = 60 * period;
        mr_view_pan(&view, size, 9, 4);
        forget_orbit();
        struct mr_sample *whole = test_draw(&on_other, &view, size, i % 2 ? bla : perturb, NULL);
        budget_share = 0.002F;
        struct mr_sample *sliced = draw(&view, size, i % 2 ? bla : perturb);
        budget_share = 1;
        assert_true(launches > 1);
        assert_memory_equal(whole, sliced, mr_size_pixels(size) * sizeof *whole);
        free(whole);
        free(sliced);
        mr_view_destroy(&view);
    }
    mr_renderer_destroy(&on_other);
    mr_device_close(other);
}

/* Plays a card that is 100 times slower, by giving each launch a hundredth of its usual time. */
TEST(no_launch_is_long_on_a_slow_card)
{
    NEEDS_HARDWARE(device->spec.kind == MR_DEVICE_CUDA);
    if (getenv("MR_TEST_SMALL")) {
        skip();
    }
    static const char *const spans[] = {"1e-40", "1e-330"};
    for (size_t i = 0; i < 2 * MR_COUNT(spans); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, "0", "1", spans[i / 2], 1);
        view.iterations = 20 * period;
        free(draw(&view, odd_size, i % 2 ? bla : perturb));
        budget_share = 0.01F;
        longest_ms = 0;
        free(draw(&view, (struct mr_size){1920, 1080}, i % 2 ? bla : perturb));
        budget_share = 1;
        print_message("longest of %u launches, slowed: %.1f ms\n", launches, 100 * longest_ms);
        assert_true(100 * longest_ms <= 30);
        mr_view_destroy(&view);
    }
}

TEST(a_race_compares_the_two_and_catches_either_going_wrong)
{
    struct mr_view view;
    struct mr_race race;
    uint32_t period = test_find_minibrot(&view, "0", "1", "1e-20", 1);
    view.iterations = 20 * period;
    OK(mr_race_run_plan(&race, &renderer, &view, odd_size, &(struct mr_race_plan){.budget_ms = 20},
                        NULL, &error));
    const struct mr_measurement *measurements = race.trial.measurements;
    assert_int_equal(race.control, MR_VARIANT_perturb);
    assert_int_equal(measurements[MR_VARIANT_tuned].time.samples, 0);
    assert_true(measurements[MR_VARIANT_bla].speedup > 0 && race.differing >= 0 &&
                race.differing < 0.02);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        if (mr_variant_is_direct(&mr_variants[i]) || mr_variants[i].floats) {
            continue;
        }
        saboteur = &mr_variants[i];
        OK(mr_race_run_plan(&race, &renderer, &view, odd_size,
                            &(struct mr_race_plan){.budget_ms = 20}, NULL, &error));
        saboteur = NULL;
        assert_int_equal(measurements[i].verdict, MR_VERDICT_DIFFERENT_WORK);
        assert_true(measurements[MR_VARIANT_bla].speedup == 0);
    }
    mr_view_destroy(&view);
}

int main(int argc, char **argv)
{
    perturb = &mr_variants[MR_VARIANT_perturb];
    bla = &mr_variants[MR_VARIANT_bla];
    device = test_open_device(argc, argv);
    real_ops = test_intercept_runs(device, run_hurried);
    if (!mr_renderer_init(&renderer, device, &error)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_right_on_both_sides_of_every_change),
        cmocka_unit_test(auto_changes_method_before_doubles_run_out),
        cmocka_unit_test(minibrots_are_right_from_any_reference),
        cmocka_unit_test(a_minibrot_beside_another_is_right),
        cmocka_unit_test(one_orbit_serves_a_dive_across_the_number_types),
        cmocka_unit_test(the_highest_limit_costs_nothing_where_it_is_not_needed),
        cmocka_unit_test(pixels_inside_a_deep_minibrot_stop_early_and_no_others),
        cmocka_unit_test(a_reference_inside_a_deep_minibrot_keeps_its_neighbours_inside),
        cmocka_unit_test(a_slow_escape_is_not_taken_for_a_cycle),
        cmocka_unit_test(an_orbit_is_taken_up_after_a_cancel_and_refused_when_too_long),
        cmocka_unit_test(the_field_is_the_same_on_any_device_however_it_is_sliced),
        cmocka_unit_test(no_launch_is_long_on_a_slow_card),
        cmocka_unit_test(a_race_compares_the_two_and_catches_either_going_wrong),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    mpfr_free_cache();
    return failures;
}
