/* The inset, and a Julia set as the window's view, with no window. */
#include "app/explorer/viewer/input/zoom_box.h"
#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/julia.h"
#include "app/explorer/viewer/save/export_plan.h"
#include "tests/support/viewer_fixture.h"

/* A pixel is 1/256 wide, and the pixel (WIDTH / 2, HEIGHT / 2) has its corner at 0. */
#define WIDTH 1600
#define HEIGHT 768

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "0", "3", (struct mr_size){WIDTH, HEIGHT});
    return 0;
}

/* Ticks until the view rests. */
static void settle(void)
{
    do {
        mr_camera_advance(&state.camera, state.camera.advanced_ms + 50);
        mr_julia_keep_to_doubles(&state);
        mr_inset_state_follow(&state.inset, mr_inset_panel_pixels(&state), &state.camera,
                              state.pointer, &state.palette);
    } while (mr_camera_is_moving(&state.camera));
}

static void send(SDL_Event event)
{
    send_event(event);
    settle();
}

static void press(SDL_Keycode key, Uint16 modifiers)
{
    press_key(key, modifiers);
    settle();
}

static void point(double x, double y)
{
    send((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = (int)x, .y = (int)y}});
}

static void button(Uint8 position, Uint8 clicks)
{
    send((SDL_Event){.button = {position == SDL_PRESSED ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                .button = SDL_BUTTON_LEFT, .state = position, .clicks = clicks,
                                .x = (int)input.x, .y = (int)input.y}});
}

static void click(Uint8 clicks)
{
    button(SDL_PRESSED, clicks);
    button(SDL_RELEASED, clicks);
}

static void click_named(const char *name)
{
    const struct mr_draw_target *target = button_named(name);
    assert_non_null(target);
    struct mr_box box = target->box;
    point(box.x + box.width / 2, box.y + box.height / 2);
    click(1);
}

static void assert_c(struct mr_julia c, double re, double im, double tolerance)
{
    assert_true(c.is_set);
    NEAR(c.re, re, tolerance);
    NEAR(c.im, im, tolerance);
}

TEST(the_inset_follows_the_pointer_on_the_picture_and_a_click_opens_it)
{
    click_named("Julia");
    point(864, 192);
    assert_c(state.inset.wanted.julia, 64.5 / 256, 191.5 / 256, 1e-4);
    struct mr_julia shown = state.inset.wanted.julia;
    click_named("inset"); /* the pointer is on a panel, so c stays */
    assert_true(mr_julia_equal(state.camera.view.julia, shown));
    assert_false(state.inset.wanted.julia.is_set);
    press(SDLK_BACKSPACE, 0);
    assert_false(state.camera.view.julia.is_set);
    NEAR(mpfr_get_d(state.camera.view.re, MPFR_RNDN), 0, 0);

    point(544, 384);
    click(1);
    assert_c(state.camera.view.julia, -255.5 / 256, -0.5 / 256, 1e-4);
    click_named("open map");
    assert_false(state.camera.view.julia.is_set);
}

TEST(a_double_click_still_zooms_and_a_click_without_the_inset_opens_nothing)
{
    point(900, 300);
    click(1);
    assert_false(state.camera.view.julia.is_set);
    press(SDLK_y, 0);
    click(1);
    click(2);
    assert_false(state.camera.view.julia.is_set);
    NEAR(mpfr_get_d(state.camera.view.span, MPFR_RNDN), 1.5, 1e-9);
}

TEST(dragging_the_mark_changes_only_c_and_is_one_step_back)
{
    press(SDLK_y, 0);
    press(SDLK_y, KMOD_SHIFT);
    struct mr_julia first = state.camera.view.julia;
    double re = mpfr_get_d(state.camera.view.re, MPFR_RNDN);
    struct mr_box map = state.inset.box;
    point(map.x + map.width / 2, map.y + map.height / 2);
    button(SDL_PRESSED, 1);
    assert_c(state.camera.view.julia, -0.625, 0, 0.01);
    point(map.x + map.width / 2, map.y + map.height / 4);
    assert_c(state.camera.view.julia, -0.625, 0.625, 0.02);
    point(map.x + map.width / 2, 1); /* the mark stays on the map */
    button(SDL_RELEASED, 1);
    assert_c(state.camera.view.julia, -0.625, 1.25, 0.01);
    NEAR(mpfr_get_d(state.camera.view.re, MPFR_RNDN), re, 0);
    press(SDLK_BACKSPACE, 0);
    assert_true(mr_julia_equal(state.camera.view.julia, first));

    point(map.x + 5, map.y + 5);
    send((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = 4}});
    NEAR(mpfr_get_d(state.inset.wanted.span, MPFR_RNDN), 2.5 / 4, 1e-9);
    NEAR(mpfr_get_d(state.camera.view.re, MPFR_RNDN), re, 0);
}

TEST(the_zoom_stops_before_blocks_and_says_so)
{
    press(SDLK_y, KMOD_SHIFT);
    for (int i = 0; i < 60; i++) {
        press(SDLK_PLUS, 0);
    }
    assert_non_null(strstr(state.notice.text, "Double precision ends"));
    assert_true(mpfr_cmp_d(state.camera.view.span, 1e-4) < 0);
    for (int larger = 0; larger < 2; larger++) {
        struct mr_view *view = &state.camera.view;
        NEAR(mpfr_get_d(view->span, MPFR_RNDN) / mr_view_least_span(view, state.camera.size), 1,
             1e-9);
        assert_false(mr_view_exceeds_double(view, state.camera.size));
        state.camera.size.height *= 2;
        settle();
    }
}

static bool can_export(const char *size)
{
    struct mr_export_plan plan;
    state.save.sizes[false] = MR_SAVE_TYPED;
    g_strlcpy(state.save.typed, size, sizeof state.save.typed);
    bool ok = mr_export_plan_init_chosen(&plan, &state, &(struct mr_error){""});
    mr_export_plan_destroy(&plan);
    return ok;
}

TEST(a_poster_that_would_show_blocks_is_refused)
{
    press(SDLK_y, KMOD_SHIFT);
    mpfr_set_d(state.camera.view.span, 1e-30, MPFR_RNDN);
    settle();
    assert_true(can_export("7680x4320"));
    assert_false(can_export("100x60000"));
}

TEST(deep_kernels_and_the_dive_do_not_apply_to_a_julia_set)
{
    press(SDLK_7, 0);
    press(SDLK_o, 0);
    press(SDLK_y, KMOD_SHIFT);
    assert_null(state.variant);
    assert_null(state.timings.chosen_control);
    assert_null(button_named("deep kernels"));
    static const SDL_Keycode keys[] = {SDLK_6, SDLK_7, SDLK_8, SDLK_n};
    for (size_t i = 0; i < MR_COUNT(keys); i++) {
        state.notice.text[0] = '\0';
        press_key(keys[i], 0);
        assert_non_null(strstr(state.notice.text, "does not apply to a Julia set"));
        assert_true(!state.variant && !state.wants.search);
    }
}

TEST(a_box_zooms_within_the_julia_set_and_y_closes_the_help_that_hides_the_inset)
{
    press(SDLK_y, KMOD_SHIFT);
    struct mr_julia c = state.camera.view.julia;
    state.zoom_box = (struct mr_box){900, 300, 100, HEIGHT / 4.0};
    mr_zoom_box_enter(&state);
    mr_camera_advance(&state.camera, state.camera.advanced_ms + 50);
    assert_true(mr_camera_is_diving(&state.camera) && mr_julia_equal(state.camera.view.julia, c));
    settle();
    assert_true(mr_julia_equal(state.camera.view.julia, c));
    press(SDLK_y, 0);
    press(SDLK_h, 0);
    assert_null(button_named("inset"));
    press(SDLK_y, 0);
    assert_non_null(button_named("inset"));
    press(SDLK_ESCAPE, 0);
    assert_null(button_named("inset"));
}

TEST(no_flight_leads_to_another_set)
{
    struct mr_location location;
    mr_location_init(&location);
    mr_view_show_julia(&location.view, -1, 0);
    location.has_view = true;
    mr_arrival_open(&state, &location, "a file", MR_ARRIVE_BY_FLIGHT);
    assert_true(mr_view_same_place(&state.camera.view, &location.view));
    mr_location_destroy(&location);
}

TEST(no_time_taken_beside_the_inset_enters_a_row_and_the_race_waits_for_it)
{
    assert_int_equal(next_job(1), MR_JOB_FRAME);
    struct mr_job_result frame = {schedule.request, .kernel_ms = 5, .differing = -1};
    const struct mr_timing_row *row = &state.timings.rows[MR_VARIANT_tuned];
    state.picture.settled = state.inset.is_busy = true;
    mr_schedule_finish(&schedule, &state, &frame);
    press_key(SDLK_b, 0);
    assert_int_equal(next_job(1e3), MR_JOB_NONE);
    state.inset.is_busy = false;
    state.followed_ms = 2e3;
    mr_schedule_finish(&schedule, &state, &frame); /* it began before the inset was done */
    assert_int_equal(row->count, 0);
    frame.request.posted_ms = 2e3;
    mr_schedule_finish(&schedule, &state, &frame);
    assert_int_equal(row->count, 1);
    assert_int_equal(next_job(2e3), MR_JOB_RACE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_inset_follows_the_pointer_on_the_picture_and_a_click_opens_it),
        CASE(a_double_click_still_zooms_and_a_click_without_the_inset_opens_nothing),
        CASE(dragging_the_mark_changes_only_c_and_is_one_step_back),
        CASE(the_zoom_stops_before_blocks_and_says_so),
        CASE(a_poster_that_would_show_blocks_is_refused),
        CASE(deep_kernels_and_the_dive_do_not_apply_to_a_julia_set),
        CASE(a_box_zooms_within_the_julia_set_and_y_closes_the_help_that_hides_the_inset),
        CASE(no_flight_leads_to_another_set),
        CASE(no_time_taken_beside_the_inset_enters_a_row_and_the_race_waits_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
