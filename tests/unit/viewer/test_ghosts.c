/* A screenshot that is dropped on the window, with no window. */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "app/explorer/viewer/save/clipboard.h"
#include "app/explorer/viewer/save/screenshot.h"
#include "render/place/view_json.h"
#include "tests/support/viewer_fixture.h"

static const struct mr_size timed_size = {640, 360};
static char folder[64];
static char *png;

static json_t *row(const char *kernel, double median_ms, bool interrupted)
{
    return json_pack("{s:s, s:b, s:i, s:f, s:f, s:f, s:b}", "kernel", kernel, "correct", true,
                     "samples", 9, "median_ms", median_ms, "q1_ms", median_ms, "q3_ms", median_ms,
                     "interrupted", interrupted);
}

/* Saves a screenshot as S does, and keeps only its PNG. */
static bool save_png(const struct mr_view *view)
{
    json_t *document = mr_json_document();
    json_object_update_new(document,
                           json_pack("{s:s, s:{s:s}, s:o, s:[ii], s:[ii], s:[ooo]}", "date",
                                     "2026-03-14T15:09:26+09:00", "device", "name", "Carte é",
                                     "view", mr_view_to_json(view), "size", 1280, 720, "timed_size",
                                     640, 360, "timings", row("manual5", 2.5, false),
                                     row("tuned", 9, true), row("unknown", 1, false)));
    struct mr_png_metadata metadata = mr_png_metadata_of(view, &state.palette);
    struct mr_screenshot screenshot = {.folder = folder};
    bool ok = mr_screenshot_begin(&screenshot, calloc(1, sizeof(uint32_t)), (struct mr_size){1, 1},
                                  metadata, document, &error) &&
              mr_screenshot_end(&screenshot, &error);
    png = g_strconcat(screenshot.stem, ".png", NULL);
    g_autofree char *json = g_strconcat(screenshot.stem, ".json", NULL);
    g_free(screenshot.stem);
    return ok && remove(json) == 0;
}

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("0", "0", "3", (struct mr_size){800, 600});
    struct mr_view view;
    test_view(&view, "-0.743643887037158704752191506114774", "0.1318259", "1e-20");
    view.iterations = 5000;
    snprintf(folder, sizeof folder, P_tmpdir "/mandelroll-test-XXXXXX");
    bool ok = mkdtemp(folder) && save_png(&view);
    mr_view_destroy(&view);
    return ok ? 0 : -1;
}

static int tear_down(void **unused __attribute__((unused)))
{
    test_viewer_end(NULL);
    remove(png);
    g_free(png);
    return rmdir(folder);
}

TEST(the_png_alone_restores_the_view_and_its_times)
{
    assert_null(mr_state_ghosts(&state));
    mr_clipboard_open_file(&state, png);
    assert_non_null(mr_state_ghosts(&state));
    assert_int_equal(state.camera.view.iterations, 5000);
    assert_false(state.camera.auto_limit);
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        assert_true(state.ghosts.median_ms[i] == (i == MR_VARIANT_manual5 ? 2.5 : 0));
    }
    struct mr_ghosts_caption caption =
        mr_ghosts_caption(&state.ghosts, &state.camera.view, timed_size);
    assert_string_equal(caption.source, "Carte é, 2026-03-14 15:09");
    assert_string_equal(caption.other_work, "");
}

TEST(ghosts_tell_of_other_work_and_go_with_the_view)
{
    struct mr_view *view = &state.camera.view;
    mr_clipboard_open_file(&state, png);
    assert_string_equal(mr_ghosts_caption(&state.ghosts, view, state.camera.size).other_work,
                        "timed at 640×360, not 800×600");
    view->iterations = 10000;
    assert_non_null(mr_state_ghosts(&state));
    assert_string_equal(mr_ghosts_caption(&state.ghosts, view, timed_size).other_work,
                        "timed with limit 5,000, not 10,000");
    mr_camera_drag(&state.camera, 1, 0, 0);
    assert_null(mr_state_ghosts(&state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_png_alone_restores_the_view_and_its_times, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(ghosts_tell_of_other_work_and_go_with_the_view, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
