/* The size of the picture that a race times, on a CPU whose clock is scripted. */
#include "app/explorer/bench/mandelbrot_race.h"
#include "tests/support/support.h"

static struct mr_renderer renderer;
static const struct mr_device_ops *own;
static double launch_ms;

static bool run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                struct mr_error *failure)
{
    bool ok = own->run(device, launch, elapsed_ms, failure);
    if (elapsed_ms) {
        *elapsed_ms = launch_ms;
    }
    return ok;
}

/* Every pixel takes 90 iterations, so 128×128 is counted as 8.2 ms. A picture may take 10 ms. */
static uint32_t timed_side(double each_launch_ms, uint32_t least, uint32_t sought)
{
    struct mr_view view;
    test_view(&view, "0", "0", "0.1");
    view.iterations = 90;
    launch_ms = each_launch_ms;
    struct mr_race_plan plan = {1, .overtime_ms = 1,
                                .round_ms = 10.0 * (double)(test_direct_count() + 1),
                                .least_size = {least, least}, .sought_size = {sought, sought}};
    struct mr_race race;
    OK(mr_race_run_plan(&race, &renderer, &view, (struct mr_size){512, 512}, &plan, NULL, &error));
    mr_view_destroy(&view);
    return race.size.width;
}

TEST(noise_does_not_change_the_size_but_a_far_slower_device_does)
{
    assert_int_equal(timed_side(0.01, 0, 0), 128);
    assert_int_equal(timed_side(3, 0, 0), 128);
    assert_int_equal(timed_side(50, 0, 0), 32);
}

TEST(the_least_size_holds_however_slow)
{
    assert_int_equal(timed_side(50, 64, 0), 64);
    assert_int_equal(timed_side(0.01, 64, 0), 128);
}

TEST(a_sought_size_is_timed_if_it_is_affordable)
{
    assert_int_equal(timed_side(0.01, 0, 64), 64);
    assert_int_equal(timed_side(0.01, 0, 256), 256);
    assert_int_equal(timed_side(0.01, 0, 512), 128);
}

int main(void)
{
    struct mr_device *device =
        mr_device_open(&(struct mr_device_spec){.kind = MR_DEVICE_CPU, .threads = 1}, &error);
    if (!device || !mr_renderer_init(&renderer, device, &error)) {
        return 1;
    }
    own = test_intercept_runs(device, run);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_does_not_change_the_size_but_a_far_slower_device_does),
        cmocka_unit_test(the_least_size_holds_however_slow),
        cmocka_unit_test(a_sought_size_is_timed_if_it_is_affordable),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_renderer_destroy(&renderer);
    mr_device_close(device);
    return failures;
}
