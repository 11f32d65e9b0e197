/* The dial, and what makes the window one to teach from, with no window. */
#include "tests/support/viewer_fixture.h"

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("-0.75", "0", "2.5", (struct mr_size){1280, 720});
    mr_timings_set_scene(&state.timings, 1, MR_VARIANT_rolled);
    return 0;
}

/* With the button held while the pointer slips to the right. */
static void click(double x, double y, int slip)
{
    send_event((SDL_Event){
        .button = {SDL_MOUSEBUTTONDOWN, .button = 1, .state = 1, .x = (int)x, .y = (int)y}});
    send_event((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = (int)x + slip, .y = (int)y}});
    send_event(
        (SDL_Event){.button = {SDL_MOUSEBUTTONUP, .button = 1, .x = (int)x + slip, .y = (int)y}});
}

static void click_on(const char *words, int slip)
{
    const struct mr_draw_item *item = shows(words);
    CHECK(item, "no '%s' to click on", words);
    click(item->box.x + 2, item->box.y - 4, slip);
}

static void check_all_fits(void)
{
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    struct mr_box screen = {0, 0, state.camera.size.width / list->scale,
                            state.camera.size.height / list->scale};
    for (size_t i = 0; i < list->count; i++) {
        const struct mr_draw_item *item = &list->items[i];
        double width = item->text ? (double)mr_utf8_length(item->text) *
                                        mr_font_advance(item->style.font) *
                                        (1 - (int)item->style.align / 2.0)
                                  : item->box.width;
        CHECK(item->box.x + width <= screen.width &&
                  item->box.y + item->box.height <= screen.height,
              "%s is off the screen", item->text ? item->text : "a box");
    }
}

static struct mr_measurement timed(double speedup)
{
    return (struct mr_measurement){
        true, {20, 1 / speedup, 0.999 / speedup, 1.001 / speedup, false}, .speedup = speedup};
}

/* A curve for deferredN with a dip at 4 and a peak at 16, and flat ones for the others. */
static void measure_dial(void)
{
    static const double speedups[MR_FACTOR_COUNT] = {0.8,   1.1, 1.3, 1.2,   1.4,  1.45, 1.5,
                                                     1.595, 1.6, 1.5, 1.597, 1.35, 1.05, 0.7};
    state.dial =
        (struct mr_dial_state){1, {.control = timed(1), .noise_floor = 0.001}, .is_done = true};
    for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
        state.dial.curves.points[MR_FORM_DEFERRED][i] = timed(speedups[i]);
        if (mr_factors[i] <= 128) {
            state.dial.curves.points[MR_FORM_PRAGMA][i] = timed(1);
            state.dial.curves.points[MR_FORM_MANUAL][i] = timed(1.1 + 0.0001 * (double)i);
        }
    }
}

static const char *sentence(enum mr_form form)
{
    static struct mr_unroll_sentence latest;
    latest = mr_unroll_curves_sentence(&state.dial.curves, form);
    return latest.text;
}

TEST(a_curve_is_read_only_as_far_as_its_noise_allows)
{
    measure_dial();
    assert_string_equal(sentence(MR_FORM_DEFERRED),
                        "deferredN is best at 16 (1.60×); 12 is as good; it turns down at 64.");
    assert_string_equal(sentence(MR_FORM_MANUAL),
                        "manualN is best at 128 (1.10×); 1 is as good; no fall is measurable.");
    state.dial.curves.noise_floor = 0.25;
    assert_string_equal(
        sentence(MR_FORM_DEFERRED),
        "deferredN is best at 16 (1.60×); noise hides any gain over 3; it turns down at 128.");
    state.dial.curves.noise_floor = -1;
    assert_non_null(strstr(sentence(MR_FORM_DEFERRED), "too few clean samples"));
}

TEST(arrows_and_clicks_pick_every_point_of_the_dial)
{
    press_key(SDLK_r, 0);
    measure_dial();
    static const struct {
        SDL_Keycode key;
        const char *name;
    } steps[] = {
        {SDLK_LEFT, "deferred16"},   {SDLK_RIGHT, "deferred24"},  {SDLK_DOWN, "manual24"},
        {SDLK_DOWN, "pragma24"},     {SDLK_DOWN, "deferred24"},   {SDLK_RIGHT, "deferred32"},
        {SDLK_RIGHT, "deferred64"},  {SDLK_RIGHT, "deferred128"}, {SDLK_RIGHT, "deferred256"},
        {SDLK_RIGHT, "deferred256"}, {SDLK_UP, "pragma128"},      {SDLK_RIGHT, "pragma128"}};
    for (size_t i = 0; i < MR_COUNT(steps); i++) {
        press_key(steps[i].key, 0);
        assert_string_equal(state.variant->name, steps[i].name);
    }
    assert_false(mr_camera_is_moving(&state.camera));
    for (size_t i = 1; i <= 40; i++) { /* after the button that closes the panel */
        struct mr_draw_target target = mr_panels_lay_out(&state)->targets[i];
        click(target.box.x + target.box.width / 2, target.box.y + target.box.height / 2, 0);
        assert_ptr_equal(state.variant, &mr_variants[target.value]);
    }
    mr_timings_set_scene(&state.timings, 2, MR_VARIANT_rolled);
    assert_true(shows("measuring") && !shows("is best at"));
}

TEST(a_click_runs_a_row_and_a_drag_from_it_pans)
{
    click_on("manual5", 3);
    assert_ptr_equal(state.variant, &mr_variants[MR_VARIANT_manual5]);
    NEAR(mpfr_get_d(state.camera.view.re, MPFR_RNDN), -0.75, 0);
    click_on("pragma5", 72);
    assert_ptr_equal(state.variant, &mr_variants[MR_VARIANT_manual5]);
    NEAR(mpfr_get_d(state.camera.view.re, MPFR_RNDN), -1, 1e-12);
}

TEST(any_row_can_be_the_control)
{
    struct mr_race race = {.differing = -1, .trial.noise_floor = 0.001};
    race.trial.measurements[MR_VARIANT_rolled] = timed(1);
    race.trial.measurements[MR_VARIANT_manual5] = timed(1.25);
    race.trial.measurements[MR_VARIANT_deferred] = timed(2.5);
    mr_timings_add_race(&state.timings, &race);
    assert_int_equal(mr_timings_measurement(&state.timings, MR_VARIANT_manual5).verdict,
                     MR_VERDICT_FASTER);
    const struct mr_draw_item *row = shows("fewer tests");
    send_event(
        (SDL_Event){.motion = {SDL_MOUSEMOTION, .x = (int)row->box.x, .y = (int)row->box.y}});
    click_on("control?", 0);
    struct mr_measurement manual = mr_timings_measurement(&state.timings, MR_VARIANT_manual5);
    assert_true(state.variant == NULL && manual.verdict == MR_VERDICT_SLOWER);
    NEAR(manual.speedup, 0.5, 1e-12);

    /* One that has not raced gets a row and a race, and nothing is judged against it. */
    state.variant = mr_variant_with_factor(MR_FORM_DEFERRED, 32);
    press_key(SDLK_o, 0);
    press_key(SDLK_1, 0);
    assert_true(shows("deferred32") && !shows("slower") && !shows("faster"));
    assert_true(mr_timings_row_wants_race(&state.timings, state.variant,
                                          mr_variant_index(state.timings.chosen_control)));
    mr_timings_set_scene(&state.timings, 2, MR_VARIANT_perturb);
    assert_int_equal(mr_timings_baseline(&state.timings), MR_VARIANT_perturb);
}

TEST(no_kernel_is_compared_with_itself)
{
    for (size_t i = 0; i < (size_t)MR_MAX_VARIANTS * MR_MAX_VARIANTS; i++) {
        const struct mr_variant *chosen = state.variant = &mr_variants[i % MR_MAX_VARIANTS];
        const struct mr_variant *control = state.timings.chosen_control =
            &mr_variants[i / MR_MAX_VARIANTS];
        if (chosen->name && control->name) {
            size_t other = mr_state_code_choice(&state, true).index;
            assert_true(&mr_variants[other] != chosen &&
                        (chosen == control || &mr_variants[other] == control));
        }
    }
    press_key(SDLK_c, 0);
    for (int row = 0; row < MR_CHOLESKY_COUNT; row++) {
        press_key(SDLK_DOWN, 0);
        assert_int_not_equal(mr_state_code_choice(&state, true).index, state.cholesky.selected);
    }
}

TEST(tab_goes_through_nothing_and_the_strip)
{
    struct mr_race race = {.size = state.camera.size};
    race.trial.measurements[MR_VARIANT_rolled] = timed(0.125);
    race.trial.measurements[MR_VARIANT_tuned] = timed(0.5);
    mr_timings_add_race(&state.timings, &race);
    press_key(SDLK_TAB, 0);
    assert_null(shows(""));
    press_key(SDLK_TAB, 0);
    assert_true(shows("2.00 ms") && shows("4.00× rolled") && !shows("Does unrolling help?"));
    press_key(SDLK_TAB, 0);
    assert_non_null(shows("Does unrolling help?"));
}

TEST(help_fits_a_small_window_at_full_size)
{
    state.camera.size = (struct mr_size){800, 600};
    struct mr_error never;
    assert_true(mr_variant_add(
        &(struct mr_variant){"a_users_own_loop", '9', .idea = "the user's own loop, from a file"},
        &never));
    press_key(SDLK_h, 0);
    NEAR(mr_panels_scale(&state), 1, 0);
    check_all_fits();
    press_key(SDLK_t, 0);
    NEAR(mr_panels_scale(&state), 1, 0);
    mr_variant_remove_last();
}

TEST(large_text_grows_and_still_fits)
{
    static const struct mr_size sizes[] = {{1024, 768}, {1280, 720}, {1920, 1080}};
    static const SDL_Keycode panels[] = {SDLK_UNKNOWN, SDLK_r, SDLK_i};
    measure_dial();
    for (size_t i = 0; i < MR_COUNT(sizes) * MR_COUNT(panels); i++) {
        state.camera.size = sizes[i / MR_COUNT(panels)];
        press_key(panels[i % MR_COUNT(panels)], 0);
        double usual = mr_panels_scale(&state);
        for (int presses = 1; presses <= 4; presses++) {
            press_key(SDLK_t, 0);
            check_all_fits();
            assert_true(presses < 4 ? mr_panels_scale(&state) >= 1.2 * usual
                                    : mr_panels_scale(&state) == usual);
        }
        press_key(panels[i % MR_COUNT(panels)], 0);
    }
}

TEST(the_dial_and_the_users_panel_show_when_asked_for_at_any_width)
{
    measure_dial();
    state.user.path = g_strdup("mine.cu");
    for (uint32_t width = 600; width <= 1400; width += 100) {
        state.camera.size = (struct mr_size){width, 720};
        press_key(SDLK_9, 0);
        assert_non_null(shows("Your loop"));
        press_key(SDLK_r, 0);
        assert_non_null(shows("is best at"));
        assert_null(shows("Your loop"));
        check_all_fits();
        press_key(SDLK_r, 0);
        assert_non_null(shows("Your loop"));
    }
}

TEST(the_code_beside_the_dial_is_of_its_marked_point)
{
    measure_dial();
    press_key(SDLK_r, 0);
    assert_string_equal(mr_state_code_choice(&state, false).label, "deferred16");
    press_key(SDLK_r, 0);
    assert_string_equal(mr_state_code_choice(&state, false).label, "tuned");
}

/* A running loop with six versions, each of 10 ms. */
static size_t load_user_loop(void)
{
    static struct mr_user_version version;
    struct mr_user_state *user = &state.user;
    OK(mr_variant_add(&(struct mr_variant){"mine", '9', .idea = ""}, &error));
    user->variant = &mr_variants[mr_variant_count() - 1];
    user->path = g_strdup("mine.cu");
    user->version = &version;
    user->status = MR_USER_RUNNING;
    user->record_count = MR_USER_HISTORY;
    for (unsigned i = 0; i < MR_USER_HISTORY; i++) {
        user->records[i] =
            (struct mr_user_record){6 - i,
                                    6 - i,
                                    .time = timed(0.1).time,
                                    .timed_size = state.camera.size,
                                    .rolled_ms = 10,
                                    .scene = mr_scene_of(&state.camera.view, state.camera.size)};
    }
    press_key(SDLK_9, 0);
    return mr_variant_index(user->variant);
}

TEST(a_version_is_called_faster_only_beyond_what_rolled_drifted)
{
    load_user_loop();
    struct mr_user_record *latest = &state.user.records[0];
    assert_non_null(shows("as fast as version 5"));
    latest->time = timed(0.125).time;
    assert_non_null(shows("1.25× rolled, faster than version 5"));
    latest->rolled_ms = 8; /* the whole device has sped up */
    assert_non_null(shows("1.00× rolled, as fast as version 5"));
    latest->time.samples = 2;
    assert_true(shows("~1.0× rolled") && !shows("as version 5"));
    latest->timed_size.width /= 2;
    assert_null(shows("8.00 ms"));
    latest->code_number = 5;
    assert_non_null(shows("same code as version 5"));
    mr_variant_remove_last();
}

TEST(the_users_panel_gives_its_verdict_against_the_control_in_any_room)
{
    size_t index = load_user_loop();
    struct mr_race race = {.differing = -1, .trial.noise_floor = 0.001};
    race.trial.measurements[MR_VARIANT_rolled] = timed(1);
    race.trial.measurements[MR_VARIANT_deferred] = timed(2.5);
    race.trial.measurements[index] = timed(1.25);
    race.ran[index] = true;
    mr_timings_add_race(&state.timings, &race);
    state.timings.chosen_control = &mr_variants[MR_VARIANT_deferred];
    for (int scale = 1; scale <= 2; scale++) {
        state.panels.text_scale = scale;
        assert_non_null(shows("slower: 0.50× deferred's speed"));
        assert_int_equal(shows("manual5") != NULL, scale == 1);
        state.variant = NULL;
        const struct mr_draw_item *row = shows("version 6");
        click((row->box.x + 2) * mr_panels_scale(&state), row->box.y * mr_panels_scale(&state), 0);
        assert_ptr_equal(state.variant, state.user.variant);
    }
    state.timings.rows[MR_VARIANT_deferred].wrong = true;
    assert_non_null(shows("faster: 1.25× rolled's speed"));
    mr_variant_remove_last();
}

TEST(a_long_path_in_wide_characters_keeps_its_end)
{
    char *end = state.user.path = g_malloc(1024);
    for (int i = 0; i < 200; i++) {
        end = stpcpy(end, "語");
    }
    stpcpy(end, "/mine.cu");
    press_key(SDLK_9, 0);
    assert_non_null(shows("/mine.cu"));
}

TEST(the_fullest_panels_fit_at_any_size_and_scale)
{
    load_user_loop();
    struct mr_user_state *user = &state.user;
    mr_timings_add_race(&state.timings, &(struct mr_race){.trial.measurements[0] = timed(1)});
    state.timings.fp64_ratio = 64;
    strcpy(state.back_end.fallback.message, "there is no NVIDIA driver");
    user->first_frame_ms = 400;
    user->line = 4;
    g_free(user->path);
    user->path = g_strnfill(300, 'p');
    memset(user->line_text, 'l', sizeof user->line_text - 1);
    for (int round = 0; round < 400; round++) {
        state.camera.size = (struct mr_size){test_between(640, 2000), test_between(400, 1100)};
        state.panels.text_scale = test_between(0, 1) ? 1 : test_uniform(1, 4);
        state.panels.open[MR_PANEL_USER] = round % 2;
        user->status = test_between(0, 1) ? MR_USER_REFUSED : MR_USER_RUNNING;
        user->problem = (struct mr_error){""};
        memset(user->problem.message, 'm', test_between(1, sizeof user->problem.message - 1));
        check_all_fits();
        assert_non_null(shows(round % 2 ? "Race times it" : "frame times"));
    }
    mr_variant_remove_last();
}

TEST(the_whole_set_stands_clear_of_the_panel)
{
    for (int round = 0; round < 200; round++) {
        struct mr_size size = state.camera.size = (struct mr_size){test_between(800, 4000), 0};
        size.height = state.camera.size.height = test_between(size.width / 3, size.width * 3 / 4);
        state.panels.covered_pixels = mr_panels_covered_pixels(&state);
        press_key(SDLK_HOME, 0);
        double pixel = mpfr_get_d(state.camera.view.span, MPFR_RNDN) / size.height;
        double left = mpfr_get_d(state.camera.view.re, MPFR_RNDN) - pixel * size.width / 2;
        assert_true(state.panels.covered_pixels > 200 &&
                    (-2 - left) / pixel > state.panels.covered_pixels);
        assert_true((0.48 - left) / pixel < size.width && pixel * size.height >= 2.49);
    }
}

TEST(one_slow_row_does_not_flatten_the_bars)
{
    NEAR(mr_panel_full_bar_ms((double[]){0, 2, 900, 1, 0, 3, 2}, 7), 4, 0);
    NEAR(mr_panel_full_bar_ms((double[]){2, 3, 1}, 3), 3, 0);
    NEAR(mr_panel_full_bar_ms((double[]){0, 0}, 2), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_curve_is_read_only_as_far_as_its_noise_allows),
        CASE(arrows_and_clicks_pick_every_point_of_the_dial),
        CASE(a_click_runs_a_row_and_a_drag_from_it_pans),
        CASE(any_row_can_be_the_control),
        CASE(no_kernel_is_compared_with_itself),
        CASE(tab_goes_through_nothing_and_the_strip),
        CASE(large_text_grows_and_still_fits),
        CASE(the_dial_and_the_users_panel_show_when_asked_for_at_any_width),
        CASE(the_code_beside_the_dial_is_of_its_marked_point),
        CASE(a_version_is_called_faster_only_beyond_what_rolled_drifted),
        CASE(the_users_panel_gives_its_verdict_against_the_control_in_any_room),
        CASE(a_long_path_in_wide_characters_keeps_its_end),
        CASE(the_fullest_panels_fit_at_any_size_and_scale),
        CASE(the_whole_set_stands_clear_of_the_panel),
        CASE(one_slow_row_does_not_flatten_the_bars),
        CASE(help_fits_a_small_window_at_full_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
