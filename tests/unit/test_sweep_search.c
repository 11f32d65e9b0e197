/* From a sweep's times to its advice and its patch. The oracle for a patch is `patch` itself. */
#include <unistd.h>

#include "app/cli/sweep_plan.h"
#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/tools/analysis/macro_expansion.h"
#include "app/tools/source/patch.h"
#include "app/tools/source/source_file.h"
#include "app/tools/sweep/advice.h"
#include "app/tools/sweep/outputs.h"
#include "app/tools/sweep/rivals.h"
#include "app/tools/sweep/search.h"
#include "tests/support/support.h"

#define LOOPS 3
#define SAYS(text, words) CHECK(strstr(text, words), "'%s' lacks '%s'", text, words)

enum { AS_WRITTEN, TWO, FOUR, NONE };

static struct mr_sweep sweep;

static void start(const char *vary)
{
    static const char *names[] = {"k.cu", NULL};
    static struct mr_options options = {.operands = {names, 1}, .sweep = {.factors = "2,4,none"}};
    names[1] = vary;
    options.sweep.macros = (struct mr_names){names + 1, vary != NULL};
    mr_sweep_destroy(&sweep);
    memset(&sweep, 0, sizeof sweep);
    OK(mr_sweep_plan_read(&sweep.plan, &options, &error));
}

/* The first row takes 1 ms. */
static void set_times(struct mr_sweep_table *table, const double *times_ms)
{
    struct mr_summary control = {30, 1, 1, 1, false};
    table->summary = (struct mr_sweep_trial_summary){.timed = true, .noise_floor = 0.001};
    for (size_t i = 0; i < table->count; i++) {
        double ms = i == 0 ? 1 : times_ms[i - 1];
        struct mr_summary time = {30, ms, ms, ms, false};
        table->rows[i].twin = i;
        table->rows[i].outcome = (struct mr_variant_outcome){
            .checked = true,
            .measurement = {true, time, 1 / ms, .verdict = mr_verdict_of(&time, &control, 0.001)}};
    }
}

static struct mr_sweep_table *last_table(void)
{
    return &sweep.tables[sweep.table_count - 1];
}

/* Loops on lines 1 to 3, each with the times of factors 2 and 4. */
static void time_alone(const double times_ms[LOOPS][2])
{
    static const struct mr_source file = {.path = "/k.cu"};
    start(NULL);
    for (uint32_t loop = 0; loop < LOOPS; loop++) {
        sweep.loops[sweep.loop_count++] = (struct mr_sweep_loop){.site = {&file, loop + 1, NULL}};
        sweep.tables = g_renew(struct mr_sweep_table, sweep.tables, ++sweep.table_count);
        struct mr_sweep_table *table = memset(last_table(), 0, sizeof *table);
        for (struct mr_recipe recipe = {0}; table->count <= FOUR; recipe.factors[loop]++) {
            table->rows[table->count++] =
                (struct mr_sweep_row){.factor = &sweep.plan.factors[recipe.factors[loop]],
                                      .code = mr_sweep_code_of(&sweep, recipe)};
        }
        set_times(table, times_ms[loop]);
    }
    mr_search_add_together(&sweep);
}

static struct mr_advice confirm(double time_ms)
{
    mr_search_add_confirmation(&sweep);
    assert_int_equal(last_table()->stage, MR_STAGE_CONFIRMATION);
    set_times(last_table(), &time_ms);
    return mr_advice_of(&sweep);
}

TEST(winners_join_as_long_as_they_help_and_the_second_trial_gives_the_figures)
{
    time_alone((const double[LOOPS][2]){{0.95, 1.2}, {0.9, 0.7}, {0.801, 0.8}});
    assert_int_equal(last_table()->count, 4);
    assert_memory_equal(last_table()->rows[3].code->recipe.factors, ((uint8_t[]){TWO, FOUR, TWO}),
                        LOOPS);
    set_times(last_table(), (double[]){0.7, 0.5, 0.499});
    struct mr_advice advice = confirm(0.625);
    assert_string_equal(
        advice.sentence,
        "Write `#pragma unroll 4` before the loop at k.cu:2, and write `#pragma unroll "
        "2` before the loop at k.cu:3: it takes 0.625 ms instead of 1.00 ms, 1.60× as fast.");
    NEAR(advice.speedup, 1.6, 1e-12);
}

TEST(winners_that_undo_each_other_leave_the_best_alone)
{
    time_alone((const double[LOOPS][2]){{0.9, 1}, {1, 0.7}, {1, 1}});
    set_times(last_table(), (double[]){0.7, 1.1});
    assert_memory_equal(confirm(0.7).row->code->recipe.factors, ((uint8_t[]){0, FOUR, 0}), LOOPS);
}

TEST(a_lucky_winner_and_a_small_gain_get_no_advice)
{
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.9}, {1, 1}});
    struct mr_advice advice = confirm(0.999);
    assert_null(advice.row);
    SAYS(advice.sentence, "at 1.11×, came to 1.00× on fresh samples");
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.97}, {1, 1}});
    SAYS(confirm(0.972).sentence, "came to 1.03× on fresh samples, and a change must gain 3%");
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.98}, {1, 1}});
    mr_search_add_confirmation(&sweep);
    advice = mr_advice_of(&sweep);
    assert_true(!advice.row && !advice.confirmation);
    SAYS(advice.sentence, "by more than 2.0%, which is too small to be worth a change");
}

TEST(a_replay_that_changes_no_memory_gets_no_advice)
{
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.5}, {1, 1}});
    static const struct mr_launch_replay replay;
    sweep.replay = &replay;
    assert_non_null(mr_advice_of(&sweep).row);
    sweep.tables->summary.warnings[sweep.tables->summary.warning_count++] =
        (struct mr_sweep_trial_warning){.kind = "no-output"};
    assert_null(mr_advice_of(&sweep).row);
    SAYS(mr_advice_of(&sweep).sentence, "changes no memory");
}

TEST(restrict_is_advised_only_without_doubt)
{
    static const struct mr_written_function kernel = {.line = 7};
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.8}, {1, 1}});
    sweep.restriction = (struct mr_restrict){sweep.loops->site.file, &kernel, .marked = 1};
    mr_search_add_restrict(&sweep);
    set_times(last_table(), (double[]){0.5, 0.25});
    SAYS(mr_advice_of(&sweep).sentence, "`__restrict__` at k.cu:7, and write `#pragma unroll 4`");
    mr_error_set(&sweep.restriction.doubt, "it aliased");
    struct mr_advice advice = confirm(0.8);
    assert_false(advice.row->code->recipe.restricts);
    SAYS(advice.sentence,
         "1.25× as fast. With `__restrict__` on its pointer parameters too, it is 4.00×");
    SAYS(advice.sentence, "it aliased, so it is left out of the patch");
}

TEST(a_doubtful_gain_from_restrict_alone_is_not_denied)
{
    static const struct mr_written_function kernel = {.line = 7};
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 1}, {1, 1}});
    sweep.restriction = (struct mr_restrict){sweep.loops->site.file, &kernel, .marked = 1};
    mr_error_set(&sweep.restriction.doubt, "it aliased");
    mr_search_add_restrict(&sweep);
    set_times(last_table(), (double[]){0.5});
    SAYS(mr_advice_of(&sweep).sentence, "No factor beats what is written");
    SAYS(mr_advice_of(&sweep).sentence, "on its pointer parameters, it is 2.00×");
}

TEST(restrict_marks_plain_pointers_and_knows_which_are_read_only)
{
    g_auto(mr_sources) sources = {0};
    const struct mr_source *file = mr_sources_add(
        &sources, "k.cu",
        "__global__ void k(const A<B<int *, 2>> *a, float* const b, int n, const T **c,\n"
        "V<const int *> v, int const *__restrict__ d, void (*f)(int *, int), int m = 2 * 3) {}");
    assert_int_equal(mr_restrict_read(file, file->functions, 7).marked, 0);
    struct mr_restrict change = mr_restrict_read(file, file->functions, 8);
    assert_int_equal(change.read_only, 1 | 1 << 5);
    g_autoptr(GArray) edits = mr_edits_new();
    mr_restrict_set(edits, &change);
    g_autofree char *text = mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, &error);
    assert_string_equal(
        text,
        "__global__ void k(const A<B<int *, 2>> *__restrict__ a, float* __restrict__ const b, int "
        "n, const T **__restrict__ c,\n"
        "V<const int *> v, int const *__restrict__ d, void (*f)(int *, int), int m = 2 * 3) {}");
}

TEST(a_rival_is_compared_and_a_flag_is_a_gain_but_neither_is_the_advice)
{
    static const struct mr_cubin_kernel kernel = {.registers = 20};
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 1}, {1, 1}});
    struct mr_sweep_table *table = sweep.tables;
    sweep.original.kernel = &kernel;
    for (uint32_t i = 1; i <= 2; i++) {
        struct mr_sweep_rival *rival =
            mr_rivals_add(&sweep, "b.cu", "b.cu", &(struct mr_compile_options){0});
        struct mr_sweep_code *code = mr_sweep_code_of(&sweep, (struct mr_recipe){.rival = i});
        rival->lacks = i == 2 ? "-DFAST" : NULL;
        code->kernel = &kernel;
        table->rows[table->count++] = (struct mr_sweep_row){.factor = &rival->factor, .code = code};
    }
    set_times(table, (double[]){1, 1, 0.5, 1.25});
    struct mr_advice advice = mr_advice_of(&sweep);
    assert_null(advice.row);
    SAYS(advice.sentence,
         "b.cu gives the same results in 0.500 ms, which is faster: 2.00× as fast.");
    SAYS(
        advice.sentence,
        "-DFAST is a gain: the kernel as written takes 1.00 ms instead of 1.25 ms, 1.25× as fast.");
}

/* The first kernel wants factor 4 on line 2. The second has its loops from `line` on. */
static char *patch_for_two(uint32_t line, const double times_ms[LOOPS][2])
{
    static struct mr_sweep first;
    struct mr_sweep *both[] = {&first, &sweep};
    time_alone((const double[LOOPS][2]){{1, 1}, {1, 0.5}, {1, 1}});
    first = sweep;
    first.tables->rows->code = first.tables[1].rows->code = first.tables[2].rows->code =
        &first.original;
    memset(&sweep, 0, sizeof sweep);
    time_alone(times_ms);
    for (size_t k = 0; k < MR_COUNT(both); k++) {
        for (uint32_t i = 0; i < LOOPS; i++) {
            both[k]->loops[i].site = (struct mr_loop_site){
                mr_source_file_load(&both[k]->sources, "k.cu", &error), (k ? line : 1) + i, NULL};
        }
    }
    struct mr_sweep_outputs outputs = {0};
    unlink("a.diff");
    OK(mr_sweep_outputs_open(&outputs, NULL, NULL, "a.diff", &error) &&
       mr_sweep_outputs_write(&outputs, (const struct mr_sweep *[]){&first, &sweep}, 2, NULL,
                              &error));
    mr_sweep_outputs_close(&outputs);
    mr_sweep_destroy(&first);
    return mr_scratch_read(".", "a.diff", NULL, &error);
}

TEST(one_patch_joins_two_kernels_unless_they_disagree_on_a_loop)
{
    const char *text = "void f() { for (;;);\nfor (;;);\nfor (;;);\nfor (;;);\nfor (;;); }\n";
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0 &&
       mr_scratch_write(folder, "k.cu", text, strlen(text), &error));
    g_autofree char *apart = patch_for_two(3, (const double[LOOPS][2]){{1, 1}, {0.5, 1}, {1, 1}});
    SAYS(apart, "\n+#pragma unroll 4\n for (;;);\n for (;;);\n+#pragma unroll 2\n for");
    g_autofree char *alike = patch_for_two(2, (const double[LOOPS][2]){{1, 0.5}, {1, 1}, {1, 1}});
    SAYS(alike, "{ for (;;);\n+#pragma unroll 4\n for (;;);\n for (;;);\n for");
    g_autofree char *opposed = patch_for_two(2, (const double[LOOPS][2]){{1, 1}, {0.5, 1}, {1, 1}});
    assert_string_equal(opposed, alike);
}

/* Lines as they are, and as they should become; the loop is on the last, if there is one. */
static const struct {
    const char *before, *after;
    uint8_t factor;
} pieces[] = {
    {"a();\n", "a();\n", AS_WRITTEN},
    {"\n// caf\xE9 \x95\x5C\x8E\xA6\nb();\nc();\n", "\n// caf\xE9 \x95\x5C\x8E\xA6\nb();\nc();\n",
     AS_WRITTEN},
    {"#pragma unroll 9\nfor (;;);\n", "#pragma unroll 9\nfor (;;);\n", AS_WRITTEN},
    {"  for (;;);\n", "  #pragma unroll 2\n  for (;;);\n", TWO},
    {"#pragma unroll 9 // why\n\n\twhile (a);\n", "#pragma unroll 4 // why\n\n\twhile (a);\n",
     FOUR},
    {"  # pragma unroll\nfor (;;);\n", "for (;;);\n", NONE},
    {"if (a) for (;;);\n", "if (a) _Pragma(\"unroll 2\") for (;;);\n", TWO},
    {" _Pragma(\"unroll\") for (;;);\n", " _Pragma(\"unroll 4\") for (;;);\n", FOUR},
    {"#if A\n#pragma unroll\n#endif\nfor (;;);\n", "#if A\n#endif\n#pragma unroll 2\nfor (;;);\n",
     TWO},
    {"#pragma unroll \\\n 8\nfor (;;);\n", "#pragma unroll 2\nfor (;;);\n", TWO},
    {"# define T  (1 + 2) /* t */\n#define TT 1\n", "# define T  f(7,8) /* t */\n#define TT 1\n",
     AS_WRITTEN},
};

static char *with_line_ends(GString *text, const char *line_end)
{
    g_string_replace(text, "\n", line_end, 0);
    return g_string_free(text, FALSE);
}

/* Writes a file of random pieces, whose changes go into the sweep and the recipe. Gives the file
 * as it should become. */
static char *make_file(const char *name, struct mr_recipe *recipe)
{
    const char *line_end = (const char *[]){"\n", "\r\n", "\r"}[test_between(0, 2)];
    GString *before =
        g_string_new(test_between(0, 1) ? "\xEF\xBB\xBFvoid f() {\n" : "void f() {\n");
    GString *after = g_string_new(before->str);
    bool has_macro = !sweep.macro_files[0];
    size_t first_loop = sweep.loop_count;
    for (int i = 0; i < 12; i++) {
        size_t pick =
            i == 0 && has_macro ? MR_COUNT(pieces) - 1 : test_between(0, MR_COUNT(pieces) - 2);
        g_string_append(before, pieces[pick].before);
        g_string_append(after, pieces[pick].after);
        for (const char *at = before->str; *at; at++) {
            sweep.loops[sweep.loop_count].site.line += *at == '\n';
        }
        recipe->factors[sweep.loop_count++] = pieces[pick].factor;
    }
    const char *end = test_between(0, 1) ? "}" : "}\n";
    g_autofree char *saved = with_line_ends(g_string_append(before, end), line_end);
    OK(g_file_set_contents(name, saved, -1, NULL));
    const struct mr_source *file = mr_source_file_load(&sweep.sources, name, &error);
    OK(file);
    for (size_t i = first_loop; i < sweep.loop_count; i++) {
        sweep.loops[i].site.file = file;
    }
    sweep.macro_files[0] = has_macro ? file : sweep.macro_files[0];
    return with_line_ends(g_string_append(after, end), line_end);
}

static void write_patch(const struct mr_recipe *recipe, FILE *stream)
{
    g_autoptr(GArray) edits = mr_edits_new();
    OK(stream && mr_sweep_add_edits(edits, &sweep, recipe, &error));
    bool applies_here = false;
    g_autofree char *folder = mr_patch_folder(edits, &applies_here);
    OK(applies_here && mr_patch_write(edits, folder, stream, &error));
    fclose(stream);
}

TEST(patch_makes_of_random_files_what_a_person_would_type)
{
    static const char *const names[] = {"k.cu", "my \"odd\" one.cuh"};
    char *folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0);
    for (int round = 0; round < 25; round++) {
        char *wanted[2];
        struct mr_recipe recipe = {.setting = 2};
        start("T=1, f(7,8)");
        for (size_t i = 0; i < MR_COUNT(names); i++) {
            wanted[i] = make_file(names[i], &recipe);
        }
        write_patch(&recipe, fopen("a.diff", "w"));
        struct mr_process process;
        OK(mr_process_run(&process, (const char *[]){"patch", "-p1", "-F0", "-i", "a.diff", NULL},
                          60, &error));
        CHECK(process.status == 0 && !strstr(process.out, "offset"), "%s%s", process.out,
              process.err);
        mr_process_destroy(&process);
        for (size_t i = 0, size = 0; i < MR_COUNT(names); i++) {
            char *got = mr_scratch_read(folder, names[i], &size, &error);
            assert_string_equal(got, wanted[i]);
            free(got);
            free(wanted[i]);
        }
    }
    mr_scratch_destroy(folder);
}

TEST(a_patch_keeps_all_that_a_macro_holds_beside_its_pragma)
{
    const char *written = "void f() {\nCONTROLLER_SYNC\nfor (;;);\nBOTH\nfor (;;);\n}\n";
    char *folder = mr_scratch_create(&error);
    OK(folder && chdir(folder) == 0 &&
       mr_scratch_write(folder, "k.cu", written, strlen(written), &error));
    struct mr_compiled compiled = {
        .aliases.source = "k.cu",
        .preprocessed = "# 1 \"" MR_ALIAS_OF_SOURCE "\"\nvoid f() {\nsync();\nfor (;;);\nsync();\n"
                        "# 4 \"" MR_ALIAS_OF_SOURCE "\"\n#pragma message \"a\"\n"
                        "# 4 \"" MR_ALIAS_OF_SOURCE "\"\n#pragma unroll 9\nfor (;;);\n}\n"};
    start(NULL);
    char *expanded = mr_macro_expansion_of(&compiled, "k.cu");
    struct mr_source *source = mr_sources_add(&sweep.sources, "", expanded);
    OK(source && source->loop_count == 2);
    mr_source_set_original(source, written);
    for (sweep.loop_count = 0; sweep.loop_count < 2; sweep.loop_count++) {
        struct mr_loop_site *loop = &sweep.loops[sweep.loop_count].site;
        loop->written = &source->loops[sweep.loop_count];
        loop->line = loop->written->line;
        loop->file = mr_source_file_load(&sweep.sources, "k.cu", &error);
    }
    char diff[1000] = "";
    write_patch(&(struct mr_recipe){.factors = {TWO, FOUR}}, fmemopen(diff, sizeof diff, "w"));
    SAYS(diff, "\n CONTROLLER_SYNC\n+#pragma unroll 2\n for (;;);\n"
               "-BOTH\n+sync(); _Pragma(\"message \\\"a\\\"\") \n+#pragma unroll 4\n for");
    mr_scratch_destroy(folder);
    free(expanded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(winners_join_as_long_as_they_help_and_the_second_trial_gives_the_figures),
        cmocka_unit_test(winners_that_undo_each_other_leave_the_best_alone),
        cmocka_unit_test(a_lucky_winner_and_a_small_gain_get_no_advice),
        cmocka_unit_test(a_replay_that_changes_no_memory_gets_no_advice),
        cmocka_unit_test(restrict_is_advised_only_without_doubt),
        cmocka_unit_test(a_doubtful_gain_from_restrict_alone_is_not_denied),
        cmocka_unit_test(restrict_marks_plain_pointers_and_knows_which_are_read_only),
        cmocka_unit_test(a_rival_is_compared_and_a_flag_is_a_gain_but_neither_is_the_advice),
        cmocka_unit_test(one_patch_joins_two_kernels_unless_they_disagree_on_a_loop),
        cmocka_unit_test(patch_makes_of_random_files_what_a_person_would_type),
        cmocka_unit_test(a_patch_keeps_all_that_a_macro_holds_beside_its_pragma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
