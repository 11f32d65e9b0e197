/* The Cholesky benchmark on a device that is small, slow or wrong. */
#include "app/explorer/bench/cholesky_race.h"
#include "tests/support/support.h"

static const struct mr_cholesky_case shape = {MR_F64, 4, 0};
static struct mr_cholesky_context context;
static const struct mr_device_ops *real_ops;
static struct mr_device_ops test_ops;

static size_t largest_block = SIZE_MAX, largest_launch = SIZE_MAX;
static double ms_a_matrix, longest_ms;
/* Unless `spoiler` is 0, it multiplies this element after a launch of `guarded` or the solve. */
static size_t spoiled_element;
static double spoiler;
static bool spoils_vector;

static void *alloc_little(struct mr_device *device, size_t bytes, struct mr_error *failure)
{
    mr_error_set(failure, "out of memory");
    return bytes <= largest_block ? real_ops->alloc(device, bytes, failure) : NULL;
}

static bool run_badly(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                      struct mr_error *failure)
{
    const struct mr_cholesky_batch *batch = launch->argument;
    if (batch->count > largest_launch) {
        return MR_FAIL(failure, "out of memory for stacks");
    }
    bool ok = real_ops->run(device, launch, elapsed_ms, failure);
    enum mr_cholesky_variant victim = batch->vectors ? MR_CHOLESKY_tuned : MR_CHOLESKY_guarded;
    if (spoiler != 0 && launch->kernel->cpu[0] == mr_cholesky_kernel(victim, shape).cpu[0]) {
        double *element =
            (double *)(spoils_vector ? batch->vectors : batch->matrices) + spoiled_element;
        double value = 0;
        OK(mr_device_copy(device, &value, element, sizeof value, &error) &&
           mr_device_copy(device, element, &(double){value * spoiler}, sizeof value, &error));
    }
    if (ms_a_matrix > 0) {
        /* One of cuSOLVER's triangles can be several times slower than the other. */
        const struct mr_cholesky_problem *problem = launch->argument;
        bool slower = problem->transposed && !launch->kernel->cpu[0];
        *elapsed_ms = ms_a_matrix * (double)batch->count * (slower ? 4 : 1);
        longest_ms = fmax(longest_ms, *elapsed_ms);
    }
    return ok;
}

static struct mr_cholesky_race race_of(size_t bytes)
{
    struct mr_cholesky_race race;
    context.batch_bytes = bytes;
    OK(mr_cholesky_race_run(&race, &context, shape, 1, NULL, &error));
    return race;
}

TEST(a_wrong_factor_gets_no_time)
{
    const struct {
        size_t element;
        double factor;
    } faults[] = {{15, 1 + 1e-12}, {4, (double)NAN}, {1, 2}}; /* rounding; NaN; upper triangle */
    for (size_t i = 0; i < MR_COUNT(faults); i++) {
        spoiled_element = faults[i].element;
        spoiler = faults[i].factor;
        struct mr_cholesky_race race = race_of(1 << 16);
        spoiler = 0;
        assert_int_equal(race.rows[MR_CHOLESKY_guarded].measurement.verdict,
                         MR_VERDICT_DIFFERENT_WORK);
        assert_false(mr_cholesky_has_time(&race.rows[MR_CHOLESKY_guarded]));
        assert_true(mr_cholesky_has_time(&race.rows[MR_CHOLESKY_tuned]));
    }
}

TEST(a_wrong_solution_or_a_changed_matrix_gets_no_time)
{
    const struct {
        bool in_vector;
        double factor;
    } faults[] = {{true, 1}, {true, 1 + 1e-12}, {true, (double)NAN}, {false, 1 + 1e-15}};
    context.batch_bytes = 1 << 20; /* several launches at first */
    for (size_t i = 0; i < MR_COUNT(faults); i++) {
        struct mr_cholesky_race race;
        spoils_vector = faults[i].in_vector;
        spoiled_element = 2;
        spoiler = faults[i].factor;
        OK(mr_cholesky_race_run(&race, &context, (struct mr_cholesky_case){MR_F64, 4, 1}, 1, NULL,
                                &error));
        spoiler = 0;
        spoils_vector = false;
        assert_int_equal(mr_cholesky_has_time(&race.rows[MR_CHOLESKY_tuned]), i == 0);
        assert_int_equal(race.count, (1 << 20) / (20 * sizeof(double)));
    }
}

TEST(the_batch_shrinks_to_fit)
{
    largest_block = 3 << 20;
    assert_int_equal(race_of(16 << 20).count * mr_matrix_bytes(shape), 2 << 20);
    largest_launch = 10000;
    assert_int_equal(race_of(16 << 20).count, 8192);
    largest_launch = SIZE_MAX;
    largest_block = 1000;
    struct mr_cholesky_race race;
    REFUSED(mr_cholesky_race_run(&race, &context, shape, 1, NULL, &error), "out of memory");
    largest_block = SIZE_MAX;
}

TEST(no_launch_is_long_on_a_slow_device)
{
    ms_a_matrix = 3e-3;
    struct mr_cholesky_race race;
    context.batch_bytes = 1 << 20;
    OK(mr_cholesky_race_run(&race, &context, (struct mr_cholesky_case){MR_F32, 1, 0}, 1, NULL,
                            &error));
    race = race_of(4 << 20);
    ms_a_matrix = 0;
    assert_true(longest_ms <= 30 && race.rows[MR_CHOLESKY_tuned].launches > 3);
    NEAR(race.rows[MR_CHOLESKY_tuned].measurement.time.median_ms, 3e-3 * (double)race.count, 1e-9);
}

int main(int argc, char **argv)
{
    context.device = test_open_device(argc, argv);
    real_ops = context.device->ops;
    test_ops = *real_ops;
    test_ops.alloc = alloc_little;
    test_ops.run = run_badly;
    context.device->ops = &test_ops;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_factor_gets_no_time),
        cmocka_unit_test(a_wrong_solution_or_a_changed_matrix_gets_no_time),
        cmocka_unit_test(the_batch_shrinks_to_fit),
        cmocka_unit_test(no_launch_is_long_on_a_slow_device),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_cholesky_context_destroy(&context);
    mr_device_close(context.device);
    return failures;
}
