/* The race that starts by itself, and what the rows may claim, with no window. */
#include "app/explorer/viewer/state/timing_status.h"
#include "tests/support/viewer_fixture.h"

static double now_ms;

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "0", "2", (struct mr_size){2000, 1000});
    state.timings.fp64_ratio = 2;
    return 0;
}

static enum mr_job_kind job_after(double wait_ms)
{
    return next_job(now_ms += wait_ms);
}

static void finish(struct mr_job_result result)
{
    result.request = schedule.request;
    mr_schedule_finish(&schedule, &state, &result);
}

static void draw_frame(double kernel_ms)
{
    assert_int_equal(job_after(1), MR_JOB_FRAME);
    state.picture.settled = true;
    finish((struct mr_job_result){.kernel_ms = kernel_ms, .iterations = 1e9, .differing = -1});
}

/* Kernel i is i + 1 times as fast as rolled, on a picture whose sides are divided by `divisor`. */
static void run_short_race(uint32_t divisor)
{
    assert_int_equal(job_after(1000), MR_JOB_SHORT_RACE);
    struct mr_race race = {
        .size = {2000 / divisor, 1000 / divisor}, .is_shrunk = divisor > 1, .iterations = 5e7};
    for (size_t i = 0; i < mr_variant_count(); i++) {
        double ms = 60 / (double)(i + 1);
        race.ran[i] = schedule.request.with_deep || mr_variant_is_direct(&mr_variants[i]);
        if (race.ran[i]) {
            race.trial.measurements[i] =
                (struct mr_measurement){true, .time = {20, ms, ms, ms, false}};
        }
    }
    finish((struct mr_job_result){.data = &race});
}

static struct mr_measurement row(size_t variant)
{
    return mr_timings_measurement(&state.timings, variant);
}

TEST(verdicts_come_at_rest_once_and_with_no_notice)
{
    draw_frame(7);
    assert_int_equal(mr_timing_status_of(&state), MR_TIMING_LIVE);
    draw_frame(7);
    assert_int_equal(mr_timing_status_of(&state), MR_TIMING_MEASURING);
    run_short_race(1);
    assert_int_equal(row(MR_VARIANT_manual5).verdict, MR_VERDICT_FASTER);
    assert_int_equal(mr_timings_row_status(&state.timings, MR_VARIANT_bla), MR_ROW_WAITING);
    state.variant = &mr_variants[MR_VARIANT_pragma5];
    now_ms += 1e6;
    draw_frame(7);
    draw_frame(7);
    assert_int_equal(mr_timing_status_of(&state), MR_TIMING_RACED);
    assert_string_equal(state.notice.text, "");
}

TEST(the_short_race_yields_to_a_move_a_key_a_panel_and_an_export)
{
    draw_frame(7);
    assert_int_equal(job_after(1000), MR_JOB_SHORT_RACE);
    state.camera.view.iterations++;
    draw_frame(7);
    assert_int_equal(job_after(1000), MR_JOB_SHORT_RACE);
    state.variant = &mr_variants[MR_VARIANT_rolled];
    draw_frame(7);
    bool *const reasons[] = {&state.panels.open[MR_PANEL_DIAL],
                             &state.panels.open[MR_PANEL_CHOLESKY], &state.window.hidden};
    for (size_t i = 0; i < MR_COUNT(reasons); i++) {
        assert_int_equal(job_after(1), MR_JOB_SHORT_RACE);
        *reasons[i] = true;
        assert_int_equal(job_after(1), MR_JOB_NONE);
        *reasons[i] = false;
    }
    assert_int_equal(job_after(1), MR_JOB_SHORT_RACE);
    state.export.running = true;
    assert_int_not_equal(job_after(1), MR_JOB_SHORT_RACE);
    assert_string_equal(state.notice.text, "");
}

TEST(rows_that_come_into_sight_join_a_new_race)
{
    draw_frame(7);
    run_short_race(1);
    state.timings.shows_deep = true;
    run_short_race(1);
    NEAR(row(MR_VARIANT_bla).speedup, 7, 1e-12);
    state.timings.shows_deep = false;
    state.variant = mr_variant_with_factor(MR_FORM_DEFERRED, 32);
    draw_frame(7);
    assert_int_equal(job_after(1), MR_JOB_SHORT_RACE);
    assert_true(schedule.request.variant == state.variant && schedule.request.with_deep);
}

TEST(a_race_that_gives_up_is_not_tried_again)
{
    draw_frame(7);
    assert_int_equal(job_after(1000), MR_JOB_SHORT_RACE);
    finish((struct mr_job_result){.refusal = {"cancelled"}});
    draw_frame(7);
    assert_int_equal(mr_timings_row_status(&state.timings, MR_VARIANT_rolled), MR_ROW_TOO_SLOW);
    assert_string_equal(state.notice.text, "");
}

TEST(a_paused_window_races_antialiases_and_sleeps_with_no_live_row)
{
    state.paused = true;
    draw_frame(7);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        assert_false(mr_state_row_is_live(&state, i));
    }
    run_short_race(1);
    assert_int_equal(job_after(1), MR_JOB_ANTIALIAS);
    state.picture.samples_shown = state.samples;
    finish((struct mr_job_result){0});
    assert_true(isinf(mr_schedule_dispatch(&schedule, &state, &mailbox, now_ms)));
    assert_int_equal(schedule.request.kind, MR_JOB_NONE);
    assert_int_equal(mr_timing_status_of(&state), MR_TIMING_PAUSED);
}

TEST(frames_drawn_at_different_moments_give_no_ratio)
{
    draw_frame(37);
    state.variant = &mr_variants[MR_VARIANT_rolled];
    draw_frame(10);
    assert_true(row(MR_VARIANT_tuned).time.median_ms == 37 && row(MR_VARIANT_tuned).speedup == 0);
}

TEST(a_ratio_from_a_noisy_race_is_an_estimate)
{
    draw_frame(7);
    run_short_race(1);
    state.timings.race.measurements[MR_VARIANT_tuned].time.q3_ms *= 2;
    assert_true(mr_timings_speedup_is_rough(&state.timings, MR_VARIANT_tuned));
    assert_int_equal(row(MR_VARIANT_tuned).verdict, MR_VERDICT_FASTER);
    assert_false(mr_timings_speedup_is_rough(&state.timings, MR_VARIANT_manual5));
}

TEST(a_smaller_pictures_times_are_not_mixed_with_the_windows)
{
    draw_frame(7);
    run_short_race(4);
    state.variant = &mr_variants[MR_VARIANT_bla];
    draw_frame(7);
    assert_int_equal(mr_timings_size(&state.timings, state.camera.size).width, 500);
    assert_int_equal(row(MR_VARIANT_bla).time.samples, 0);
    NEAR(state.timings.iterations[MR_FAMILY_DEEP], 5e7, 0);
}

TEST(a_kernel_is_not_blamed_for_differing_from_a_wrong_one)
{
    draw_frame(7);
    run_short_race(1);
    state.timings.rows[MR_VARIANT_tuned].wrong = true;
    state.variant = &mr_variants[MR_VARIANT_manual5];
    job_after(1);
    finish((struct mr_job_result){.differs_from = &mr_variants[MR_VARIANT_tuned]});
    assert_true(row(MR_VARIANT_manual5).correct && !row(MR_VARIANT_tuned).correct);
}

TEST(u_gives_back_the_race_unless_the_kernels_have_changed)
{
    draw_frame(7);
    run_short_race(2);
    for (int forced = 0; forced < 2; forced++) {
        mr_state_show_panel(&state, MR_PANEL_PAIR, true);
        job_after(1);
        assert_false(state.timings.raced);
        mr_timings_add_race(&state.timings, &(struct mr_race){0}); /* B, on U's view */
        mr_schedule_follow(&schedule, &state, forced, now_ms);
        mr_state_show_panel(&state, MR_PANEL_PAIR, false);
        job_after(1);
        NEAR(row(MR_VARIANT_manual5).speedup, forced ? 0 : 3, 1e-12);
        assert_int_equal(mr_timings_are_shrunk(&state.timings, state.camera.size), !forced);
    }
}

TEST(a_run_of_frames_races_every_kernel_at_full_size)
{
    state.timings.times_in_full = true;
    draw_frame(7);
    assert_int_equal(job_after(1000), MR_JOB_SHORT_RACE);
    assert_true(schedule.request.least_size.width == 2000 && schedule.request.with_deep);
    struct mr_race cut_short = {.size = state.camera.size, .ran = {true}};
    cut_short.trial.measurements[0] = (struct mr_measurement){true, .time = {1, 9, 9, 9, false}};
    finish((struct mr_job_result){.data = &cut_short});
    draw_frame(7); /* and no second race */
    assert_int_equal(row(MR_VARIANT_rolled).time.samples, 1);
}

TEST(b_times_no_smaller_picture_than_the_short_race)
{
    draw_frame(7);
    run_short_race(4);
    state.wants.race = true;
    assert_int_equal(job_after(1), MR_JOB_RACE);
    assert_int_equal(schedule.request.least_size.width, 500);
}

TEST(ghosts_call_for_one_race_at_their_size)
{
    draw_frame(7);
    run_short_race(4);
    state.ghosts.has_times = true;
    mr_view_copy(&state.ghosts.view, &state.camera.view);
    state.ghosts.size = (struct mr_size){1000, 600}; /* from a window of another shape */
    draw_frame(7);
    state.ghosts.size.height = 500;
    run_short_race(4); /* their size proves too slow */
    assert_int_equal(schedule.request.sought_size.width, 1000);
    draw_frame(7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(verdicts_come_at_rest_once_and_with_no_notice),
        CASE(the_short_race_yields_to_a_move_a_key_a_panel_and_an_export),
        CASE(rows_that_come_into_sight_join_a_new_race),
        CASE(a_race_that_gives_up_is_not_tried_again),
        CASE(a_paused_window_races_antialiases_and_sleeps_with_no_live_row),
        CASE(frames_drawn_at_different_moments_give_no_ratio),
        CASE(a_ratio_from_a_noisy_race_is_an_estimate),
        CASE(a_smaller_pictures_times_are_not_mixed_with_the_windows),
        CASE(a_kernel_is_not_blamed_for_differing_from_a_wrong_one),
        CASE(u_gives_back_the_race_unless_the_kernels_have_changed),
        CASE(a_run_of_frames_races_every_kernel_at_full_size),
        CASE(b_times_no_smaller_picture_than_the_short_race),
        CASE(ghosts_call_for_one_race_at_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
