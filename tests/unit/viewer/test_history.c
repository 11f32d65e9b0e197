/* The mouse's gestures, going back and forward, and the place of the last run, with no window. */
#include <glib/gstdio.h>

#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/places/last_place.h"
#include "app/explorer/viewer/save/clipboard.h"
#include "render/formats/location_json.h"
#include "tests/support/viewer_fixture.h"

#define WIDTH 1600
#define HEIGHT 900
#define CLEAR_X 800 /* no panel reaches this far */

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "1", "2", (struct mr_size){WIDTH, HEIGHT});
    mr_palette_start_fitting(&state.palette);
    return 0;
}

static void restart(void)
{
    test_viewer_end(NULL);
    set_up(NULL);
}

/* Handles the event, and lets the view come to rest. */
static void send(SDL_Event event)
{
    send_event(event);
    do {
        mr_camera_advance(&state.camera, state.camera.advanced_ms + 50);
        mr_arrival_update(&state);
    } while (mr_camera_is_moving(&state.camera));
}

/* Sends the event after a long pause. */
static void send_later(SDL_Event event)
{
    state.history.changed_ms -= 1e4;
    send(event);
}

static void hold(SDL_Keycode key, Uint16 modifiers, int repeats)
{
    for (int i = 0; i <= repeats; i++) {
        send_later((SDL_Event){
            .key = {SDL_KEYDOWN, .repeat = i > 0, .keysym = {.sym = key, .mod = modifiers}}});
    }
}

static void press(SDL_Keycode key, Uint16 modifiers)
{
    hold(key, modifiers, 0);
}

static void button(Uint8 which, bool down, Uint8 clicks, int x, int y)
{
    send_later(
        (SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = which,
                               .state = down, .clicks = clicks, .x = x, .y = y}});
}

static void click(Uint8 which, Uint8 clicks, int x, int y)
{
    button(which, true, clicks, x, y);
    button(which, false, clicks, x, y);
}

static void move_to(int x, int y)
{
    send_later((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = x, .y = y}});
}

static double span(void)
{
    return mpfr_get_d(state.camera.view.span, MPFR_RNDN);
}

/* Asserts that the point of the plane at (x, y) in `before` is now at (new_x, new_y). */
static void assert_point_moved(const struct mr_view *before, double x, double y, double new_x,
                               double new_y)
{
    const struct mr_view *views[] = {before, &state.camera.view};
    const double right[] = {x - WIDTH / 2.0, new_x - WIDTH / 2.0};
    const double up[] = {HEIGHT / 2.0 - y, HEIGHT / 2.0 - new_y};
    MPFR_DECL_INIT(sum, 4096);
    MPFR_DECL_INIT(term, 4096);
    for (int is_im = 0; is_im < 2; is_im++) {
        mpfr_set_zero(sum, 1);
        for (int i = 0; i < 2; i++) {
            double c = cos(views[i]->angle_degrees * M_PI / 180);
            double s = sin(views[i]->angle_degrees * M_PI / 180);
            double v = views[i]->mirror ? -up[i] : up[i];
            double pixels = is_im ? right[i] * s + v * c : right[i] * c - v * s;
            mpfr_mul_d(term, views[i]->span, pixels / HEIGHT, MPFR_RNDN);
            mpfr_add(term, term, is_im ? views[i]->im : views[i]->re, MPFR_RNDN);
            mpfr_sub(sum, term, sum, MPFR_RNDN);
        }
        mpfr_div(sum, sum, views[1]->span, MPFR_RNDN);
        NEAR(mpfr_get_d(sum, MPFR_RNDN) * HEIGHT, 0, 1e-4);
    }
}

TEST(a_double_click_zooms_only_on_the_picture)
{
    struct mr_view before;
    test_view(&before, "0", "1", "2");
    for (Uint8 clicks = 1; clicks <= 2; clicks++) {
        click(SDL_BUTTON_LEFT, clicks, 40, 30); /* the panel's title */
    }
    click(SDL_BUTTON_LEFT, 3, 1200, 300); /* as if the panel had closed under the pointer */
    click(SDL_BUTTON_LEFT, 1, 1200, 300); /* too late to be its second click */
    assert_true(mr_view_equal(&before, &state.camera.view));
    click(SDL_BUTTON_LEFT, 2, 1200, 300);
    NEAR(span(), 1, 1e-12);
    assert_point_moved(&before, 1200.5, 300.5, 1200.5, 300.5);
    for (Uint8 clicks = 1; clicks <= 2; clicks++) { /* two quick drags */
        button(SDL_BUTTON_LEFT, true, clicks, 1200, 300);
        move_to(1210, 300);
        button(SDL_BUTTON_LEFT, false, clicks, 1220, 300);
    }
    NEAR(span(), 1, 1e-12);
    mr_view_destroy(&before);
}

TEST(a_box_fills_the_window_on_turned_mirrored_and_deep_views)
{
    struct mr_view *view = &state.camera.view;
    for (int i = 0; i < 40; i++) {
        struct mr_view before;
        test_view(&before, "-0.75", "0.1", i % 4 < 2 ? "0.5" : "3e-700");
        before.mirror = i % 2;
        before.angle_degrees = test_uniform(-180, 180);
        mr_view_copy(view, &before);
        int x = (int)test_between(CLEAR_X, WIDTH - 1);
        int y = (int)test_between(0, 400);
        int end_x = (int)test_between(0, WIDTH - 1);
        int end_y = i % 5 ? (int)test_between(410, HEIGHT - 1) : y;
        press(SDLK_LSHIFT, KMOD_LSHIFT);
        button(SDL_BUTTON_LEFT, true, 1, x, y);
        move_to(end_x, end_y);
        assert_true(mr_view_equal(view, &before));
        button(SDL_BUTTON_LEFT, false, 1, end_x, end_y);
        double factor = 1 / fmax(abs(end_x - x) / (double)WIDTH, abs(end_y - y) / (double)HEIGHT);
        assert_point_moved(&before, x + 0.5, y + 0.5, (WIDTH - factor * (end_x - x)) / 2,
                           (HEIGHT - factor * (end_y - y)) / 2);
        assert_point_moved(&before, end_x + 0.5, end_y + 0.5, (WIDTH + factor * (end_x - x)) / 2,
                           (HEIGHT + factor * (end_y - y)) / 2);
        click(SDL_BUTTON_X1, 1, x, y);
        assert_true(mr_view_equal(view, &before));
        mr_view_destroy(&before);
    }
}

TEST(escape_cancels_a_box_and_nothing_else)
{
    state.window.fullscreen = true;
    press(SDLK_LSHIFT, KMOD_LSHIFT);
    button(SDL_BUTTON_LEFT, true, 1, 1000, 100);
    move_to(1200, 300);
    NEAR(state.zoom_box.width, 200, 0);
    press(SDLK_ESCAPE, KMOD_LSHIFT);
    move_to(1300, 300);
    NEAR(state.zoom_box.width, 0, 0);
    button(SDL_BUTTON_LEFT, false, 1, 1300, 300);
    assert_true(state.window.fullscreen && span() == 2 && mpfr_zero_p(state.camera.view.re));
}

/* All that a step must restore, as text. The caller frees it. */
static char *describe(void)
{
    json_t *document = json_pack("{sbsbsb}", "auto", state.camera.auto_limit, "refits",
                                 state.palette.refits, "held", state.colours.is_held);
    struct mr_palette palette = mr_state_palette_to_save(&state);
    mr_location_json_add(document, &state.camera.view, &palette);
    char *text = json_dumps(document, 0);
    json_decref(document);
    return text;
}

static void assert_is(const char *wanted)
{
    g_autofree char *text = describe();
    assert_string_equal(text, wanted);
}

static void change_something(void)
{
    static const SDL_Keycode keys[] = {SDLK_p,    SDLK_v,     SDLK_f,          SDLK_k,
                                       SDLK_x,    SDLK_z,     SDLK_l,          SDLK_PLUS,
                                       SDLK_LEFT, SDLK_COMMA, SDLK_LEFTBRACKET};
    size_t pick = test_between(0, MR_COUNT(keys) + 1);
    if (pick < MR_COUNT(keys)) {
        hold(keys[pick], 0, (int)test_between(0, 3));
    } else if (pick == MR_COUNT(keys)) {
        button(SDL_BUTTON_LEFT, true, 1, 1000, 100);
        move_to(1100, 200);
        button(SDL_BUTTON_LEFT, false, 1, 1200, 300);
    } else {
        g_autofree char *text = g_strdup_printf("0 0 0\n255 %u 0\n0 0 255\n", test_between(0, 255));
        mr_clipboard_open_text(&state, text);
        assert_int_equal(state.palette.index, MR_CUSTOM_PALETTE);
    }
}

TEST(each_change_is_one_step_back_and_forward)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(free);
    g_ptr_array_add(seen, describe());
    while (seen->len <= MR_HISTORY_STEPS + 30) {
        state.palette.stretch = fmin(state.palette.stretch, 100); /* so that X always acts */
        state.camera.view.iterations = MR_MAX(state.camera.view.iterations, 2U);
        free(seen->pdata[seen->len - 1]);
        seen->pdata[seen->len - 1] = describe();
        change_something();
        g_ptr_array_add(seen, describe());
    }
    for (guint back = 1; back <= MR_HISTORY_STEPS + 1; back++) {
        press(SDLK_BACKSPACE, 0);
        assert_is(seen->pdata[seen->len - 1 - MR_MIN(back, (guint)MR_HISTORY_STEPS)]);
    }
    assert_string_equal(state.notice.text, "There is no earlier view");
    for (guint i = seen->len - MR_HISTORY_STEPS; i < seen->len; i++) {
        if (i % 2) {
            press(SDLK_BACKSPACE, KMOD_LSHIFT);
        } else {
            click(SDL_BUTTON_X2, 1, 1000, 100);
        }
        assert_is(seen->pdata[i]);
    }
}

TEST(a_change_forgets_the_way_forward_and_one_that_did_nothing_is_no_step)
{
    press(SDLK_PLUS, 0);
    press(SDLK_BACKSPACE, 0);
    press(SDLK_f, KMOD_LSHIFT);
    press(SDLK_f, KMOD_LSHIFT);
    press(SDLK_BACKSPACE, KMOD_LSHIFT);
    assert_string_equal(state.notice.text, "There is no later view");
    press(SDLK_BACKSPACE, 0);
    assert_true(span() == 2 && state.palette.refits && !state.colours.is_held);
}

TEST(the_unfair_benchmarks_view_is_never_a_step)
{
    press(SDLK_PLUS, 0);
    press(SDLK_u, 0);
    press(SDLK_u, 0);
    press(SDLK_BACKSPACE, 0);
    NEAR(span(), 2, 0);

    press(SDLK_u, 0);
    press(SDLK_BACKSPACE, 0);
    assert_true(!state.panels.open[MR_PANEL_PAIR] && span() == 2);
    press(SDLK_BACKSPACE, KMOD_LSHIFT);
    NEAR(span(), 1, 1e-12);

    press(SDLK_u, 0);
    press(SDLK_MINUS, 0);
    press(SDLK_p, 0);
    press(SDLK_HOME, 0);
    press(SDLK_u, 0);
    for (size_t palette = 2; palette-- > 0;) {
        press(SDLK_BACKSPACE, 0);
        NEAR(span(), 1, 1e-12);
        assert_int_equal(state.palette.index, palette);
    }
    press(SDLK_BACKSPACE, 0);
    NEAR(span(), 2, 0);
}

TEST(backspace_leads_to_where_the_last_run_ended)
{
    g_autofree char *top = g_dir_make_tmp(NULL, NULL);
    g_autofree char *folder = g_build_filename(top, "mandelroll", NULL);
    g_autofree char *path = g_build_filename(folder, "last-place.json", NULL);
    setenv("XDG_STATE_HOME", top, 1);
    mr_last_place_offer(&state);
    assert_string_equal(state.notice.text, "");
    press(SDLK_p, 0);
    press(SDLK_u, 0);
    OK(mr_last_place_save(&state, &error));
    assert_false(g_file_test(folder, G_FILE_TEST_EXISTS)); /* since the user never moved */

    restart();
    press(SDLK_p, 0);
    press(SDLK_PLUS, 0);
    press(SDLK_u, 0); /* whose view is not the user's */
    OK(mr_last_place_save(&state, &error));
    restart();
    mr_last_place_offer(&state);
    assert_non_null(strstr(state.notice.text, "Backspace"));
    assert_true(span() == 2 && state.palette.index == 0);
    press(SDLK_BACKSPACE, 0);
    NEAR(span(), 1, 1e-12);
    assert_int_equal(state.palette.index, 1);
    press(SDLK_BACKSPACE, KMOD_LSHIFT);
    assert_true(span() == 2 && state.palette.index == 0);

    g_autofree char *text = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &text, &size, NULL));
    for (gsize cut = 0; cut < size - 2; cut += 23) {
        assert_true(g_file_set_contents(path, text, (gssize)cut, NULL));
        restart();
        mr_last_place_offer(&state);
        CHECK(!state.notice.text[0] && !mr_history_step(&state.history, -1), "%zu bytes were read",
              cut);
    }
    assert_true(g_remove(path) == 0 && g_remove(folder) == 0 && g_remove(top) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_double_click_zooms_only_on_the_picture),
        CASE(a_box_fills_the_window_on_turned_mirrored_and_deep_views),
        CASE(escape_cancels_a_box_and_nothing_else),
        CASE(each_change_is_one_step_back_and_forward),
        CASE(a_change_forgets_the_way_forward_and_one_that_did_nothing_is_no_step),
        CASE(the_unfair_benchmarks_view_is_never_a_step),
        CASE(backspace_leads_to_where_the_last_run_ended),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
