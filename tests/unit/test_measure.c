#include "app/measure/report.h"
#include "app/support/number_format.h"
#include "kernels/clock.h"
#include "tests/support/support.h"

/* Kernels that only claim a time. */
struct made_up {
    double times_ms[4], noise, tick_ms;
    size_t wrong; /* this one fails its check; 9 for none */
    size_t runs[4], repeats, last;
};

static bool run(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *failure)
{
    struct made_up *kernels = context;
    kernels->runs[candidate]++;
    kernels->repeats += candidate == kernels->last;
    kernels->last = candidate;
    if (correct) {
        *correct = candidate != kernels->wrong;
    }
    double outlier = test_uniform(0, 1) < 0.03 ? 3 : 1;
    *elapsed_ms =
        kernels->times_ms[candidate] * outlier * (1 + test_uniform(-1, 1) * kernels->noise);
    if (kernels->tick_ms > 0) {
        *elapsed_ms = round(*elapsed_ms / kernels->tick_ms) * kernels->tick_ms;
    }
    return mr_monitor_check(monitor, 0.5, failure);
}

static struct mr_trial_result trial_of(struct made_up *kernels, double budget_ms)
{
    struct mr_trial_result result;
    OK(mr_trial_run(&(struct mr_trial){4, budget_ms, kernels, run, 0, NULL}, NULL, &result,
                    &error));
    return result;
}

TEST(quartiles_interpolate)
{
    double times[] = {9, 1, 4, 2};
    struct mr_summary summary = mr_summarize(times, 4);
    NEAR(summary.q1_ms, 1.75, 0);
    NEAR(summary.median_ms, 3, 0);
    NEAR(summary.q3_ms, 5.25, 0);
}

TEST(small_real_differences_are_found_and_none_are_invented)
{
    for (int round = 0; round < 10; round++) {
        struct made_up kernels = {{10, 10, 10.3, 5}, .noise = 0.01, .wrong = 9};
        struct mr_trial_result result = trial_of(&kernels, 60000);
        assert_int_equal(result.measurements[1].verdict, MR_VERDICT_SAME);
        assert_int_equal(result.measurements[2].verdict, MR_VERDICT_SLOWER);
        assert_int_equal(result.measurements[3].verdict, MR_VERDICT_FASTER);
        NEAR(result.measurements[3].speedup, 2, 0.03);
        NEAR(result.noise_floor, 0, 0.01);
        assert_int_equal(kernels.runs[0] - 1, 2 * (kernels.runs[1] - 1)); /* the twin */
        assert_true(kernels.repeats < kernels.runs[0]);                   /* interleaved */
    }
}

TEST(noise_makes_a_small_difference_unclear)
{
    struct mr_summary control = {20, 10, 9, 11, false};
    struct mr_summary steady = {20, 10, 10, 10, false};
    struct mr_summary near = {20, 10.3, 10.3, 10.3, false};
    assert_int_equal(mr_verdict_of(&near, &control, 0), MR_VERDICT_UNCLEAR);
    assert_int_equal(mr_verdict_of(&near, &steady, 0.05), MR_VERDICT_UNCLEAR);
    assert_int_equal(mr_verdict_of(&near, &steady, 0), MR_VERDICT_SLOWER);
}

TEST(a_stall_among_few_samples_does_not_hide_a_large_gain)
{
    double rolled_ms[] = {160, 170, 150, 165, 155};
    double tuned_ms[] = {10, 11, 10, 30, 60};
    struct mr_summary rolled = mr_summarize(rolled_ms, 5);
    struct mr_summary tuned = mr_summarize(tuned_ms, 5);
    assert_int_equal(mr_verdict_of(&tuned, &rolled, 0.1), MR_VERDICT_FASTER);
}

TEST(heavy_noise_rarely_sets_equal_kernels_apart)
{
    int apart = 0;
    for (int round = 0; round < 2000; round++) {
        struct mr_summary summaries[2];
        for (size_t side = 0; side < 2; side++) {
            double times_ms[9];
            for (size_t i = 0; i < MR_COUNT(times_ms); i++) {
                times_ms[i] = 1 / test_uniform(0.05, 1);
            }
            summaries[side] = mr_summarize(times_ms, MR_COUNT(times_ms));
        }
        apart += mr_verdict_of(summaries, summaries + 1, -1) != MR_VERDICT_UNCLEAR;
    }
    assert_in_range(apart, 0, 20);
}

TEST(a_wrong_kernel_gets_no_time)
{
    struct made_up kernels = {{10, 2, 10, 10}, .wrong = 1};
    struct mr_trial_result result = trial_of(&kernels, 60000);
    assert_int_equal(result.measurements[1].verdict, MR_VERDICT_DIFFERENT_WORK);
    assert_true(result.measurements[1].time.samples == 0 && result.measurements[1].speedup == 0);
    kernels.wrong = 0;
    assert_true(trial_of(&kernels, 60000).measurements[1].speedup == 0);
}

TEST(with_no_time_each_runs_once)
{
    struct made_up kernels = {{10, 10, 10, 10}, .wrong = 9};
    struct mr_trial_result result = trial_of(&kernels, 1e-9);
    assert_true(kernels.runs[0] == 1 && kernels.runs[3] == 1 && result.noise_floor < 0);
    assert_int_equal(result.measurements[1].verdict, MR_VERDICT_UNCLEAR);
}

TEST(no_difference_is_large_enough_for_a_verdict_from_too_few_samples)
{
    for (size_t samples = 1; samples <= MR_FEWEST_SAMPLES; samples++) {
        struct mr_summary slow = {samples, 10, 10, 10, false};
        struct mr_summary quick = {samples, 1, 1, 1, false};
        struct mr_summary sure = {50, 10, 10, 10, false};
        bool enough = samples == MR_FEWEST_SAMPLES;
        assert_int_equal(mr_verdict_of(&quick, &sure, -1),
                         enough ? MR_VERDICT_FASTER : MR_VERDICT_UNCLEAR);
        assert_int_equal(mr_verdict_of(&slow, &(struct mr_summary){50, 1, 1, 1, false}, -1),
                         enough ? MR_VERDICT_SLOWER : MR_VERDICT_UNCLEAR);
        assert_int_equal(mr_verdict_of(&sure, &slow, -1),
                         enough ? MR_VERDICT_SAME : MR_VERDICT_UNCLEAR);
    }
}

/* A card that is throttled from one run of its last kernel to another. */
static struct {
    struct made_up kernels;
    size_t from, to;
} card;

static struct mr_clock_reading read_clock(struct mr_device *device)
{
    (void)device;
    bool hot = card.kernels.runs[3] >= card.from && card.kernels.runs[3] <= card.to;
    return hot ? (struct mr_clock_reading){MR_THROTTLE_HEAT, 900}
               : (struct mr_clock_reading){MR_THROTTLE_NONE, 1800};
}

/* Long enough that the clock is read after every run of the last kernel. */
static bool run_slowly(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                       const struct mr_monitor *monitor, struct mr_error *failure)
{
    for (double end_ms = mr_now_ms() + 51; candidate == 3 && mr_now_ms() < end_ms;) {
    }
    return run(context, candidate, correct, elapsed_ms, monitor, failure);
}

static json_t *row_when_throttled(size_t from, size_t to)
{
    card.kernels = (struct made_up){{10, 5, 10, 10}, .wrong = 9};
    card.from = from;
    card.to = to;
    struct mr_device device = {.ops = &(struct mr_device_ops){.read_clock = read_clock}};
    struct mr_trial_result result;
    OK(mr_trial_run(&(struct mr_trial){4, 1e-9, &card.kernels, run_slowly, 60000, &device}, NULL,
                    &result, &error));
    json_t *row = json_object();
    mr_report_add_measurement(row, &result.measurements[1]);
    return row;
}

TEST(throttling_is_reported_if_it_touched_a_sample)
{
    json_t *row = row_when_throttled(3, 3); /* the second round of three */
    assert_string_equal(json_string_value(json_object_get(row, "throttled")), "heat");
    assert_int_equal(json_integer_value(json_object_get(row, "lowest_clock_mhz")), 900);
    json_decref(row);
    row = row_when_throttled(0, 0); /* most of the checks */
    assert_string_equal(json_string_value(json_object_get(row, "throttled")), "no");
    assert_int_equal(json_integer_value(json_object_get(row, "lowest_clock_mhz")), 1800);
    json_decref(row);
}

TEST(overtime_is_spent_on_the_fewest_rounds_that_give_a_verdict)
{
    struct made_up kernels = {{10, 10.7, 10, 10}, .wrong = 9};
    struct mr_trial_result result;
    OK(mr_trial_run(&(struct mr_trial){4, 1e-9, &kernels, run, 60000, NULL}, NULL, &result,
                    &error));
    assert_int_equal(result.measurements[1].time.samples, MR_FEWEST_SAMPLES);
    assert_true(result.noise_floor >= 0);
}

/* A card on which this share of each kernel's runs is interrupted, and reads a tenth too long. */
static struct {
    struct made_up kernels;
    struct mr_device device;
    double shares[4];
} busy;

static bool run_beside_a_neighbour(void *context, size_t candidate, bool *correct,
                                   double *elapsed_ms, const struct mr_monitor *monitor,
                                   struct mr_error *failure)
{
    bool ok = run(context, candidate, correct, elapsed_ms, monitor, failure);
    if (test_uniform(0, 1) < busy.shares[candidate]) {
        busy.device.doubt_ms += *elapsed_ms / 5;
        *elapsed_ms *= 1.1;
    }
    return ok;
}

static struct mr_trial_result trial_beside_a_neighbour(double control_share, double other_share)
{
    static const struct mr_device_ops ops;
    busy.kernels = (struct made_up){{10, 10, 5, 20}, .noise = 0.002, .wrong = 9};
    busy.device.ops = &ops;
    busy.shares[0] = control_share;
    busy.shares[3] = other_share;
    struct mr_trial_result result;
    OK(mr_trial_run(
        &(struct mr_trial){4, 60000, &busy.kernels, run_beside_a_neighbour, 0, &busy.device}, NULL,
        &result, &error));
    return result;
}

TEST(interrupted_samples_are_left_out_even_if_they_are_most)
{
    struct mr_trial_result result = trial_beside_a_neighbour(0.7, 0.7);
    NEAR(result.measurements[0].time.median_ms, 10, 0.03);
    NEAR(result.measurements[3].time.median_ms, 20, 0.06);
    assert_int_equal(result.measurements[1].verdict, MR_VERDICT_SAME);
    assert_false(result.measurements[0].card_is_shared);
}

TEST(too_few_clean_samples_give_no_verdict_and_say_why)
{
    struct mr_trial_result result = trial_beside_a_neighbour(0, 1);
    assert_int_equal(result.measurements[2].verdict, MR_VERDICT_FASTER);
    assert_int_equal(result.measurements[3].verdict, MR_VERDICT_UNCLEAR);
    assert_string_equal(mr_report_verdict(&result.measurements[3], false), "shared");
    assert_true(result.measurements[0].card_is_shared);

    result = trial_beside_a_neighbour(1, 0);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(result.measurements[i].verdict, MR_VERDICT_UNCLEAR);
        assert_int_equal(result.measurements[i].time.interrupted, i == 0);
    }
    assert_true(result.noise_floor < 0);
}

TEST(a_few_samples_that_seem_clean_among_many_are_not_believed)
{
    struct mr_timed samples[100];
    for (size_t i = 0; i < MR_COUNT(samples); i++) {
        samples[i] = i < 4 ? (struct mr_timed){20, 0} : (struct mr_timed){10, 1};
    }
    assert_true(mr_summarize_clean(samples, MR_COUNT(samples)).interrupted);
    NEAR(mr_summarize_clean(samples, MR_COUNT(samples)).median_ms, 10, 0);
    assert_false(mr_summarize_clean(samples, 8).interrupted);
}

TEST(a_coarse_timer_neither_hides_a_difference_nor_invents_one)
{
    for (int i = 0; i < 4; i++) {
        double ms = test_uniform(0.009, 0.011);
        struct made_up kernels = {{ms, 1.04 * ms, ms, 2 * ms}, 0.005, 1.024e-3, .wrong = 9};
        struct mr_trial_result result = trial_of(&kernels, 60000);
        assert_int_not_equal(result.measurements[1].verdict, MR_VERDICT_SAME);
        assert_int_equal(result.measurements[2].verdict, MR_VERDICT_UNCLEAR);
        assert_int_equal(result.measurements[3].verdict, MR_VERDICT_SLOWER);
    }
}

static bool refuse(void *context, double progress)
{
    (void)progress;
    return ((struct made_up *)context)->runs[2] < 3;
}

TEST(a_trial_can_be_cancelled)
{
    struct made_up kernels = {{1, 1, 1, 1}, .wrong = 9};
    struct mr_trial_result result;
    REFUSED(mr_trial_run(&(struct mr_trial){4, 60000, &kernels, run, 0, NULL},
                         &(struct mr_monitor){refuse, &kernels}, &result, &error),
            "cancelled");
}

TEST(figures_keep_three_digits)
{
    assert_string_equal(mr_format_time(0.06123).text, "0.0612 ms");
    assert_string_equal(mr_format_time(9.996).text, "10.0 ms");
    assert_string_equal(mr_format_time(12400).text, "12.4 s");
    assert_string_equal(mr_format_rate(999.7e9).text, "1.00 T");
    assert_string_equal(mr_format_count(4000000000U).text, "4,000,000,000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quartiles_interpolate),
        cmocka_unit_test(small_real_differences_are_found_and_none_are_invented),
        cmocka_unit_test(noise_makes_a_small_difference_unclear),
        cmocka_unit_test(a_stall_among_few_samples_does_not_hide_a_large_gain),
        cmocka_unit_test(heavy_noise_rarely_sets_equal_kernels_apart),
        cmocka_unit_test(a_wrong_kernel_gets_no_time),
        cmocka_unit_test(with_no_time_each_runs_once),
        cmocka_unit_test(no_difference_is_large_enough_for_a_verdict_from_too_few_samples),
        cmocka_unit_test(throttling_is_reported_if_it_touched_a_sample),
        cmocka_unit_test(overtime_is_spent_on_the_fewest_rounds_that_give_a_verdict),
        cmocka_unit_test(interrupted_samples_are_left_out_even_if_they_are_most),
        cmocka_unit_test(too_few_clean_samples_give_no_verdict_and_say_why),
        cmocka_unit_test(a_few_samples_that_seem_clean_among_many_are_not_believed),
        cmocka_unit_test(a_coarse_timer_neither_hides_a_difference_nor_invents_one),
        cmocka_unit_test(a_trial_can_be_cancelled),
        cmocka_unit_test(figures_keep_three_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
