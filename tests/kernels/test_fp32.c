/*
 * `fp32` against `perturb` in doubles. The yardstick is the number of counts that change when
 * `perturb` draws the view shifted by a thousandth of a pixel.
 */
#include "app/explorer/bench/mandelbrot_race.h"
#include "render/place/motion.h"
#include "tests/support/deep_views.h"
#include "tests/support/support.h"

static struct mr_device *device;
static const struct mr_device_ops *real_ops;
static struct mr_renderer renderer;
static const struct mr_variant *fp32;
static const struct mr_size size = {61, 35};

static float budget_share = 1;
static float stretch = 1; /* of the picture that fp32 draws */

static bool run_altered(struct mr_device *self, const struct mr_launch *launch, double *elapsed_ms,
                        struct mr_error *failure)
{
    if (launch->kernel == &fp32->kernel) {
        struct mr_deep_slice *slice = (void *)launch->argument;
        slice->budget_ms *= budget_share;
        slice->float_plane.a *= stretch;
    }
    return real_ops->run(self, launch, elapsed_ms, failure);
}

/* Totals over the pictures so far. One picture has too few pixels for a strict comparison. */
struct score {
    double pixels, differing, shifted, flipped;
};

static void add_picture(struct score *total, struct mr_view *view)
{
    const struct mr_variant *perturb = &mr_variants[MR_VARIANT_perturb];
    struct mr_sample *truth = test_draw(&renderer, view, size, perturb, NULL);
    struct mr_sample *floats = test_draw(&renderer, view, size, fp32, NULL);
    mr_view_pan(view, size, 8e-4, 6e-4);
    struct mr_sample *moved = test_draw(&renderer, view, size, perturb, NULL);
    mr_view_pan(view, size, -8e-4, -6e-4);
    double differing = 0;
    double shifted = 0;
    double rough = 0;
    for (size_t i = 0; i < mr_size_pixels(size); i++) {
        differing += floats[i].count != truth[i].count;
        shifted += moved[i].count != truth[i].count;
        total->flipped += (floats[i].count == 0) != (truth[i].count == 0);
        /* A factor of 2 in the magnitude moves the smooth count by at most a tenth. */
        rough += floats[i].count == truth[i].count && moved[i].count == truth[i].count &&
                 truth[i].count > 0 &&
                 !(fabsf(log2f(floats[i].magnitude / truth[i].magnitude)) < 1);
    }
    CHECK(differing + rough <= shifted + 3 * sqrt(shifted + 1),
          "at span 2^%ld, %g counts and %g magnitudes differ, and %g after the shift",
          mpfr_get_exp(view->span), differing, rough, shifted);
    total->pixels += (double)mr_size_pixels(size);
    total->differing += differing;
    total->shifted += shifted;
    free(truth);
    free(floats);
    free(moved);
}

static void check_score(struct score score)
{
    print_message("of %g pixels %g differ, %g after the shift, and %g flip\n", score.pixels,
                  score.differing, score.shifted, score.flipped);
    assert_true(score.differing <= score.shifted + 5e-4 * score.pixels);
    assert_true(score.flipped <= 2e-3 * score.pixels);
}

TEST(it_meets_the_yardstick_on_both_sides_of_every_change_of_number_type)
{
    /* The spans lie on both sides of 5e-26, where slices change from plain to wide numbers, of the
     * smallest float, and of the same two points for doubles. */
    static const char *const spans[] = {"3",     "1e-3",  "1e-11",  "1e-24",  "6e-26",  "2e-26",
                                        "1e-37", "1e-46", "5e-270", "1e-271", "1e-325", "1e-700"};
    static const char *const centres[][2] = {{"0", "1"}, {"-2", "0"}};
    struct score score = {0};
    for (size_t i = 0; i < MR_COUNT(spans) * MR_COUNT(centres); i++) {
        struct mr_view view;
        const char *const *centre = centres[i % MR_COUNT(centres)];
        test_view(&view, centre[0], centre[1], spans[i / MR_COUNT(centres)]);
        view.iterations = 2501;
        view.angle_degrees = i % 3 ? 0 : test_uniform(-180, 180);
        view.mirror = i % 5 == 0;
        view.bailout = i % 4 == 0 ? 2 : i % 4 == 2 ? 1e6 : 256;
        renderer.reference.begun = false;
        add_picture(&score, &view);
        mr_view_destroy(&view);
    }
    check_score(score);
}

/* These orbits pass nearer to 0 than a float can tell, on the real axis and off it. */
TEST(it_meets_the_yardstick_around_minibrots_from_any_reference)
{
    static const char *const starts[][3] = {{"0", "1", "1e-5"},   {"0", "1", "1e-11"},
                                            {"-2", "0", "1e-14"}, {"0", "1", "1e-30"},
                                            {"-2", "0", "1e-60"}, {"0", "1", "1e-170"}};
    struct score score = {0};
    for (size_t i = 0; i < MR_COUNT(starts); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, starts[i][0], starts[i][1], starts[i][2], 1);
        view.iterations = 12 * period + 5;
        for (int pan = 0; pan < 2; pan++) {
            renderer.reference.begun = false;
            add_picture(&score, &view);
            mr_view_pan(&view, size, 17.3, -12.1);
        }
        mr_view_destroy(&view);
    }
    check_score(score);
}

/* A long orbit at the least span would take minutes, so that view has a short orbit. */
TEST(it_reaches_the_least_span)
{
    static const char *const views[][3] = {{"0", "1", "1e-4000"}, {"0.26", "0", "1e-100000"}};
    struct mr_size few = {6, 4};
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_view view;
        test_view(&view, views[i][0], views[i][1], views[i][2]);
        view.iterations = 300000;
        struct mr_sample *truth = test_draw(&renderer, &view, few, NULL, NULL);
        struct mr_sample *floats = test_draw(&renderer, &view, few, fp32, NULL);
        for (size_t k = 0; k < mr_size_pixels(few); k++) {
            assert_true(truth[k].count > 30 && floats[k].count == truth[k].count);
        }
        free(truth);
        free(floats);
        mr_view_destroy(&view);
    }
}

/* At this limit, a pixel that did not stop would take a minute. */
TEST(pixels_inside_stop_early_and_no_others)
{
    static const char *const spans[] = {"0.3", "1e-8", "1e-25", "1e-160"};
    struct mr_size few = {24, 16};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, "0", "1", spans[i], 1);
        mr_view_pan(&view, few, 7.2, 5.1); /* so that the reference is outside */
        view.iterations = MR_MAX_ITERATIONS;
        renderer.reference.begun = false;
        struct mr_sample *early = test_draw(&renderer, &view, few, fp32, NULL);
        view.iterations = 400 * period;
        struct mr_sample *plain =
            test_draw(&renderer, &view, few, &mr_variants[MR_VARIANT_perturb], NULL);
        size_t inside = 0;
        for (size_t k = 0; k < mr_size_pixels(few); k++) {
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

/* Most of these escape only after thousands of iterations, from just outside the two formulas. */
TEST(the_cardioid_and_the_bulb_claim_no_pixel_that_escapes)
{
    static const char *const views[][3] = {
        {"0.25", "0", "1e-4"}, {"-0.75", "0.002", "2e-5"}, {"-1.25", "0.002", "2e-5"}};
    struct score score = {0};
    for (size_t i = 0; i < MR_COUNT(views); i++) {
        struct mr_view view;
        test_view(&view, views[i][0], views[i][1], views[i][2]);
        view.iterations = 4000;
        renderer.reference.begun = false;
        add_picture(&score, &view);
        mr_view_destroy(&view);
    }
    check_score(score);
}

TEST(the_field_is_the_same_on_any_device_however_it_is_sliced)
{
    struct mr_device *other = mr_device_open(&(struct mr_device_spec){.threads = 3}, &error);
    struct mr_renderer on_other;
    OK(other && mr_renderer_init(&on_other, other, &error));
    static const char *const spans[] = {"1e-9", "1e-40"};
    struct mr_size many =
        device->spec.kind == MR_DEVICE_CUDA ? (struct mr_size){333, 187} : (struct mr_size){83, 45};
    for (size_t i = 0; i < MR_COUNT(spans); i++) {
        struct mr_view view;
        uint32_t period = test_find_minibrot(&view, "0", "1", spans[i], 1);
        view.iterations = 60 * period;
        mr_view_pan(&view, many, 9, 4);
        renderer.reference.begun = false;
        struct mr_sample *whole = test_draw(&on_other, &view, many, fp32, NULL);
        uint32_t launches = 0;
        budget_share = 0.001F;
        struct mr_sample *sliced = test_draw(&renderer, &view, many, fp32, &launches);
        budget_share = 1;
        assert_true(launches > 1);
        assert_memory_equal(whole, sliced, mr_size_pixels(many) * sizeof *whole);
        free(whole);
        free(sliced);
        mr_view_destroy(&view);
    }
    mr_renderer_destroy(&on_other);
    mr_device_close(other);
}

/* The stretch moves no pixel by more than a fiftieth of its width. */
TEST(a_race_reports_both_shares_and_catches_a_small_error)
{
    struct mr_view view;
    struct mr_race race;
    test_view(&view, "-0.743643887037151", "0.131825904205330", "1e-9");
    view.iterations = 2000;
    OK(mr_race_run_plan(&race, &renderer, &view, size,
                        &(struct mr_race_plan){.budget_ms = 1, .with_deep = true}, NULL, &error));
    assert_true(race.trial.measurements[MR_VARIANT_fp32].correct);
    assert_true(race.float_differing > 0 && race.float_differing < 0.2);
    assert_true(race.shift_differing > 0 && race.shift_differing < 0.2);
    stretch = 1 + 0.02F / 35;
    OK(mr_race_run_plan(&race, &renderer, &view, size,
                        &(struct mr_race_plan){.budget_ms = 1, .with_deep = true}, NULL, &error));
    stretch = 1;
    assert_int_equal(race.trial.measurements[MR_VARIANT_fp32].verdict, MR_VERDICT_DIFFERENT_WORK);
    assert_true(race.trial.measurements[MR_VARIANT_bla].correct);
    mr_view_destroy(&view);
}

int main(int argc, char **argv)
{
    fp32 = &mr_variants[MR_VARIANT_fp32];
    device = test_open_device(argc, argv);
    real_ops = test_intercept_runs(device, run_altered);
    if (!mr_renderer_init(&renderer, device, &error)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_meets_the_yardstick_on_both_sides_of_every_change_of_number_type),
        cmocka_unit_test(it_meets_the_yardstick_around_minibrots_from_any_reference),
        cmocka_unit_test(it_reaches_the_least_span),
        cmocka_unit_test(pixels_inside_stop_early_and_no_others),
        cmocka_unit_test(the_cardioid_and_the_bulb_claim_no_pixel_that_escapes),
        cmocka_unit_test(the_field_is_the_same_on_any_device_however_it_is_sliced),
        cmocka_unit_test(a_race_reports_both_shares_and_catches_a_small_error),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    return failures;
}
