/* Input, scheduling and panels, with no window. */
#include "kernels/clock.h"
#include "render/colour/palette.h"
#include "render/compute/auto_limit.h"
#include "tests/support/viewer_fixture.h"

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "0", "2", (struct mr_size){2000, 1000});
    state.timings.fp64_ratio = 2;
    input = (struct mr_input){.scale_x = 2, .scale_y = 2}; /* a dense screen */
    return 0;
}

static void press(SDL_Keycode key, SDL_Scancode place, Uint16 modifiers)
{
    send_event((SDL_Event){.key = {SDL_KEYDOWN, .keysym = {place, key, modifiers, 0}}});
}

static void come_to_rest(void)
{
    for (double now_ms = mr_now_ms(); mr_camera_is_moving(&state.camera);) {
        mr_camera_advance(&state.camera, now_ms += 16);
    }
}

static double number(const mpfr_t value)
{
    return mpfr_get_d(value, MPFR_RNDN);
}

static void finish_job(double kernel_ms)
{
    state.picture.settled = true;
    mr_schedule_finish(&schedule, &state,
                       &(struct mr_job_result){.request = schedule.request,
                                               .kernel_ms = kernel_ms,
                                               .iterations = 1e9,
                                               .differing = -1});
}

TEST(a_drag_on_a_dense_screen_moves_by_drawable_pixels)
{
    send_event(
        (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = 1, .state = 1, .x = 10, .y = 10}});
    send_event((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = 60, .y = 10}});
    send_event((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = 110, .y = 60}});
    NEAR(number(state.camera.view.re), -0.4, 1e-12);
    NEAR(number(state.camera.view.im), 0.2, 1e-12);
    press(SDLK_BACKSPACE, SDL_SCANCODE_BACKSPACE, 0);
    NEAR(number(state.camera.view.re), 0, 0);
}

TEST(a_touchpad_zooms_by_fractions_and_not_sideways)
{
    send_event((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .x = 3, .preciseX = 3}});
    assert_false(mr_camera_is_moving(&state.camera));
    send_event((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = 0.25F}});
    come_to_rest();
    NEAR(number(state.camera.view.span), 2 * exp2(-0.125), 1e-12);
}

TEST(a_brings_a_huge_limit_into_the_automatic_range)
{
    state.camera.view.iterations = MR_MAX_ITERATIONS;
    press(SDLK_a, SDL_SCANCODE_A, 0);
    assert_true(state.camera.auto_limit);
    assert_int_equal(state.camera.view.iterations, MR_MOST_AUTO_LIMIT);
}

TEST(keys_work_on_other_layouts)
{
    press(0x0437, SDL_SCANCODE_P, 0); /* Russian */
    assert_int_equal(state.palette.index, 1);
    press(0x044B, SDL_SCANCODE_S, KMOD_LCTRL);
    assert_true(state.wants.save && state.wants.screenshots == 0);
    press(SDLK_a, SDL_SCANCODE_Q, 0); /* French A, where Q is on a US keyboard */
    assert_false(state.wants.quit);
    press(SDLK_QUOTEDBL, SDL_SCANCODE_3, 0); /* French 3 */
    assert_string_equal(state.variant->name, "manual5");
    press(SDLK_9, SDL_SCANCODE_9, KMOD_RALT); /* German ] */
    send_event((SDL_Event){.text = {SDL_TEXTINPUT, .text = "]"}});
    press(SDLK_RIGHTBRACKET, SDL_SCANCODE_RIGHTBRACKET, 0); /* a US key acts once, not twice */
    send_event((SDL_Event){.text = {SDL_TEXTINPUT, .text = "]"}});
    assert_int_equal(state.camera.view.iterations, 4000);
}

static void type(SDL_Keycode key, SDL_Scancode place, Uint16 modifiers, char sign)
{
    press(key, place, modifiers);
    send_event((SDL_Event){.text = {SDL_TEXTINPUT, .text = {sign}}});
}

TEST(a_shifted_key_means_what_it_types)
{
    double span = mpfr_get_d(state.camera.view.span, MPFR_RNDN);
    type(SDLK_0, SDL_SCANCODE_0, KMOD_LSHIFT, '='); /* German */
    type(SDLK_1, SDL_SCANCODE_1, KMOD_RSHIFT, '+'); /* Swiss */
    assert_null(state.variant);
    type(SDLK_2, SDL_SCANCODE_2, KMOD_LSHIFT, '@'); /* US: it means nothing, so the key does */
    assert_ptr_equal(state.variant, &mr_variants[1]);
    type(SDLK_q, SDL_SCANCODE_Q, KMOD_RALT, '@'); /* German */
    assert_false(state.wants.quit);
    come_to_rest();
    assert_true(fabs(mpfr_get_d(state.camera.view.span, MPFR_RNDN) - span / 4) < 1e-9);
}

TEST(the_limit_stays_in_range)
{
    for (int i = 0; i < 40; i++) {
        press(SDLK_RIGHTBRACKET, SDL_SCANCODE_RIGHTBRACKET, 0);
    }
    assert_int_equal(state.camera.view.iterations, MR_MAX_ITERATIONS);
    for (int i = 0; i < 40; i++) {
        press(SDLK_LEFTBRACKET, SDL_SCANCODE_LEFTBRACKET, 0);
    }
    assert_int_equal(state.camera.view.iterations, 1);
}

TEST(the_ratio_is_measured_once_and_not_before_the_first_picture)
{
    double ratio = 63.6;
    state.timings.fp64_ratio = 0;
    assert_int_equal(next_job(0), MR_JOB_FRAME);
    finish_job(1);
    assert_int_equal(next_job(1000), MR_JOB_RATIO);
    mr_schedule_finish(&schedule, &state,
                       &(struct mr_job_result){.request = schedule.request, .data = &ratio});
    state.panels.shows_details = true;
    assert_true(shows("1/64 of FP32"));
    assert_int_equal(next_job(1000), MR_JOB_SHORT_RACE);
}

static bool offers_stand_in(double now_ms)
{
    assert_int_equal(next_job(now_ms), MR_JOB_FRAME);
    return schedule.request.period_ms > 0;
}

TEST(only_a_move_under_auto_gets_a_stand_in_and_double_then_has_the_last_word)
{
    assert_false(offers_stand_in(0));
    mr_camera_drag(&state.camera, 5, 0, 100);
    assert_false(offers_stand_in(100)); /* FP64 is fast */
    state.timings.fp64_ratio = 64;
    press(SDLK_RIGHTBRACKET, SDL_SCANCODE_RIGHTBRACKET, 0);
    assert_false(offers_stand_in(200));
    press(SDLK_5, SDL_SCANCODE_5, 0);
    mr_camera_drag(&state.camera, 5, 0, 300);
    assert_false(offers_stand_in(300));
    press(SDLK_0, SDL_SCANCODE_0, 0);
    mr_camera_drag(&state.camera, 5, 0, 400);
    assert_true(offers_stand_in(400));

    struct mr_job_result result = {.request = schedule.request, .kernel_ms = 1};
    state.picture.variant = result.request.variant = &mr_variants[MR_VARIANT_fp32];
    result.request.stands_in = state.camera.limit_raised = true;
    mr_schedule_finish(&schedule, &state, &result);
    assert_true(shows("This picture is fp32's"));
    assert_int_equal(state.timings.rows[MR_VARIANT_fp32].count, 0);
    assert_int_equal(next_job(420), MR_JOB_NONE); /* the drag may go on */
    state.paused = true;
    assert_true(mr_schedule_dispatch(&schedule, &state, &mailbox, 420) < 500);
    assert_false(offers_stand_in(500));
    assert_false(state.camera.limit_raised);

    mr_camera_drag(&state.camera, 5, 0, 600); /* as at the start of --dive */
    mr_schedule_follow(&schedule, &state, true, 600);
    assert_true(offers_stand_in(600));
}

TEST(refinement_follows_the_palette_and_stays_stopped_after_esc)
{
    state.paused = true;
    state.panels.timing_shown = false;
    next_job(0);
    finish_job(700);
    assert_int_equal(next_job(1000), MR_JOB_ANTIALIAS);
    press(SDLK_p, SDL_SCANCODE_P, 0);
    assert_int_equal(next_job(1001), MR_JOB_NONE);
    assert_int_equal(next_job(1002), MR_JOB_ANTIALIAS);
    assert_true(mr_palette_equal(&mailbox.job.palette, &state.palette));
    next_job(2000);
    press(SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0);
    assert_int_not_equal(next_job(2001), MR_JOB_ANTIALIAS);
    assert_int_not_equal(next_job(2002), MR_JOB_ANTIALIAS);
}

TEST(an_export_puts_off_a_race_and_voids_the_times_beside_it)
{
    next_job(0);
    finish_job(123);
    press(SDLK_b, SDL_SCANCODE_B, 0);
    assert_int_equal(next_job(1), MR_JOB_RACE);
    state.export.running = true;
    assert_int_equal(next_job(2), MR_JOB_NONE);
    assert_true(shows("exporting"));
    state.camera.size.width++;
    assert_int_equal(next_job(3), MR_JOB_FRAME);
    state.export.running = false;
    state.export.ended_ms = 4;
    finish_job(456);
    assert_false(shows("456 ms"));
    assert_int_equal(next_job(5), MR_JOB_RACE);
}

TEST(times_of_another_view_are_never_shown)
{
    next_job(0);
    finish_job(123);
    assert_true(shows("123 ms"));
    assert_int_equal(next_job(1), MR_JOB_FRAME);
    struct mr_job_result late = {.request = schedule.request, .kernel_ms = 123};
    state.camera.size.width++;
    next_job(2);
    mr_schedule_finish(&schedule, &state, &late);
    assert_false(shows("123 ms"));
    assert_int_equal(schedule.request.kind, MR_JOB_FRAME);
}

TEST(a_hidden_window_computes_nothing)
{
    state.paused = true;
    next_job(0);
    state.window.hidden = true;
    assert_int_equal(next_job(0), MR_JOB_NONE); /* not even a first frame, which it then owes */
    state.window.hidden = false;
    assert_int_equal(next_job(0), MR_JOB_FRAME);
    state.paused = false;
    finish_job(1);
    assert_int_equal(next_job(1), MR_JOB_FRAME);
    send_event((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_MINIMIZED}});
    assert_int_equal(next_job(2), MR_JOB_NONE);
    assert_int_equal(next_job(9000), MR_JOB_NONE);
    send_event((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_RESTORED}});
    assert_int_not_equal(next_job(9001), MR_JOB_NONE);
}

TEST(escape_closes_help_and_then_cancels_a_race)
{
    press(SDLK_h, SDL_SCANCODE_H, 0);
    press(SDLK_b, SDL_SCANCODE_B, 0);
    assert_int_equal(next_job(0), MR_JOB_RACE);
    for (size_t i = 0; i < mr_action_count(); i++) {
        const struct mr_action *action = mr_action_at(i);
        assert_true(!action->help || action->where || shows(action->help));
    }
    press(SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0);
    assert_true(next_job(1) == MR_JOB_RACE && !state.panels.open[MR_PANEL_HELP]);
    press(SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0);
    assert_int_equal(next_job(2), MR_JOB_FRAME);
}

TEST(the_panel_warns_of_wrong_counts_and_lost_precision)
{
    next_job(0);
    mr_schedule_finish(&schedule, &state,
                       &(struct mr_job_result){.request = schedule.request,
                                               .kernel_ms = 77,
                                               .differs_from = mr_variants});
    assert_true(shows("different-work") && !shows("77.0 ms") && !shows("Double precision"));
    OK(mr_view_set_span(&state.camera.view, "1e-5000", &error));
    next_job(1);
    assert_true(!shows("Double precision") && shows("4.00e+5000×") && shows("too deep"));
    assert_ptr_equal(schedule.request.variant, &mr_variants[MR_VARIANT_bla]);
    press(SDLK_1, SDL_SCANCODE_1, 0);
    assert_true(shows("Double precision"));
}

TEST(cholesky_takes_the_worker_and_the_arrows_until_it_is_closed)
{
    next_job(0);
    finish_job(1);
    press(SDLK_c, SDL_SCANCODE_C, 0);
    uint64_t measured = 0;
    for (int turn = 0; turn < 45; turn++) {
        assert_int_equal(next_job(1000), MR_JOB_CHOLESKY);
        struct mr_cholesky_race race = {.count = 1, .wanted_bytes = 512};
        mr_cholesky_state_next(&state.cholesky, false, &race.shape);
        race.rows[MR_CHOLESKY_tuned] = (struct mr_cholesky_row){
            .ran = true, .measurement = {true, .time = {5, 0.25, 0, 0, false}}};
        race.rows[MR_CHOLESKY_factor] =
            (struct mr_cholesky_row){.ran = true, .measurement.verdict = MR_VERDICT_DIFFERENT_WORK};
        strcpy(race.no_cusolver, "it is missing");
        measured |= (uint64_t)1 << (race.shape.n - 1);
        mr_schedule_finish(&schedule, &state,
                           &(struct mr_job_result){.request = schedule.request, .data = &race});
    }
    assert_int_equal(measured, UINT32_MAX);
    assert_true(shows("0.250 ms") && shows("different-work") && shows("not run: it is missing"));
    press(SDLK_UP, SDL_SCANCODE_UP, 0);
    press(SDLK_x, SDL_SCANCODE_X, 0);
    press(SDLK_RETURN, SDL_SCANCODE_RETURN, 0);
    assert_true(shows("solve 4×4") && shows("tuned: factors and") && !shows("0.250 ms") &&
                !shows("guarded"));
    press(SDLK_UP, SDL_SCANCODE_UP, 0);
    assert_true(shows("copy: a plain copy of the matrices and vectors"));
    press(SDLK_x, SDL_SCANCODE_X, 0);
    assert_true(shows("0.250 ms"));
    press(SDLK_RIGHT, SDL_SCANCODE_RIGHT, 0);
    press(SDLK_d, SDL_SCANCODE_D, 0);
    assert_true(shows("5×5 float") && !shows("0.250 ms") && !mr_camera_is_moving(&state.camera));
    assert_int_equal(next_job(1000), MR_JOB_CHOLESKY);
    press(SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0);
    assert_int_equal(next_job(1000), MR_JOB_NONE);
    assert_true(next_job(1000) != MR_JOB_NONE && !shows("5×5"));
}

TEST(rows_say_whether_they_are_still_updated_and_what_their_verdicts_rest_on)
{
    next_job(0);
    finish_job(1);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        assert_int_equal(mr_state_row_is_live(&state, i), i == MR_VARIANT_tuned);
    }
    assert_true(shows("live"));

    struct mr_race race = {.differing = -1};
    struct mr_measurement *control = &race.trial.measurements[MR_VARIANT_rolled];
    *control = (struct mr_measurement){true, .time = {1, 5, 5, 5, false}};
    race.trial.measurements[MR_VARIANT_tuned] = *control;
    mr_timings_add_race(&state.timings, &race);
    assert_true(!shows("live") && shows("measured") && shows("only 1 fitted"));
    assert_false(mr_state_row_is_live(&state, MR_VARIANT_tuned) || shows("throttled"));
    *control =
        (struct mr_measurement){true, {21, 5, 5, 5, false}, .clock = {MR_THROTTLE_POWER, 1200}};
    mr_timings_add_race(&state.timings, &race);
    assert_true(!shows("fitted") && shows("throttled by its power limit"));
}

TEST(live_rows_leave_out_interrupted_times_and_say_when_all_are)
{
    for (int i = 0; i < 10; i++) {
        struct mr_timed time = i < 6 ? (struct mr_timed){5.5, 0.5} : (struct mr_timed){5, 0};
        mr_timings_add_time(&state.timings, MR_VARIANT_rolled, time);
    }
    NEAR(mr_timings_measurement(&state.timings, MR_VARIANT_rolled).time.median_ms, 5, 0);
    assert_false(shows("card is shared"));
    for (int i = 0; i < MR_RECENT_TIMES; i++) {
        mr_timings_add_time(&state.timings, MR_VARIANT_rolled, (struct mr_timed){5.5, 0.5});
        mr_timings_add_time(&state.timings, MR_VARIANT_tuned, (struct mr_timed){1, 0});
    }
    assert_true(shows("card is shared"));
}

TEST(every_way_of_closing_u_gives_the_view_back)
{
    static const SDL_Keycode closers[] = {SDLK_u, SDLK_ESCAPE, SDLK_TAB, SDLK_c};
    OK(mr_view_set_span(&state.camera.view, "1e-30", &error));
    struct mr_view own;
    mr_view_init(&own);
    mr_view_copy(&own, &state.camera.view);
    for (size_t i = 0; i < MR_COUNT(closers); i++) {
        state.camera.auto_limit = i % 2;
        press(SDLK_u, SDL_SCANCODE_U, 0);
        assert_false(mr_view_equal(&state.camera.view, &own));
        press(SDLK_PLUS, SDL_SCANCODE_UNKNOWN, 0);
        come_to_rest();
        press(closers[i], SDL_SCANCODE_UNKNOWN, 0);
        assert_true(mr_view_equal(&state.camera.view, &own) && state.camera.auto_limit == i % 2);
    }
    mr_view_destroy(&own);
    press(SDLK_u, SDL_SCANCODE_U, 0);
    press(SDLK_HOME, SDL_SCANCODE_HOME, 0); /* but a place that was chosen meanwhile stays */
    press(SDLK_u, SDL_SCANCODE_U, 0);
    NEAR(number(state.camera.view.span), 2.5, 0);
}

TEST(no_two_actions_share_a_key)
{
    for (size_t i = 0; i < mr_action_count(); i++) {
        const struct mr_action *action = mr_action_at(i);
        state.panels = (struct mr_open_panels){0};
        state.panels.open[action->where] = action->where != MR_PANEL_NONE;
        for (size_t k = 0; k < MR_COUNT(action->keys) && action->keys[k]; k++) {
            unsigned modifiers =
                (action->control ? MR_WITH_CONTROL : 0U) | (action->shift ? MR_WITH_SHIFT : 0U);
            assert_ptr_equal(mr_action_find(&state, action->keys[k], modifiers), action);
        }
    }
}

TEST(palettes_have_no_steps)
{
    static struct mr_palette palette;
    static struct mr_colour_table table;
    assert_true(mr_palette_count() >= 5);
    for (size_t index = 0; index < mr_palette_count(); index++) {
        OK(mr_palette_built_in(&palette, index, &error));
        mr_palette_table(&palette, &table);
        const uint8_t *bytes = (const uint8_t *)table.colours;
        for (int i = 0; i < 4 * MR_CYCLE_LENGTH; i++) {
            NEAR(bytes[i], bytes[(i + 4) % (4 * MR_CYCLE_LENGTH)], 2);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_drag_on_a_dense_screen_moves_by_drawable_pixels),
        CASE(a_touchpad_zooms_by_fractions_and_not_sideways),
        CASE(a_brings_a_huge_limit_into_the_automatic_range),
        CASE(keys_work_on_other_layouts),
        CASE(a_shifted_key_means_what_it_types),
        CASE(the_limit_stays_in_range),
        CASE(the_ratio_is_measured_once_and_not_before_the_first_picture),
        CASE(only_a_move_under_auto_gets_a_stand_in_and_double_then_has_the_last_word),
        CASE(refinement_follows_the_palette_and_stays_stopped_after_esc),
        CASE(an_export_puts_off_a_race_and_voids_the_times_beside_it),
        CASE(times_of_another_view_are_never_shown),
        CASE(a_hidden_window_computes_nothing),
        CASE(escape_closes_help_and_then_cancels_a_race),
        CASE(the_panel_warns_of_wrong_counts_and_lost_precision),
        CASE(cholesky_takes_the_worker_and_the_arrows_until_it_is_closed),
        CASE(rows_say_whether_they_are_still_updated_and_what_their_verdicts_rest_on),
        CASE(live_rows_leave_out_interrupted_times_and_say_when_all_are),
        CASE(every_way_of_closing_u_gives_the_view_back),
        CASE(no_two_actions_share_a_key),
        CASE(palettes_have_no_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
