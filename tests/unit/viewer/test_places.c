/* Bookmarks, G's line, the grid and flights, with no window. */
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <sys/stat.h>

#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/places/arrival.h"
#include "app/explorer/viewer/save/clipboard.h"
#include "render/support/background_task.h"
#include "tests/support/viewer_fixture.h"

#define WRITERS 4
#define EACH 10

static char folder[64];

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "1", "1e-500", (struct mr_size){1280, 720});
    snprintf(folder, sizeof folder, P_tmpdir "/mandelroll-test-XXXXXX");
    return mkdtemp(folder) ? setenv("XDG_DATA_HOME", folder, 1) : -1;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **unused __attribute__((unused)))
{
    test_viewer_end(NULL);
    return nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void type_line(const char *text)
{
    press_key(SDLK_ESCAPE, 0);
    press_key(SDLK_g, 0);
    mr_actions_type(&state, text);
}

static bool keep_some(void *context, struct mr_error *failure)
{
    bool ok = true;
    for (int i = 0; ok && i < EACH; i++) {
        struct mr_output output = {0};
        struct mr_bookmark bookmark;
        ok = mr_bookmark_open(&output, failure) && fputc(*(int *)context + i, output.file) >= 0 &&
             mr_bookmark_commit(&output, &bookmark, failure);
        mr_output_close(&output);
    }
    return ok;
}

TEST(writers_at_once_lose_nothing_and_a_rename_replaces_nothing)
{
    struct {
        struct mr_background_task task;
        int first;
    } writers[WRITERS] = {0};
    for (int i = 0; i < WRITERS; i++) {
        writers[i].first = i * EACH;
        OK(mr_background_task_start(&writers[i].task, keep_some, &writers[i].first, &error));
    }
    for (int i = 0; i < WRITERS; i++) {
        OK(mr_background_task_await(&writers[i].task, &error));
    }
    struct mr_bookmarks kept;
    OK(mr_bookmarks_list(&kept, &error));
    uint64_t seen = 0;
    for (size_t i = 0; i < kept.count; i++) {
        g_autofree char *path = mr_bookmark_find(kept.items[i].name);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        seen |= (uint64_t)1 << (fgetc(file) & 63);
        fclose(file);
    }
    assert_int_equal(seen, ((uint64_t)1 << WRITERS * EACH) - 1);
    REFUSED(mr_bookmark_rename(&kept.items[0], kept.items[1].name, &error), "already is");
    REFUSED(mr_bookmark_rename(&kept.items[0], "../out", &error), "slash");
    REFUSED(mr_bookmark_rename(&kept.items[0], ".hidden", &error), "start with");
    REFUSED(mr_bookmark_rename(&kept.items[0], "", &error), "empty");
    REFUSED(mr_bookmark_rename(&kept.items[0], "loop.CU", &error), "end in .cu");
    OK(mr_bookmark_remove(&kept.items[0], &error));
    REFUSED(mr_bookmark_rename(&kept.items[0], "gone", &error), "No such file");
    mr_bookmarks_destroy(&kept);
}

TEST(a_grid_that_is_out_of_date_removes_no_other_windows_place)
{
    OK(keep_some(&(int){0}, &error));
    g_autofree char *path = mr_bookmark_find("place-10");
    assert_non_null(path);
    press_key(SDLK_m, KMOD_LSHIFT);
    struct mr_bookmark shown = state.gallery.tiles[0].bookmark;
    assert_string_equal(shown.name, "place-10");
    OK(mr_bookmark_rename(&shown, "moved", &error));
    OK(keep_some(&(int){EACH}, &error));
    /* The file system's clock may not have ticked. */
    const struct timespec later = {.tv_sec = shown.changed.tv_sec + 1000};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){later, later}, 0), 0);
    REFUSED(mr_bookmark_rename(&shown, "other", &error), "has changed");
    for (int is_fresh = 0; is_fresh < 2; is_fresh++) {
        press_key(SDLK_DELETE, 0);
        press_key(SDLK_DELETE, 0);
        assert_int_equal(g_file_test(path, G_FILE_TEST_EXISTS), !is_fresh);
    }
}

TEST(a_fit_is_saved_only_with_the_view_that_it_is_for)
{
    const struct mr_fit shown = {{1, 2, 3, 4}};
    const struct mr_fit wanted = {{2, 3, 4, 5}};
    mr_palette_start_fitting(&state.palette);
    state.palette.fit = shown;
    state.colours.wanted = wanted;
    mr_view_copy(&state.measured_view, &state.camera.view);
    struct mr_palette saved = mr_state_palette_to_save(&state);
    assert_true(mr_fit_equal(&saved.fit, &wanted));
    press_key(SDLK_l, 0);
    saved = mr_state_palette_to_save(&state);
    assert_true(saved.refits && !mr_fit_is_set(&saved.fit));
    press_key(SDLK_f, 0);
    saved = mr_state_palette_to_save(&state);
    assert_true(mr_fit_equal(&saved.fit, &shown));
}

static void paste_place(int number)
{
    char text[200];
    snprintf(text, sizeof text,
             "{\"view\": {\"center\": [\"%d\", \"0\"], \"span\": \"1\", "
             "\"iterations\": 9}, \"colouring\": {\"stretch\": %d}}",
             number, number);
    mr_clipboard_open_text(&state, text);
}

TEST(backspace_brings_back_a_saved_colouring_however_it_was_left)
{
    for (int number = 2; number <= 20; number++) {
        paste_place(number);
    }
    for (int way = 0; way < 3; way++) {
        if (way < 2) {
            press_key(way ? SDLK_HOME : SDLK_l, 0);
        } else {
            mr_clipboard_open_text(&state, "0.25, 0.5");
        }
        assert_true(state.palette.refits && state.palette.stretch == 1);
        press_key(SDLK_BACKSPACE, 0);
        assert_true(!state.palette.refits && state.palette.stretch == 20);
    }
    for (int number = 19; number >= 1; number--) {
        press_key(SDLK_BACKSPACE, 0);
        NEAR(state.palette.stretch, number, 0);
    }
}

/* Presses a key, and lets the view come to rest. */
static void move(SDL_Keycode key)
{
    press_key(key, 0);
    while (mr_camera_is_moving(&state.camera)) {
        mr_camera_advance(&state.camera, state.camera.advanced_ms + 100);
    }
    mr_arrival_update(&state);
}

TEST(a_places_limit_and_fit_hold_until_a_move_or_for_good_once_the_user_fixes_them)
{
    static const SDL_Keycode moves[] = {SDLK_PLUS, SDLK_MINUS, SDLK_LEFT};
    paste_place(2);
    for (size_t i = 0; i < MR_COUNT(moves); i++) {
        move(moves[i]);
        assert_true(state.camera.auto_limit && state.palette.refits);
        move(SDLK_BACKSPACE);
        assert_true(!state.camera.auto_limit && state.camera.view.iterations == 9);
        assert_true(!state.palette.refits && state.palette.stretch == 2);
    }
    move(SDLK_PERIOD);
    assert_true(!state.camera.auto_limit && !state.palette.refits);

    state.camera.view.iterations = MR_MAX_ITERATIONS; /* which no automatic limit reaches */
    move(SDLK_PLUS);
    assert_true(!state.camera.auto_limit && state.palette.refits);

    press_key(SDLK_LEFTBRACKET, 0);
    press_key(SDLK_f, 0);
    paste_place(3);
    move(SDLK_PLUS);
    assert_true(!state.camera.auto_limit && !state.palette.refits);
    press_key(SDLK_a, 0);
    press_key(SDLK_f, 0);
    paste_place(4);
    move(SDLK_PLUS);
    assert_true(state.camera.auto_limit && state.palette.refits);
}

TEST(the_line_says_what_it_understood)
{
    char path[128];
    char quoted[160];
    snprintf(path, sizeof path, "%s/a b.cu", folder);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("__device__ unsigned iterate(double *x) { return 0; }\n", file);
    fclose(file);
    snprintf(quoted, sizeof quoted, " '%s'\n", path);
    const struct {
        const char *text, *source, *words;
    } cases[] = {{" Seahorse ", "seahorse", "10000 iterations"},
                 {"ele", "elephant", "0.2925 + 0.0149i"},
                 {"(-0.75 0.1)", "coordinates", "the span stays"},
                 {"Re: 0.25\r\nIm: 0\r\nZoom: 2E3\r\n", "coordinates", "zoom 2000"},
                 {"// centre\nx = 0.5, y = 0.25", "coordinates", "0.5 + 0.25i"},
                 {"A { center-mag=0/0/1 }\nB { center-mag=1/0/1 }", "the text", "2 entries"},
                 {"nowhere2.kfr", NULL, "no place or file"},
                 {"Re: 0,5", NULL, "'0,5'"},
                 {"/dev/zero", NULL, "not an ordinary file"},
                 {folder, NULL, "a folder"},
                 {quoted, NULL, "a b.cu"}};
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        type_line(cases[i].text);
        const struct mr_go_line *go = &state.go;
        const char *said = cases[i].source ? go->said.text : go->problem.message;
        CHECK(go->is_understood == (cases[i].source != NULL) &&
                  (strstr(said, cases[i].words) || strcmp(go->source, cases[i].words) == 0) &&
                  (!cases[i].source || strcmp(go->source, cases[i].source) == 0),
              "'%s' gave %s: %s%s", cases[i].text, go->source, go->said.text, go->problem.message);
    }
    press_key(SDLK_RETURN, 0);
    assert_true(state.panels.open[MR_PANEL_LINE] && !mr_camera_is_moving(&state.camera));
}

TEST(the_line_is_edited_by_characters_and_words)
{
    type_line("один é日");
    press_key(SDLK_LEFT, 0);
    press_key(SDLK_BACKSPACE, 0);
    mr_actions_type(&state, "x");
    assert_string_equal(state.go.line.text->str, "один x日");
    press_key(SDLK_LEFT, KMOD_LCTRL);
    press_key(SDLK_BACKSPACE, KMOD_LCTRL);
    press_key(SDLK_DELETE, 0);
    assert_string_equal(state.go.line.text->str, "日");
    type_line("O");
    press_key(SDLK_DOWN, 0);
    press_key(SDLK_TAB, 0);
    assert_string_equal(state.go.line.text->str, "forum");
}

/* Returns how long the flight took. */
static double fly(double most_ms, double *widest)
{
    double start_ms = state.camera.advanced_ms;
    double now_ms = start_ms;
    while (mr_camera_is_moving(&state.camera) && now_ms - start_ms < most_ms) {
        mr_camera_advance(&state.camera, now_ms += 16);
        *widest = fmax(*widest, mpfr_get_d(state.camera.view.span, MPFR_RNDN));
    }
    return now_ms - start_ms;
}

TEST(a_flight_rises_and_ends_in_time_and_input_interrupts_it)
{
    struct mr_location agate;
    mr_location_init(&agate);
    OK(mr_location_built_in(&agate, 9, &error));
    double widest = 0;
    for (int waits = 0; waits < 2; waits++) {
        state.camera.dive_waits = waits; /* for pictures that never come */
        type_line("agate");
        press_key(SDLK_RETURN, 0);
        NEAR(fly(1e5, &widest), waits ? 6500 : 5000, 20);
        assert_true(mr_view_equal(&state.camera.view, &agate.view) && widest > 2 && widest < 4);
        press_key(SDLK_BACKSPACE, 0);
        assert_int_equal(mpfr_cmp_ui(state.camera.view.im, 1), 0);
    }
    state.camera.dive_waits = false;
    const SDL_Event inputs[] = {{.key = {SDL_KEYDOWN, .keysym.sym = SDLK_ESCAPE}},
                                {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_MIDDLE}},
                                {.wheel = {SDL_MOUSEWHEEL, .preciseY = 1}},
                                {.key = {SDL_KEYDOWN, .keysym.sym = SDLK_p}}};
    for (size_t i = 0; i < MR_COUNT(inputs); i++) {
        type_line("agate");
        press_key(SDLK_RETURN, 0);
        fly(3000, &widest);
        mr_input_handle(&input, &state, &inputs[i]);
        assert_false(mr_camera_is_flying(&state.camera));
        assert_int_equal(mr_view_equal(&state.camera.view, &agate.view), i == 3);
        assert_int_equal(state.camera.view.iterations, agate.view.iterations);
        if (i == 3) {
            press_key(SDLK_BACKSPACE, 0); /* undoes the P */
        }
        press_key(SDLK_BACKSPACE, 0);
        assert_int_equal(mpfr_cmp_ui(state.camera.view.im, 1), 0);
    }
    mr_location_destroy(&agate);
}

TEST(on_the_way_out_a_late_picture_still_fills_the_window)
{
    struct mr_camera *camera = &state.camera;
    OK(mr_view_set_span(&camera->view, "1e-8", &error));
    type_line("elephant");
    press_key(SDLK_RETURN, 0);
    double spans[3] = {0}; /* of the picture that is up, the one that is coming, and the view */
    double pictured_ms = 0;
    for (int tick = 0; camera->position < 0; tick++) {
        mr_camera_advance(camera, camera->advanced_ms + 16);
        const struct mr_view *wanted = mr_camera_wanted_view(camera, pictured_ms);
        if (tick % 3 == 0) {
            spans[0] = spans[1];
            spans[1] = mpfr_get_d(wanted->span, MPFR_RNDN);
            pictured_ms = camera->advanced_ms;
        }
        spans[2] = mpfr_get_d(camera->view.span, MPFR_RNDN);
        CHECK(tick < 9 || (spans[0] >= spans[2] && spans[0] < 4 * spans[2]),
              "at tick %d, %g is up for %g", tick, spans[0], spans[2]);
    }
}

TEST(the_selected_tile_stays_in_sight_in_any_window)
{
    static const SDL_Keycode keys[] = {SDLK_LEFT, SDLK_RIGHT,  SDLK_UP,       SDLK_DOWN,
                                       SDLK_HOME, SDLK_PAGEUP, SDLK_PAGEDOWN, SDLK_END};
    static struct mr_draw_list list;
    OK(keep_some(&(int){0}, &error));
    press_key(SDLK_m, KMOD_LSHIFT);
    const struct mr_gallery *gallery = &state.gallery;
    assert_int_equal(gallery->count, EACH + mr_location_count());
    for (int i = 0; i < 600; i++) {
        if (i % 20 == 0) {
            state.camera.size = (struct mr_size){test_between(1, 2000), test_between(1, 1000)};
            mr_gallery_panel_fit(&state);
        }
        SDL_Event wheel = {.wheel = {SDL_MOUSEWHEEL, .preciseY = (float)test_uniform(-2, 2)}};
        if (test_between(0, 1)) {
            mr_input_handle(&input, &state, &wheel);
        } else {
            press_key(keys[test_between(0, MR_COUNT(keys) - 1)], 0);
        }
        double scale = mr_panels_scale(&state);
        mr_draw_clear(&list);
        mr_panels_draw(&list, &state,
                       (struct mr_box){0, 0, state.camera.size.width / scale,
                                       state.camera.size.height / scale});
        bool is_drawn = false;
        for (size_t k = 0; k < list.target_count; k++) {
            is_drawn |= list.targets[k].action == (void (*)(void))mr_place_actions_open &&
                        (size_t)list.targets[k].value == gallery->selected;
        }
        CHECK(is_drawn, "tile %zu is out of sight at step %d", gallery->selected, i);
    }
    assert_false(mr_camera_is_moving(&state.camera));
}

#define FOLDER_CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_CASE(writers_at_once_lose_nothing_and_a_rename_replaces_nothing),
        FOLDER_CASE(a_grid_that_is_out_of_date_removes_no_other_windows_place),
        FOLDER_CASE(a_fit_is_saved_only_with_the_view_that_it_is_for),
        FOLDER_CASE(backspace_brings_back_a_saved_colouring_however_it_was_left),
        FOLDER_CASE(a_places_limit_and_fit_hold_until_a_move_or_for_good_once_the_user_fixes_them),
        FOLDER_CASE(the_line_says_what_it_understood),
        FOLDER_CASE(the_line_is_edited_by_characters_and_words),
        FOLDER_CASE(a_flight_rises_and_ends_in_time_and_input_interrupts_it),
        FOLDER_CASE(on_the_way_out_a_late_picture_still_fills_the_window),
        FOLDER_CASE(the_selected_tile_stays_in_sight_in_any_window),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
