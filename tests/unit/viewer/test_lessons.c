/* The panels that show loops (I, C and 9), and the excerpts behind them, with no window. */
#include <unistd.h>

#include "app/tools/analysis/written_kernel.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "app/tools/toolchain/sass/sass.h"
#include "kernels/device/cuda.h"
#include "tests/support/viewer_fixture.h"

static struct mr_written_kernel kernel, other;
static struct mr_user_changes changes;

static int set_up(void **unused __attribute__((unused)))
{
    test_viewer_begin("-0.75", "0", "2.5", (struct mr_size){800, 600});
    mr_timings_set_scene(&state.timings, 1, MR_VARIANT_rolled);
    return 0;
}

static void click(const char *name)
{
    const struct mr_draw_target *target = button_named(name);
    CHECK(target, "nothing named '%s' to click on", name);
    ((mr_action_function *)target->action)(&state, target->value);
}

/* The first panel is the toolbar, and the second must end above it. */
static void check_clear_of_toolbar(void)
{
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    double top = list->items[0].box.y;
    for (size_t i = 0; i < list->count; i++) {
        struct mr_box box = list->items[i].box;
        CHECK(box.y >= top || box.y + box.height <= top, "a box ends at %g, past %g",
              box.y + box.height, top);
    }
}

/* The marked parts of an excerpt, joined by bars. */
static void check_marks(const struct mr_excerpt *excerpt, const char *expected)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    for (const struct mr_excerpt_line *line = excerpt->lines;
         line < excerpt->lines + excerpt->count; line++) {
        if (line->from < line->to) {
            g_string_append_printf(marks, "%.*s|", (int)(line->to - line->from),
                                   line->text + line->from);
        }
    }
    assert_string_equal(marks->str, expected);
}

static void check_is_from_its_file(const char *name)
{
    mr_written_kernel_read(&kernel, name);
    CHECK(kernel.loop.count >= 3, "%s has no loop to show", name);
    bool found = false;
    for (const struct mr_embedded_source *source = mr_embedded_sources; source->path; source++) {
        g_auto(GStrv) lines = g_strsplit(source->asset->data, "\n", -1);
        bool matches = g_str_has_suffix(source->path, kernel.file);
        for (size_t i = 0; matches && i < kernel.loop.count; i++) {
            const struct mr_excerpt_line *line = &kernel.loop.lines[i];
            matches = line->number <= g_strv_length(lines) &&
                      strcmp(g_strstrip(lines[line->number - 1]), line->text) == 0;
        }
        found |= matches;
    }
    CHECK(found && kernel.loop.lines[0].is_pragma, "%s is not as in %s", name, kernel.file);
}

TEST(every_kernel_shows_lines_of_the_file_that_is_compiled)
{
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (mr_variants[i].name) {
            check_is_from_its_file(mr_variants[i].name);
        }
    }
    for (enum mr_cholesky_variant i = 0; i <= MR_CHOLESKY_tuned; i++) {
        check_is_from_its_file(
            mr_cholesky_kernel_name(i, (struct mr_cholesky_case){MR_F32, 12, 0}).text);
    }
    check_is_from_its_file("cholesky/solve/f64-n20");
    mr_written_kernel_read(&kernel, "manual24");
    assert_string_equal(kernel.remark, "N = 24");
}

TEST(only_the_words_that_differ_are_marked)
{
    mr_written_kernel_read(&kernel, "rolled");
    mr_written_kernel_read(&other, "pragma5");
    mr_excerpt_compare(&kernel.loop, &other.loop);
    check_marks(&kernel.loop, "1|");
    check_marks(&other.loop, "5|");
    const struct mr_line_range all = {1, 9};
    mr_excerpt_cut(&kernel.loop, "for (j = 0; j <= i; j++)\n  sum += é;\n", all);
    mr_excerpt_cut(&other.loop, "\tfor (j = 0; j < N; j++)\r\n\r\n\t\tif (j <= i)\r\nsum += é;",
                   all);
    mr_excerpt_compare(&kernel.loop, &other.loop);
    check_marks(&kernel.loop, "<= i|");
    check_marks(&other.loop, "< N|if (j <= i)|");
}

static void check_changes(const char *old_text, const char *text, const char *expected)
{
    mr_user_changes_init(&changes, old_text, text, mr_user_changes_find_loop(text));
    g_autoptr(GString) diff = g_string_new(NULL);
    for (size_t i = 0; i < changes.diff.count; i++) {
        const struct mr_excerpt_line *line = &changes.diff.lines[i];
        g_string_append_printf(diff, "%s%s|",
                               changes.is_removed[i] ? "-"
                               : line->differs       ? "+"
                                                     : "",
                               line->text);
    }
    assert_string_equal(diff->str, expected);
}

#define USER_FILE(before, pragma)                                                                  \
    before "\nint iterate(int n) {\nint k = 0;\n" pragma "\nwhile (k < n)\nk++;\nreturn k;\n}\n"

TEST(a_users_changes_are_shown_with_the_loop)
{
    const char *first = USER_FILE("#define A 1", "#pragma unroll 1");
    check_changes(NULL, first, "#pragma unroll 1|while (k < n)|k++;|");
    check_changes(first, USER_FILE("#define A 1", "#pragma unroll 8"),
                  "-#pragma unroll 1|+#pragma unroll 8|while (k < n)|k++;|");
    check_changes(first, USER_FILE("#define A 2", ""),
                  "-#define A 1|+#define A 2|-#pragma unroll 1|while (k < n)|k++;|");
    check_changes(first, USER_FILE("#define A 1\r\n\n", "  #pragma unroll 1"),
                  "#pragma unroll 1|while (k < n)|k++;|");
    assert_int_equal(changes.first_change, changes.diff.count);

    /* A file that is longer than an excerpt has no false changes at the cut, and no lost ones. */
    g_autoptr(GString) tail = g_string_new(NULL);
    for (int i = 0; i < 1000; i++) {
        g_string_append_printf(tail, "int v%d;\n", i);
    }
    g_autofree char *old_text = g_strconcat(first, tail->str, NULL);
    g_autofree char *text = g_strconcat(USER_FILE("#define A 1", ""), tail->str, NULL);
    check_changes(old_text, text, "-#pragma unroll 1|while (k < n)|k++;|");
    g_autofree char *longer = g_strconcat(old_text, "int \xE9;", NULL);
    check_changes(old_text, longer, "+int \uFFFD;|");
}

TEST(i_opens_on_the_source_side_by_side_and_the_sass_is_a_click_away)
{
    press_key(SDLK_i, 0);
    click("code of pragma5");
    struct mr_box left = shows("#pragma unroll 1")->box;
    struct mr_box right = shows("#pragma unroll 5")->box;
    assert_true(left.y == right.y && left.x < right.x);
    click("SASS");
    assert_true(shows("Machine code") && !shows("#pragma unroll 5"));
    press_key(SDLK_i, 0);
    press_key(SDLK_i, 0);
    assert_non_null(shows("#pragma unroll 5"));
    for (size_t i = 0; i < MR_BUILT_IN_VARIANTS; i++) {
        state.variant = &mr_variants[i];
        check_clear_of_toolbar();
    }
    press_key(SDLK_RETURN, 0);
    assert_non_null(shows("Machine code"));
}

TEST(a_mark_fits_its_characters_at_any_scale)
{
    state.camera.size = (struct mr_size){1280, 720};
    state.panels.text_scale = 1.5; /* a character is 10 pixels wide, and not 10.5 */
    press_key(SDLK_i, 0);
    click("code of pragma5");
    const struct mr_draw_item *text = shows("#pragma unroll 5");
    struct mr_box mark = text[-1].box;
    NEAR(1.5 * (mark.x + mark.width / 2 - text->box.x), 155, 1e-9);
}

static void add_race(double rolled_ms, double triangular_ms, double tuned_ms)
{
    struct mr_cholesky_race race = {state.cholesky.shape, 1000, 1000, .noise_floor = 0.001};
    for (size_t i = 0; i < MR_CHOLESKY_COUNT; i++) {
        double ms = i == MR_CHOLESKY_triangular ? triangular_ms
                    : i == MR_CHOLESKY_tuned    ? tuned_ms
                    : i == MR_CHOLESKY_copy     ? 0.1
                                                : rolled_ms;
        race.rows[i] = (struct mr_cholesky_row){
            true, .measurement = {
                      true, {20, ms, 0.999 * ms, 1.001 * ms, false}, .speedup = rolled_ms / ms}};
        race.rows[i].measurement.verdict =
            mr_verdict_of(&race.rows[i].measurement.time, &race.rows[0].measurement.time, 0.001);
    }
    mr_cholesky_state_add(&state.cholesky, &race);
}

TEST(the_cholesky_panel_asks_its_question_and_answers_from_the_race)
{
    press_key(SDLK_c, 0);
    assert_true(shows("Why won't nvcc") && shows("factor 4×4 double") &&
                shows("for (int j = 0; j <= i; j++)") && shows("for (int k = 0; k < N; k++)"));
    add_race(6, 2, 1);
    assert_non_null(
        shows("The pragma helps: triangular is 3.00× as fast as rolled. tuned is the fastest."));
    struct mr_cholesky_race noisy = *mr_cholesky_state_current(&state.cholesky);
    noisy.noise_floor = 0.2;
    mr_cholesky_state_add(&state.cholesky, &noisy);
    assert_true(shows("triangular is ~3.0× as fast") && !shows("3.00×"));
    add_race(2, 2, 1);
    assert_non_null(shows("The pragma changes nothing"));
    add_race(1, 2, 1.001);
    assert_true(shows("The pragma hurts") && !shows("fastest") && !shows("residual"));
    state.cholesky.lessons[MR_F64][4] =
        (struct mr_cholesky_lesson){state.cholesky.shape, .has_facts = true, .factor_fails_at = 8,
                                    .problem = {"nvdisasm was not found"}};
    assert_true(shows("Loops not counted: nvdisasm was not found") && shows("0 local bytes"));
    check_clear_of_toolbar();
    click("cholesky details");
    assert_true(shows("residual") && shows("ms against n"));
    check_clear_of_toolbar();
    click("cholesky guarded");
    assert_int_equal(state.cholesky.selected, MR_CHOLESKY_guarded);
    click("12×12");
    click("float");
    click("solve");
    assert_non_null(shows("solve 12×12 float"));
}

static double bar_width(enum mr_cholesky_variant variant)
{
    const struct mr_draw_list *list = mr_panels_lay_out(&state);
    double width = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct mr_draw_item *item = &list->items[i];
        if (!item->text && item->box.height == 4 &&
            item->style.colour == mr_theme_series(variant)) {
            width = item->box.width;
        }
    }
    return width;
}

TEST(the_cholesky_bars_are_in_proportion_to_the_times)
{
    press_key(SDLK_c, 0);
    add_race(2, 16, 1);
    NEAR(bar_width(MR_CHOLESKY_triangular) / bar_width(MR_CHOLESKY_rolled), 8, 1e-6);
    NEAR(bar_width(MR_CHOLESKY_rolled) / bar_width(MR_CHOLESKY_tuned), 2, 1e-6);
}

static void check_sentence(const struct mr_cholesky_lesson *lesson, const char *expected)
{
    g_autofree char *sentence = mr_cholesky_lesson_sentence(lesson, "It");
    assert_string_equal(sentence, expected);
}

TEST(the_sentence_follows_the_machine_code)
{
    struct mr_cholesky_lesson lesson = {.has_facts = true, .factor_fails_at = 6};
    check_sentence(&lesson, "It makes the same code of triangular and guarded; with a factor, the "
                            "old failure returns at 6×6.");
    lesson.has_loops = true;
    lesson.loops[MR_LESSON_FACTOR] = 2;
    check_sentence(&lesson, "It unrolls triangular fully, into the same code as guarded; with a "
                            "factor in the pragma, the old failure returns.");
    lesson.factor_fails_at = 0;
    lesson.loops[MR_LESSON_TRIANGULAR] = 2;
    check_sentence(&lesson,
                   "It leaves loops in triangular, as the asker saw, and none in guarded.");
}

static void wake(void)
{
}

TEST(the_lesson_is_read_on_the_cpu_too_or_says_why_not)
{
    press_key(SDLK_c, 0);
    const struct mr_device cpu = {.spec.kind = MR_DEVICE_CPU};
    while (!mr_cholesky_state_read_lesson(&state.cholesky, &cpu, wake)) {
        usleep(1000);
    }
    struct mr_error missing;
    assert_non_null(shows(!mr_cuda_build()               ? "this build has no CUDA"
                          : !mr_sass_available(&missing) ? "nvdisasm was not found"
                                                         : "loops left"));
    assert_true(!mr_cuda_build() || (shows("local bytes") && shows("nvcc 1")));
    check_clear_of_toolbar();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_kernel_shows_lines_of_the_file_that_is_compiled),
        CASE(only_the_words_that_differ_are_marked),
        CASE(a_users_changes_are_shown_with_the_loop),
        CASE(i_opens_on_the_source_side_by_side_and_the_sass_is_a_click_away),
        CASE(a_mark_fits_its_characters_at_any_scale),
        CASE(the_cholesky_panel_asks_its_question_and_answers_from_the_race),
        CASE(the_cholesky_bars_are_in_proportion_to_the_times),
        CASE(the_sentence_follows_the_machine_code),
        CASE(the_lesson_is_read_on_the_cpu_too_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
