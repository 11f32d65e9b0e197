/* When fp32 stands in for double, on devices and views that are known only by their times. */
#include "app/explorer/viewer/worker/stand_in.h"
#include "tests/support/support.h"

#define PERIOD_MS (1000.0 / 60)

struct drive {
    struct mr_stand_in stand_in;
    double ratio, period_ms, now_ms;
    int float_frames, comparisons, ratios;
};

/* As the worker does it: a comparison sees no more of double's time than the bound and a slice. */
static void move(struct drive *drive, int frames, double double_ms, double float_ms)
{
    struct mr_stand_in *stand_in = &drive->stand_in;
    double period_ms = drive->period_ms > 0 ? drive->period_ms : PERIOD_MS;
    drive->float_frames = drive->comparisons = 0;
    for (int frame = 0; frame < frames; frame++) {
        struct mr_picture_times times = {double_ms, float_ms};
        drive->now_ms += PERIOD_MS;
        enum mr_stand_in_step step = mr_stand_in_next(stand_in, period_ms, times, drive->now_ms);
        if (step == MR_STAND_IN_MEASURE_RATIO) {
            stand_in->fp64_ratio = drive->ratio;
            drive->ratios++;
            step = mr_stand_in_next(stand_in, period_ms, times, drive->now_ms);
        }
        if (step == MR_STAND_IN_COMPARE) {
            times.double_ms = fmin(double_ms, mr_stand_in_bound_ms(period_ms, float_ms) + 12);
            mr_stand_in_decide(stand_in, period_ms, times, drive->now_ms);
            drive->comparisons++;
        }
        drive->float_frames += step != MR_STAND_IN_DOUBLE && stand_in->is_chosen;
    }
}

TEST(a_card_with_fast_fp64_never_even_tries_fp32)
{
    struct drive drive = {.ratio = 2};
    move(&drive, 600, 3, 1);
    assert_int_equal(drive.ratios, 0);
    for (int round = 0; round < 100; round++) {
        double float_ms = exp(test_uniform(0, 7));
        move(&drive, 60, float_ms * test_uniform(1, 20), float_ms);
        assert_int_equal(drive.float_frames + drive.comparisons, 0);
    }
    assert_int_equal(drive.ratios, 1);
}

TEST(it_stands_in_only_where_double_is_late_and_fp32_twice_as_fast)
{
    const struct {
        double period_ms, double_ms, float_ms;
        bool stands_in;
    } cases[] = {{PERIOD_MS, 17, 1.7, true},  {PERIOD_MS, 860, 24, true},
                 {PERIOD_MS, 9, 0.4, false},  {PERIOD_MS, 33, 24, false},
                 {PERIOD_MS, 40, 300, false}, {1000.0 / 240, 9, 0.4, false},
                 {100, 40, 2, false},         {100, 120, 2, true}};
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        struct drive drive = {.ratio = 64, .period_ms = cases[i].period_ms};
        move(&drive, 600, cases[i].double_ms, cases[i].float_ms);
        assert_int_equal(drive.float_frames, cases[i].stands_in ? 600 : 0);
        assert_in_range(drive.comparisons, 0, 3);
    }
}

TEST(the_choice_follows_the_view_and_a_view_on_the_line_costs_few_comparisons)
{
    struct drive drive = {.ratio = 64};
    move(&drive, 60, 80, 3);
    move(&drive, 60, 8, 0.3); /* zoomed out */
    assert_int_equal(drive.float_frames, 0);
    move(&drive, 5, 16, 0.6); /* the limit has doubled */
    assert_int_equal(drive.float_frames, 5);
    move(&drive, 60, 20, 90); /* among pixels that only `tuned` proves inside */
    assert_in_range(drive.float_frames, 0, 30);
    move(&drive, 300, 80, 3);
    move(&drive, 300, 4, 3); /* with no sign of it in fp32's time */
    assert_false(drive.stand_in.is_chosen);

    int comparisons = 0;
    for (int frame = 0; frame < 600; frame++) {
        move(&drive, 1, test_uniform(11, 14), 1);
        comparisons += drive.comparisons;
    }
    assert_in_range(comparisons, 1, 3);
    mr_stand_in_observe(&drive.stand_in, 30);
    assert_true(drive.stand_in.is_chosen);
    mr_stand_in_observe(&drive.stand_in, 2);
    move(&drive, 1, 2, 1);
    assert_int_equal(drive.float_frames, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_with_fast_fp64_never_even_tries_fp32),
        cmocka_unit_test(it_stands_in_only_where_double_is_late_and_fp32_twice_as_fast),
        cmocka_unit_test(the_choice_follows_the_view_and_a_view_on_the_line_costs_few_comparisons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
