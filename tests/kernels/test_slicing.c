/*
 * Slicing, on a slowed device. A card's own times are multiplied by 100. The CPU's are too noisy
 * for a test, so there the time is worked out from the iterations that a slice really did.
 */
#include "app/explorer/bench/mandelbrot_race.h"
#include "render/compute/pass.h"
#include "tests/support/oracle.h"
#include "tests/support/support.h"

#define LONGEST_MS 30.0

static struct mr_device *device;
static const struct mr_device_ops *real_ops;
static double slowdown, longest_ms;
static const struct mr_variant *saboteur; /* this kernel stops at a fifth of the limit */

static double lane_iterations(const struct mr_slice *slice)
{
    double total = 0;
    double most = 0;
    for (uint32_t y = slice->tile.y; y < slice->tile.y + slice->tile.height; y++) {
        for (uint32_t x = slice->tile.x; x < slice->tile.x + slice->tile.width; x++) {
            uint32_t count = slice->field[y * slice->pitch + x].count;
            double done = fmax((double)(count ? count : slice->last) - slice->first, 0);
            total += done + 1;
            most = fmax(most, done);
        }
    }
    return fmax(total, most * device->info.lanes);
}

static bool run_slowly(struct mr_device *self, const struct mr_launch *launch, double *elapsed_ms,
                       struct mr_error *failure)
{
    struct mr_slice *slice = NULL;
    for (size_t i = 0; i < test_direct_count(); i++) {
        slice = launch->kernel == &test_direct(i)->kernel ? (void *)launch->argument : slice;
    }
    if (slice && saboteur && launch->kernel == &saboteur->kernel) {
        slice->last = slice->limit = slice->limit / 5;
    }
    elapsed_ms = elapsed_ms ? elapsed_ms : &(double){0}; /* untimed launches have the bound too */
    bool ok = real_ops->run(self, launch, elapsed_ms, failure);
    if (self->spec.kind == MR_DEVICE_CPU) {
        *elapsed_ms = slice ? lane_iterations(slice) * 2e-6 : 0;
    }
    *elapsed_ms *= slowdown;
    longest_ms = fmax(longest_ms, *elapsed_ms);
    return ok;
}

/* Stops after `most_launches`, since some of the views would never end. */
static struct mr_pass run_view(struct mr_renderer *renderer, const struct mr_variant *variant,
                               const struct oracle_view *view, uint32_t most_launches,
                               const uint32_t *counts)
{
    struct mr_scene scene = oracle_scene(view);
    struct mr_sample *field =
        mr_device_alloc(device, mr_size_pixels(scene.size) * sizeof *field, &error);
    OK(field && (!counts || mr_renderer_poison(renderer, &scene, field, &error)));
    struct mr_pass pass;
    mr_pass_begin(&pass, renderer, variant, &scene, field);
    while (!mr_pass_is_done(&pass) && pass.launches < most_launches) {
        double progress = mr_pass_progress(&pass);
        OK(mr_pass_step(&pass, &error));
        assert_true(mr_pass_progress(&pass) > progress && mr_pass_progress(&pass) <= 1);
    }
    if (counts) {
        oracle_compare(device, field, counts, view, variant->name);
    }
    mr_device_free(device, field);
    return pass;
}

static void begin(struct mr_renderer *renderer, double times_slower)
{
    slowdown = times_slower;
    longest_ms = 0;
    saboteur = NULL;
    OK(mr_renderer_init(renderer, device, &error));
}

TEST(no_launch_is_long_at_any_view_or_limit)
{
    const struct oracle_view views[] = {
        {-0.2, 0.3, 1e-3, 0, 256, false, 3840, 2160, MR_MAX_ITERATIONS}, /* all inside */
        {-2, 0, 1e-30, 0, 2, false, 3840, 2160, MR_MAX_ITERATIONS}, /* nothing can be deferred */
        {-1.9, 0, 1e-300, 0, 256, false, 3840, 2160, 100000},       /* nothing can be proven */
        {-0.75, 0, 2.5, 0, 256, false, 3840, 2160, 1000},
        {-0.75, 0, 2.5, 0, 2, false, 3840, 2160, 1},
        {-1.7595, 0, 0.045, 0, 256, false, 65536, 9, 20000},
        {0.25, 0, 1e-15, 0, 256, false, 1, 1, MR_MAX_ITERATIONS},
    };
    struct mr_renderer renderer;
    begin(&renderer, 100);
    for (size_t i = 0; i < MR_COUNT(views) * test_direct_count(); i++) {
        const struct mr_variant *variant = test_direct(i % test_direct_count());
        run_view(&renderer, variant, &views[i / test_direct_count()], 60, NULL);
        CHECK(longest_ms <= LONGEST_MS, "%s took %g ms in view %zu", variant->name, longest_ms,
              i / test_direct_count());
    }
    print_message("longest launch: %.1f ms\n", longest_ms);
    assert_true(longest_ms > 5); /* nor are they needlessly short */
    mr_renderer_destroy(&renderer);
}

TEST(a_sliced_picture_is_the_same_picture)
{
    bool on_gpu = device->spec.kind == MR_DEVICE_CUDA;
    struct oracle_view view = {-1.7595,
                               0,
                               0.045,
                               0,
                               256,
                               false,
                               on_gpu ? 1001 : 131,
                               on_gpu ? 603 : 43,
                               on_gpu ? 2000 : 700};
    uint32_t *counts = oracle_counts(&view);
    struct mr_renderer renderer;
    begin(&renderer, 100);
    for (size_t i = 0; i < test_direct_count(); i++) {
        assert_true(run_view(&renderer, test_direct(i), &view, UINT32_MAX, counts).launches > 4);
    }
    assert_true(longest_ms <= LONGEST_MS);
    mr_renderer_destroy(&renderer);
    free(counts);
}

TEST(a_picture_seen_to_be_quick_becomes_one_launch)
{
    bool on_gpu = device->spec.kind == MR_DEVICE_CUDA;
    struct oracle_view view = {
        2, 2, 1, 0, 256, false, on_gpu ? 6000 : 200, on_gpu ? 4000 : 100, 1000000};
    struct mr_renderer renderer;
    begin(&renderer, 1);
    assert_true(run_view(&renderer, mr_variants, &view, UINT32_MAX, NULL).launches > 1);
    assert_int_equal(run_view(&renderer, mr_variants, &view, UINT32_MAX, NULL).launches, 1);
    view.re = 2.5;
    assert_true(run_view(&renderer, mr_variants, &view, UINT32_MAX, NULL).launches > 1);
    mr_renderer_destroy(&renderer);
}

TEST(a_device_that_slows_down_is_measured_again)
{
    const struct oracle_view view = {-0.2, 0.3, 1e-3, 0, 256, false, 1920, 1080, 1000000};
    struct mr_renderer renderer;
    begin(&renderer, 20);
    slowdown = 100;
    run_view(&renderer, mr_variants, &view, 1, NULL);
    assert_true(longest_ms > LONGEST_MS);
    longest_ms = 0;
    run_view(&renderer, mr_variants, &view, 10, NULL);
    assert_true(longest_ms <= LONGEST_MS);
    mr_renderer_destroy(&renderer);
}

/* 200 iterations timed against 1000. */
TEST(a_race_catches_a_kernel_that_does_less)
{
    struct mr_view view;
    test_view(&view, "0.39514148", "-0.18187805", "0.16");
    struct mr_renderer renderer;
    struct mr_race race;
    begin(&renderer, 1);
    saboteur = &mr_variants[MR_VARIANT_manual5];
    OK(mr_race_run_plan(&race, &renderer, &view, (struct mr_size){40, 40},
                        &(struct mr_race_plan){.budget_ms = 50}, NULL, &error));
    for (size_t i = 0; i < test_direct_count(); i++) {
        const struct mr_measurement *measurement =
            &race.trial.measurements[mr_variant_index(test_direct(i))];
        assert_int_equal(measurement->verdict == MR_VERDICT_DIFFERENT_WORK,
                         test_direct(i) == saboteur);
        assert_int_equal(measurement->speedup > 0, test_direct(i) != saboteur);
    }
    assert_int_equal(race.launches[MR_VARIANT_tuned] == 1, race.launches[0] == 1);
    saboteur = &mr_variants[MR_VARIANT_rolled];
    view.iterations = 100;
    OK(mr_race_run_plan(&race, &renderer, &view, (struct mr_size){20, 20},
                        &(struct mr_race_plan){.budget_ms = 50}, NULL, &error));
    mr_view_destroy(&view);
    assert_false(race.trial.measurements[0].correct);
    mr_renderer_destroy(&renderer);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    real_ops = test_intercept_runs(device, run_slowly);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_launch_is_long_at_any_view_or_limit),
        cmocka_unit_test(a_sliced_picture_is_the_same_picture),
        cmocka_unit_test(a_picture_seen_to_be_quick_becomes_one_launch),
        cmocka_unit_test(a_device_that_slows_down_is_measured_again),
        cmocka_unit_test(a_race_catches_a_kernel_that_does_less),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_device_close(device);
    return failures;
}
