#include "app/tools/tune/tune_report.h"

#include <math.h>

#include "app/support/console.h"
#include "app/support/json_text.h"
#include "app/support/number_format.h"
#include "app/support/text_table.h"
#include "app/tools/sweep/sweep_report.h"
#include "app/tools/toolchain/line_table.h"

#define SHOWN_KERNELS 10
#define SHOWN_NAME 60
#define LEAST_WORTH 0.01

/* A replay's time may differ from the program's mean by this factor, plus the timer's cost. */
#define FAITHFUL_WITHIN 1.2
#define OVERHEAD_MS 0.005

enum column { KERNEL, TOTAL, SHARE, LAUNCHES, GRID, BLOCK, SHARED, NOTE };

static double share_of(const struct mr_survey *survey, const struct mr_survey_kernel *kernel)
{
    return survey->total_ms > 0 ? kernel->total_ms / survey->total_ms : 0;
}

static void add_row(struct mr_text_table *table, const struct mr_survey *survey,
                    const struct mr_survey_kernel *kernel)
{
    const struct mr_launch_shape *shape = &kernel->shapes->shape;
    const char *name = kernel->names.name;
    mr_text_table_add_row(table);
    mr_text_table_put(table, KERNEL, "%.*s%s", SHOWN_NAME, name,
                      strlen(name) > SHOWN_NAME ? "..." : "");
    mr_text_table_put(table, TOTAL, "%s", mr_format_number(kernel->total_ms).text);
    mr_text_table_put(table, SHARE, "%.1f%%", 100 * share_of(survey, kernel));
    mr_text_table_put(table, LAUNCHES, "%s", mr_format_count(kernel->launches).text);
    mr_text_table_put(table, GRID, "%s", mr_extent_name(shape->grid).text);
    mr_text_table_put(table, BLOCK, "%s", mr_extent_name(shape->block).text);
    if (shape->shared_bytes > 0) {
        mr_text_table_put(table, SHARED, "%zu", shape->shared_bytes);
    }
    if (kernel->direct_launches == 0) {
        mr_text_table_put(table, NOTE, "only in graphs");
    } else if (kernel->shape_count > 1) {
        mr_text_table_put(table, NOTE, "the costliest of %zu shapes", kernel->shape_count);
    }
}

void mr_tune_report_print_kernels(const struct mr_tuning *tuning)
{
    const struct mr_survey *survey = &tuning->survey;
    bool markdown = tuning->params.markdown;
    struct mr_text_table table = {
        {"kernel", "total ms", "share", "launches", "grid", "block", "shared B", "note"},
        .is_words = {[KERNEL] = true, [NOTE] = true}};
    for (size_t i = 0; i < survey->count && i < SHOWN_KERNELS; i++) {
        add_row(&table, survey, &survey->kernels[i]);
    }
    printf("%sThe kernels of %s took %s\n\n", markdown ? "### " : "",
           tuning->params.command->items[0], mr_format_time(survey->total_ms).text);
    mr_text_table_print(&table, markdown);
    if (survey->count > SHOWN_KERNELS) {
        printf("\n%zu cheaper ones are left out; --json has them all.\n",
               survey->count - SHOWN_KERNELS);
    }
    putchar('\n');
    fflush(stdout);
}

/* The mean time of the launches with the saved shape in the first run; 0 if there were none. */
static double mean_ms(const struct mr_tuning *tuning)
{
    const struct mr_survey_shape *shape =
        mr_survey_direct_shape(tuning->chosen, &tuning->saved.record->shape);
    return shape ? shape->total_ms / (double)shape->launches : 0;
}

/* The share of the program's GPU time that the advice saves. */
static double worth_of(const struct mr_tuning *tuning, const struct mr_advice *advice)
{
    return advice->row ? share_of(&tuning->survey, tuning->chosen) * (1 - 1 / advice->speedup) : 0;
}

static struct mr_error say_worth(const struct mr_tuning *tuning, const struct mr_advice *advice)
{
    double worth = worth_of(tuning, advice);
    double total_ms = tuning->survey.total_ms;
    struct mr_error text;
    mr_error_set(&text, "%s that saves %.1f%% of the program's GPU time: %s of %s%s.",
                 tuning->chosen->launches > 1 ? "If the kernel's other launches gain alike,"
                                              : "In all,",
                 100 * worth, mr_format_time(worth * total_ms).text, mr_format_time(total_ms).text,
                 worth < LEAST_WORTH ? ", which is too little to be worth a change" : "");
    return text;
}

void mr_tune_report_print_sweep(const struct mr_tuning *tuning)
{
    struct mr_advice advice = mr_advice_of(&tuning->sweep);
    const char *build = tuning->source.build;
    printf("Launch %s was saved, with %s MB of device memory",
           mr_format_count(tuning->saved.record->count).text,
           mr_format_number((double)tuning->saved.bytes / 1e6).text);
    if (mean_ms(tuning) > 0) {
        printf("; in the program, those of its shape took %s on average",
               mr_format_time(mean_ms(tuning)).text);
    }
    printf(".\nThe source is %s%s%s.\n\n", tuning->sweep.plan.path,
           build ? ", with the flags of " : "", build ? build : "");
    mr_sweep_report_print(&tuning->sweep, tuning->params.markdown);
    if (advice.row) {
        puts(say_worth(tuning, &advice).message);
    }
}

static json_t *kernel_of(const struct mr_survey *survey, const struct mr_survey_kernel *kernel)
{
    json_t *shapes = json_array();
    for (size_t i = 0; i < kernel->shape_count; i++) {
        const struct mr_survey_shape *shape = &kernel->shapes[i];
        json_t *object = mr_sweep_report_shape(&shape->shape);
        json_object_update_new(object,
                               json_pack("{s:b, s:I, s:f}", "in_graph", shape->in_graph, "launches",
                                         (json_int_t)shape->launches, "total_ms", shape->total_ms));
        json_array_append_new(shapes, object);
    }
    return json_pack("{s:o, s:o, s:I, s:f, s:f, s:o, s:n}", "name",
                     mr_json_text(kernel->names.name), "symbol", mr_json_text(kernel->names.symbol),
                     "launches", (json_int_t)kernel->launches, "total_ms", kernel->total_ms,
                     "share", share_of(survey, kernel), "shapes", shapes, "replay");
}

static void warn(json_t *document, const struct mr_tuning *tuning, const char *kind,
                 const struct mr_error *text)
{
    fflush(stdout);
    mr_say("warning: %s", text->message);
    mr_sweep_report_add_warning(document, kind, tuning->sweep.plan.shapes, text->message);
}

static void warn_of_other_code(json_t *document, const struct mr_tuning *tuning)
{
    const struct mr_cubin_kernel *rebuilt = tuning->sweep.original.kernel;
    struct mr_error text = {"the flags, the source or the toolkit differ from the build's"};
    if (tuning->source.flags.is_relocatable) {
        mr_error_set(&text, "the build links its device code late (-rdc), and a variant cannot");
    }
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = {tuning->cubin.image, tuning->cubin.size}};
         mr_line_table_next(&table, &file);) {
        if (mr_line_table_is_stale(&file)) {
            mr_error_set(&text, "%.200s has changed since the build", file.path);
        }
    }
    mr_error_set(
        &text,
        "the rebuilt kernel is other machine code than the program's (%d registers and %zu "
        "bytes, against %d and %zu): %s, so check any gain in the program",
        rebuilt->registers, rebuilt->code_bytes, tuning->kernel->registers,
        tuning->kernel->code_bytes, text.message);
    warn(document, tuning, "other-code", &text);
}

static void compare_times(json_t *document, const struct mr_tuning *tuning)
{
    double replay_ms = tuning->sweep.tables->rows->outcome.measurement.time.median_ms;
    double own_ms = mean_ms(tuning);
    if (fmin(replay_ms, own_ms) > 0 &&
        fmax(replay_ms, own_ms) > FAITHFUL_WITHIN * fmin(replay_ms, own_ms) + OVERHEAD_MS) {
        struct mr_error text;
        mr_error_set(&text,
                     "the replay takes %s, and the program's launches of that shape %s on average; "
                     "their data or the cache may differ, so try --launch or --cold",
                     mr_format_time(replay_ms).text, mr_format_time(own_ms).text);
        warn(document, tuning, "other-time", &text);
    }
}

static void add_replay(json_t *document, json_t *kernel, const struct mr_tuning *tuning)
{
    struct mr_advice advice = mr_advice_of(&tuning->sweep);
    bool same_code = mr_cubin_same_code(tuning->sweep.original.kernel, tuning->kernel);
    json_object_set_new(
        kernel, "replay",
        json_pack("{s:I, s:I, s:b, s:o, s:o}", "launch", (json_int_t)tuning->saved.record->count,
                  "saved_bytes", (json_int_t)tuning->saved.bytes, "same_code", same_code, "mean_ms",
                  mr_report_real_if(mean_ms(tuning) > 0, mean_ms(tuning)), "gpu_time_saved",
                  mr_report_real_if(advice.table, worth_of(tuning, &advice))));
    if (advice.row) {
        json_object_set_new(document, "conclusion",
                            json_sprintf("%s %s",
                                         json_string_value(json_object_get(document, "conclusion")),
                                         say_worth(tuning, &advice).message));
    }
    if (!same_code) {
        warn_of_other_code(document, tuning);
    }
    compare_times(document, tuning);
}

json_t *mr_tune_report_json(const struct mr_tuning *tuning, const char *missing)
{
    const struct mr_survey *survey = &tuning->survey;
    json_t *document = missing ? mr_json_document() : mr_sweep_report_json(&tuning->sweep);
    if (missing) {
        json_object_update_new(
            document, json_pack("{s:o, s:[], s:[], s:o, s:n, s:o}", "kernel",
                                mr_json_text(tuning->chosen ? tuning->chosen->names.name : NULL),
                                "variants", "warnings", "missing", mr_json_text(missing), "best",
                                "conclusion", mr_json_text(missing)));
    }
    if (tuning->first_run.warning.message[0]) {
        warn(document, tuning, "program-exit", &tuning->first_run.warning);
    }
    json_t *kernels = json_array();
    for (size_t i = 0; i < survey->count; i++) {
        json_t *kernel = kernel_of(survey, &survey->kernels[i]);
        if (!missing && &survey->kernels[i] == tuning->chosen) {
            add_replay(document, kernel, tuning);
        }
        json_array_append_new(kernels, kernel);
    }
    json_object_set_new(document, "kernels", kernels);
    return document;
}
