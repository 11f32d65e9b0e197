/* The main panel's answer, its folds, and the buttons, with no window. */
#include "app/explorer/viewer/panels/timing/answer.h"
#include "tests/support/viewer_fixture.h"

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("-0.75", "0", "2.5", (struct mr_size){1280, 720});
    mr_timings_set_scene(&state.timings, 1, MR_VARIANT_rolled);
    strcpy(state.back_end.device.driver, "580");
    return 0;
}

static bool point(int x, int y)
{
    return send_event((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = x, .y = y}});
}

static bool point_at(const char *name)
{
    CHECK(button_named(name), "there is no button '%s'", name);
    struct mr_box box = button_named(name)->box;
    double scale = mr_panels_scale(&state);
    return point((int)((box.x + box.width / 2) * scale), (int)((box.y + box.height / 2) * scale));
}

static void click(const char *name)
{
    point_at(name);
    SDL_Event event = {.button = {SDL_MOUSEBUTTONDOWN, .button = 1, .state = 1, .x = (int)input.x,
                                  .y = (int)input.y}};
    send_event(event);
    event.type = SDL_MOUSEBUTTONUP;
    event.button.state = 0;
    send_event(event);
}

/* A race of the kernels from the scene's control on. A negative time is a wrong result. */
static void race(const double times_ms[5], double noise)
{
    struct mr_race race = {.size = state.camera.size,
                           .differing = -1,
                           .float_differing = -1,
                           .trial.noise_floor = noise};
    for (size_t i = 0; i < 5 && times_ms[i] != 0; i++) {
        double ms = times_ms[i];
        race.ran[state.timings.control + i] = true;
        race.trial.measurements[state.timings.control + i] = (struct mr_measurement){
            ms > 0, .time = {ms > 0 ? 50 : 0, ms, 0.9999 * ms, 1.0001 * ms, false}};
    }
    mr_timings_add_race(&state.timings, &race);
}

static const double usual_ms[] = {10, 10, 8, 5, 2.5};

static const char *answer(void)
{
    static struct mr_answer latest;
    latest = mr_answer_of(&state);
    return latest.text;
}

TEST(the_answer_follows_the_measurements)
{
    static const struct {
        double times_ms[5], noise;
        const char *answer;
    } cases[] = {
        {{10, 10, 8, 5, 2.5},
         0.001,
         "The pragma changes nothing, unrolling by hand helps (1.25×), and tuned is fastest "
         "(4.00×)."},
        {{10, 8, 20, 2, 2.5},
         0.001,
         "The pragma helps (1.25×), unrolling by hand hurts (0.50×), and deferred is fastest "
         "(5.00×)."},
        {{10, 20, 10, 5.01, 5},
         0.001,
         "The pragma hurts (0.50×), unrolling by hand changes nothing, and tuned looks fastest "
         "(2.00×)."},
        {{21, 21, 21, 7, 1},
         0.2,
         "Neither the pragma nor unrolling by hand has a clear effect, and tuned is fastest "
         "(~21×)."},
        {{10, 9, 11, 9, 8},
         0.5,
         "Neither the pragma nor unrolling by hand has a clear effect, and nothing clearly beats "
         "rolled."},
        {{10, -1, 10, 5, -1},
         0.001,
         "The pragma does different work, unrolling by hand changes nothing, and deferred is "
         "fastest (2.00×)."},
        {{-1, 10, 10, 5, 5},
         0.001,
         "The plain loop failed its check, so there is nothing to compare with."},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        mr_timings_set_scene(&state.timings, i + 2, MR_VARIANT_rolled);
        race(cases[i].times_ms, cases[i].noise);
        assert_string_equal(answer(), cases[i].answer);
    }
}

TEST(the_answer_is_about_rolled_whatever_the_control)
{
    race(usual_ms, 0.001);
    state.timings.chosen_control = &mr_variants[MR_VARIANT_deferred];
    assert_string_equal(answer(), "Against rolled, the pragma changes nothing, unrolling by hand "
                                  "helps (1.25×), and tuned is fastest (4.00×).");
    assert_true(shows("0.50×"));
}

TEST(there_is_no_answer_without_a_clean_race)
{
    mr_timings_add_time(&state.timings, MR_VARIANT_rolled, (struct mr_timed){8, 0});
    mr_timings_add_time(&state.timings, MR_VARIANT_pragma5, (struct mr_timed){2, 0});
    assert_false(mr_answer_of(&state).is_known);
    state.timings.is_racing = true;
    assert_string_equal(answer(), "Measuring…");
    race(usual_ms, 0.001);
    struct mr_measurement *control = &state.timings.race.measurements[MR_VARIANT_rolled];
    control->card_is_shared = control->time.interrupted = true;
    assert_true(!mr_answer_of(&state).is_known && shows("The card is shared") && !shows("faster"));
}

TEST(a_deep_view_compares_the_deep_kernels)
{
    mr_timings_set_scene(&state.timings, 2, MR_VARIANT_perturb);
    race((double[5]){12, 1, 2}, 0.001);
    assert_string_equal(
        answer(),
        "This view is too deep for the unrolled loops; against perturb, bla is fastest (12.0×).");
    assert_true(button_named("fp32") && !button_named("deep kernels"));
}

TEST(details_and_deep_kernels_are_a_click_away)
{
    race(usual_ms, 0.001);
    state.timings.fp64_ratio = 64;
    assert_true(button_named("tuned") && !button_named("perturb") && !shows("iter/s") &&
                !shows("FP64") && !shows("-0.75"));
    click("details");
    assert_true(shows("iter/s") && shows("FP64") && shows("-0.75"));
    click("deep kernels");
    click("bla");
    click("deep kernels");
    assert_non_null(button_named("perturb"));
    click("auto");
    assert_null(button_named("perturb"));
}

TEST(the_details_of_a_julia_set_name_its_constant)
{
    mr_view_show_julia(&state.camera.view, -0.5, 0.25);
    click("details");
    assert_true(shows("limit") && shows("c = -0.5 + 0.25i"));
}

TEST(large_text_drops_details_and_keeps_the_graph_and_the_warnings)
{
    race(usual_ms, 0.001);
    state.timings.fp64_ratio = 64;
    state.timings.race.measurements[0].clock = (struct mr_clock_reading){MR_THROTTLE_HEAT, 900};
    state.panels.shows_details = true;
    state.panels.text_scale = 2;
    assert_true(mr_panels_scale(&state) >= 1.5);
    assert_true(shows("frame times") && shows("throttled") && shows("fastest") && !shows("FP64"));
}

TEST(only_the_cpu_credits_simd)
{
    for (int round = 0; round < 4; round++) {
        state.back_end.device.driver[0] = round % 2 ? 0 : '5';
        state.panels.open[MR_PANEL_DIAL] = round >= 2;
        assert_int_equal(shows("SIMD, not unrolling") != NULL, round % 2);
    }
}

TEST(ghosts_show_their_source_until_they_are_dismissed)
{
    race(usual_ms, 0.001);
    state.ghosts.has_times = true;
    state.ghosts.median_ms[MR_VARIANT_tuned] = 7;
    state.ghosts.size = state.camera.size;
    strcpy(state.ghosts.card, "Old card");
    strcpy(state.ghosts.date, "2026-03-14 15:09");
    mr_view_copy(&state.ghosts.view, &state.camera.view);
    assert_true(shows("was 7.00 ms") && shows("Old card, 2026-03-14") && !shows("timed at"));
    click("close ghosts");
    assert_false(shows("was 7.00 ms") || shows("Old card"));
}

/* The thin bars, each of which must end above the next row. */
static size_t count_ghost_bars(void)
{
    struct mr_box next_row = button_named("pragma5")->box;
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct mr_box box = list->items[i].box;
        if (!list->items[i].text && box.height == 2 && fabs(box.y - next_row.y) < 12) {
            assert_true(box.y + box.height < next_row.y);
            count++;
        }
    }
    return count;
}

TEST(ghosts_of_other_work_have_speeds_but_no_times_and_no_bars)
{
    race(usual_ms, 0.001);
    state.ghosts.has_times = true;
    state.ghosts.median_ms[MR_VARIANT_rolled] = 84;
    state.ghosts.median_ms[MR_VARIANT_tuned] = 7;
    state.ghosts.size = state.camera.size;
    mr_view_copy(&state.ghosts.view, &state.camera.view);
    state.panels.text_scale = 2;
    assert_true(shows("was 84.0 ms") && count_ghost_bars() == 1);
    state.ghosts.view.iterations++;
    assert_true(shows("was ~12×") && shows("Other work: timed with limit") && !shows("84.0 ms"));
    state.ghosts.view.iterations--;
    state.ghosts.size = (struct mr_size){800, 600};
    assert_true(shows("timed at 800×600") && !shows("84.0 ms") && count_ghost_bars() == 0);
}

TEST(every_button_of_the_row_names_its_key)
{
    static const char *const buttons[][2] = {{"Race", "B:"},
                                             {"Dial", "R:"},
                                             {"Code", "I:"},
                                             {"Cholesky", "C:"},
                                             {"Places", "Shift+M:"},
                                             {"Screenshot", "S:"},
                                             {"Poster/film", "Shift+E:"},
                                             {"?", "H:"}};
    for (size_t i = 0; i < MR_COUNT(buttons); i++) {
        assert_true(point_at(buttons[i][0]));
        assert_true(g_str_has_prefix(mr_panels_lay_out(&state)->hint.text, buttons[i][1]));
    }
    assert_true(point(900, 300));
    assert_int_equal(mr_panels_lay_out(&state)->hint.number, 0);
}

static struct mr_box pixels_of(const char *name)
{
    struct mr_box box = button_named(name)->box;
    double scale = mr_panels_scale(&state);
    return (struct mr_box){box.x * scale, box.y * scale, box.width * scale, box.height * scale};
}

TEST(no_panel_moves_the_row_of_buttons)
{
    static const struct mr_size sizes[] = {{640, 400}, {800, 600}, {1280, 720}, {3840, 2160}};
    state.user.path = g_strdup("mine.cu");
    for (size_t i = 0; i < 2 * MR_COUNT(sizes); i++) {
        state.camera.size = sizes[i / 2];
        state.panels.text_scale = i % 2 ? 2 : 1;
        struct mr_box before = pixels_of("Screenshot");
        for (enum mr_panel_id id = MR_PANEL_NONE + 1; id < MR_PANEL_COUNT; id++) {
            mr_state_show_panel(&state, id, !mr_panel_types[id].covers);
            struct mr_box after = pixels_of("Screenshot");
            NEAR(hypot(after.x - before.x, after.y - before.y), 0, 1e-6);
            NEAR(hypot(after.width - before.width, after.height - before.height), 0, 1e-6);
            mr_state_show_panel(&state, id, false);
        }
    }
}

TEST(a_notice_lies_between_the_buttons_and_their_hover_text)
{
    static struct mr_draw_list list;
    state.camera.size = (struct mr_size){800, 600};
    for (int i = 0; i < 4; i++) {
        state.panels.open[MR_PANEL_DIAL] = i % 2;
        mr_state_notify(&state, "Saved %0*d.png and .json", i < 2 ? 30 : 150, 0);
        point_at("Screenshot");
        double scale = mr_panels_scale(&state);
        list = *mr_panels_lay_out(&state);
        size_t first = list.count;
        mr_messages_draw(&list, &state, (struct mr_box){0, 0, 800 / scale, 600 / scale});
        struct mr_box notice = list.items[first].box;
        const struct mr_draw_item *hint = &list.items[list.count - 1];
        assert_true(g_str_has_prefix(hint->text, "S:") && hint->box.y + MR_GAP < notice.y);
        assert_true(notice.y + notice.height < button_named("Screenshot")->box.y);
    }
}

TEST(the_help_has_a_button_for_every_action)
{
    click("?");
    const struct mr_action *action = NULL;
    for (size_t i = 0; (action = mr_action_at(i)); i++) {
        const struct mr_draw_list *list = mr_panels_lay_out(&state);
        bool has_button = !action->run || action->where || action->keys[0] == SDLK_F12; /* as S */
        for (size_t k = 0; k < list->target_count; k++) {
            has_button |=
                g_str_has_prefix(list->targets[k].name, "key ") && list->targets[k].value == (int)i;
        }
        CHECK(has_button, "key %d has no button", action->keys[0]);
    }
    uint32_t limit = state.camera.view.iterations;
    click("key ]");
    assert_int_equal(state.camera.view.iterations, 2 * limit);
    click("key N");
    assert_true(state.wants.search && state.camera.pointer_x == 640);
}

TEST(the_mouse_closes_every_panel_and_brings_the_timings_back)
{
    static const struct mr_size sizes[] = {{800, 600}, {1280, 720}, {3840, 2160}};
    state.user.path = g_strdup("mine.cu");
    for (size_t i = 0; i < MR_COUNT(sizes); i++) {
        state.camera.size = sizes[i];
        for (enum mr_panel_id id = MR_PANEL_NONE + 1; id < MR_PANEL_COUNT; id++) {
            mr_actions_toggle_panel(&state, (int)id);
            g_autofree char *lower = g_ascii_strdown(mr_panel_types[id].name, -1);
            g_autofree char *name = g_strconcat("close ", lower, NULL);
            assert_int_equal(button_named("Screenshot") == NULL, mr_panel_types[id].covers);
            click(mr_panel_types[id].covers ? "key Esc" : name);
            assert_false(state.panels.open[id]);
        }
        click("close timings");
        assert_int_equal(mr_panels_lay_out(&state)->count, 0);
        assert_true(point(150, (int)(sizes[i].height * 0.96)));
        click("Panel");
        assert_true(shows("Does unrolling help?"));
    }
}

TEST(a_panel_or_larger_text_leaves_home_where_it_is)
{
    const struct mr_view *view = &state.camera.view;
    mr_state_follow_panel(&state, mr_panels_covered_pixels(&state));
    mr_state_move_beside_panel(&state, &state.camera.view);
    double re = mpfr_get_d(view->re, MPFR_RNDN);
    click("Dial");
    mr_state_follow_panel(&state, mr_panels_covered_pixels(&state));
    state.panels.text_scale = 1.25;
    mr_state_follow_panel(&state, mr_panels_covered_pixels(&state));
    NEAR(mpfr_get_d(view->re, MPFR_RNDN), re, 0);

    state.camera.size = (struct mr_size){1920, 1080}; /* a new size discards the race anyway */
    mr_state_follow_panel(&state, mr_panels_covered_pixels(&state));
    double pixel = mpfr_get_d(view->span, MPFR_RNDN) / 1080;
    assert_true(960 + (-2 - mpfr_get_d(view->re, MPFR_RNDN)) / pixel > state.panels.covered_pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_answer_follows_the_measurements),
        CASE(the_answer_is_about_rolled_whatever_the_control),
        CASE(there_is_no_answer_without_a_clean_race),
        CASE(a_deep_view_compares_the_deep_kernels),
        CASE(details_and_deep_kernels_are_a_click_away),
        CASE(the_details_of_a_julia_set_name_its_constant),
        CASE(large_text_drops_details_and_keeps_the_graph_and_the_warnings),
        CASE(only_the_cpu_credits_simd),
        CASE(ghosts_show_their_source_until_they_are_dismissed),
        CASE(ghosts_of_other_work_have_speeds_but_no_times_and_no_bars),
        CASE(every_button_of_the_row_names_its_key),
        CASE(no_panel_moves_the_row_of_buttons),
        CASE(a_notice_lies_between_the_buttons_and_their_hover_text),
        CASE(the_help_has_a_button_for_every_action),
        CASE(the_mouse_closes_every_panel_and_brings_the_timings_back),
        CASE(a_panel_or_larger_text_leaves_home_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
