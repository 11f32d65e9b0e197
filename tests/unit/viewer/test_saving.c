/* The export panel's keys and words, an export's plan and progress, and quitting. No window. */
#include "app/explorer/viewer/save/export.h"
#include "tests/support/viewer_fixture.h"

static struct mr_error problem;

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("-0.75", "0.1", "0.001", (struct mr_size){1280, 720});
    state.save.screen = (struct mr_size){1365, 767};
    state.save.has_ffmpeg = true;
    press_key(SDLK_e, KMOD_LSHIFT);
    return 0;
}

static bool plans(uint32_t width, uint32_t height, uint32_t frames)
{
    struct mr_export_plan plan;
    bool ok = mr_export_plan_init_chosen(&plan, &state, &problem) && plan.size.width == width &&
              plan.size.height == height && plan.frames == frames;
    mr_export_plan_destroy(&plan);
    return ok;
}

static void retype(const char *text)
{
    for (size_t i = 0; i < sizeof state.save.typed; i++) {
        press_key(SDLK_BACKSPACE, 0);
    }
    mr_actions_type(&state, text);
}

TEST(the_arrows_choose_what_is_saved_and_its_size)
{
    assert_true(plans(1365, 767, 1));
    press_key(SDLK_DOWN, 0);
    assert_true(plans(1920, 1080, 6 * 30)); /* between 11 and 12 doublings, at two a second */
    press_key(SDLK_RIGHT, 0);
    assert_true(plans(3840, 2160, 6 * 30));
    press_key(SDLK_LEFT, 0);
    press_key(SDLK_LEFT, 0);
    assert_true(plans(1364, 766, 6 * 30));
    assert_false(mr_camera_is_moving(&state.camera));
    press_key(SDLK_3, 0);
    assert_string_equal(state.variant->name, "manual5");
}

TEST(the_main_panel_is_drawn_with_a_picked_kernel_while_a_size_is_typed)
{
    press_key(SDLK_3, 0);
    state.panels.typing = MR_PANEL_SAVE;
    assert_true(shows("Does unrolling help?"));
}

TEST(a_typed_size_is_read_or_refused_with_its_cause)
{
    press_key(SDLK_LEFT, 0);
    static const char *const good[] = {"600x400", " 600 X 400 ", "600×400", "600 400", "600*400"};
    for (size_t i = 0; i < MR_COUNT(good); i++) {
        retype(good[i]);
        assert_true(plans(600, 400, 1));
    }
    static const char *const bad[][2] = {
        {"", "such as"},    {"600", "such as"},   {"6x4x2", "such as"},       {"1,920", "such as"},
        {"0x400", "65536"}, {"65537x1", "65536"}, {"4294967896x400", "65536"}};
    for (size_t i = 0; i < MR_COUNT(bad); i++) {
        retype(bad[i][0]);
        assert_false(plans(600, 400, 1));
        assert_non_null(strstr(problem.message, bad[i][1]));
    }
    press_key(SDLK_3, 0);
    assert_null(state.variant);
    press_key(SDLK_ESCAPE, 0);
    assert_false(mr_actions_are_typing(&state));
}

TEST(only_a_video_needs_even_sides)
{
    press_key(SDLK_DOWN, 0);
    press_key(SDLK_RIGHT, 0);
    press_key(SDLK_RIGHT, 0);
    retype("601x400");
    assert_false(plans(601, 400, 6 * 30));
    assert_non_null(strstr(problem.message, "even"));
    state.save.has_ffmpeg = false;
    assert_true(plans(601, 400, 6 * 30));
    assert_true(shows("ffmpeg"));
}

TEST(home_is_exported_as_if_there_were_no_panel)
{
    struct mr_location home;
    mr_location_init(&home);
    assert_true(mr_location_built_in(&home, 0, &problem));
    mr_view_copy(&state.camera.view, &home.view);
    state.panels.covered_pixels = 600;
    mr_state_move_beside_panel(&state, &state.camera.view);
    assert_false(mr_view_equal(&state.camera.view, &home.view));
    state.camera.view.iterations = home.view.iterations = 4321;
    struct mr_export_plan plan;
    mr_export_plan_init(&plan, &state, MR_4K);
    assert_true(mr_view_equal(&plan.view, &home.view));
    mr_export_plan_destroy(&plan);
    mr_location_destroy(&home);
    press_key(SDLK_DOWN, 0);
    assert_false(plans(1920, 1080, 4 * 30));
    assert_non_null(strstr(problem.message, "Zoom in first"));
}

TEST(an_estimate_is_rounded_and_worded_as_one)
{
    assert_true(shows("estimating"));
    static const struct {
        double seconds;
        const char *words;
    } cases[] = {{0.2, "a second or so"},
                 {7.3, "roughly 7 s"},
                 {43, "roughly 45 s"},
                 {200, "roughly 3 min"},
                 {7000, "roughly 2 hours"}};
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        state.save.estimate_ms = 1e3 * cases[i].seconds;
        assert_true(shows(cases[i].words));
    }
}

TEST(progress_shows_with_no_panel_and_quitting_waits_for_it)
{
    press_key(SDLK_TAB, 0);
    state.export = (struct mr_export_state){.running = true, .size = MR_4K, .step = "starting"};
    assert_true(shows("Saving 3840×2160 picture") && shows("starting"));
    press_key(SDLK_q, 0);
    assert_false(mr_export_lets_quit(&state));
    assert_true(shows("Quitting once this is saved"));
    state.wants.quit = state.wants.interrupted = true;
    assert_true(mr_export_lets_quit(&state));
}

TEST(progress_covers_no_button_at_any_size)
{
    press_key(SDLK_ESCAPE, 0);
    state.export = (struct mr_export_state){.running = true, .size = MR_4K};
    for (int round = 0; round < 300; round++) {
        struct mr_size size = {test_between(400, 2000), test_between(300, 1200)};
        state.camera.size = round < 3 ? (struct mr_size){800, 600} : size;
        state.panels.text_scale = 1 + 0.5 * (round % 3);
        state.panels.timing_shown = round % 2; /* without the panel, the row has one more button */
        state.panels.pointer_x = 50 * mr_toolbar_scale(&state);
        state.panels.pointer_y = state.camera.size.height - 25 * mr_toolbar_scale(&state);
        const struct mr_draw_target *last = button_named(round % 2 ? "?" : "Panel");
        CHECK(last, "the buttons are hidden");
        struct mr_box button = last->box;
        double scale = mr_panels_scale(&state);
        struct mr_box box =
            mr_export_progress_box(&state, (struct mr_box){0, 0, state.camera.size.width / scale,
                                                           state.camera.size.height / scale});
        CHECK(box.x > button.x + button.width || box.y + box.height < button.y,
              "a button is covered at %ux%u", state.camera.size.width, state.camera.size.height);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_arrows_choose_what_is_saved_and_its_size),
        CASE(the_main_panel_is_drawn_with_a_picked_kernel_while_a_size_is_typed),
        CASE(a_typed_size_is_read_or_refused_with_its_cause),
        CASE(only_a_video_needs_even_sides),
        CASE(home_is_exported_as_if_there_were_no_panel),
        CASE(an_estimate_is_rounded_and_worded_as_one),
        CASE(progress_shows_with_no_panel_and_quitting_waits_for_it),
        CASE(progress_covers_no_button_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
