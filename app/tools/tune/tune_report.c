#include "app/tools/tune/tune_report.h"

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

/* The row of the kernel without the user's --flag, if that is the program's machine code; or NULL.
 */
static const struct mr_sweep_row *row_without_flags(const struct mr_tuning_kernel *kernel)
{
    const struct mr_sweep_table *table = kernel->sweep.tables;
    for (const struct mr_sweep_row *row = table->rows; row < table->rows + table->count; row++) {
        if (mr_sweep_row_is_rival(row) && kernel->sweep.rivals[row->code->recipe.rival - 1].lacks &&
            row->code->kernel && mr_cubin_same_code(row->code->kernel, kernel->code)) {
            return row;
        }
    }
    return NULL;
}

/* The replay's time of the code that is most like the program's; 0 if it was not timed. */
static double replay_ms(const struct mr_tuning_kernel *kernel)
{
    const struct mr_sweep_row *row = row_without_flags(kernel);
    return (row ? row : kernel->sweep.tables->rows)->outcome.measurement.time.median_ms;
}

static bool is_far_longer(double a_ms, double b_ms)
{
    return b_ms > 0 && a_ms > FAITHFUL_WITHIN * b_ms + OVERHEAD_MS;
}

static bool migrates(const struct mr_tuning_kernel *kernel)
{
    return kernel->saved.reaches_managed &&
           is_far_longer(mr_tuning_mean_ms(kernel), replay_ms(kernel));
}

/* The share of the program's GPU time that the advice saves, apart from migration and --flag. */
static double worth_of(const struct mr_tuning *tuning, const struct mr_tuning_kernel *kernel)
{
    struct mr_advice advice = mr_advice_of(&kernel->sweep);
    double control_ms = kernel->sweep.tables->rows->outcome.measurement.time.median_ms;
    double own_ms = migrates(kernel) ? mr_tuning_mean_ms(kernel) : replay_ms(kernel);
    return advice.row ? share_of(&tuning->survey, kernel->surveyed) * (1 - 1 / advice.speedup) *
                            MR_MIN(control_ms / own_ms, 1.0)
                      : 0;
}

static struct mr_error say_worth(const struct mr_tuning *tuning, const char *start, double worth)
{
    double total_ms = tuning->survey.total_ms;
    struct mr_error text;
    mr_error_set(&text, "%s saves %.1f%% of the program's GPU time: %s of %s%s.", start,
                 100 * worth, mr_format_time(worth * total_ms).text, mr_format_time(total_ms).text,
                 worth < LEAST_WORTH ? ", which is too little to be worth a change" : "");
    return text;
}

static struct mr_error say_kernels_worth(const struct mr_tuning *tuning,
                                         const struct mr_tuning_kernel *kernel)
{
    return say_worth(tuning,
                     kernel->surveyed->launches > 1
                         ? "If the kernel's other launches gain alike, that"
                         : "In all, that",
                     worth_of(tuning, kernel));
}

void mr_tune_report_print_sweep(const struct mr_tuning *tuning,
                                const struct mr_tuning_kernel *kernel)
{
    const char *build = kernel->source.build;
    printf("Launch %s of %.*s was saved, with %s MB of device memory",
           mr_format_count(kernel->saved.record->count).text, SHOWN_NAME, kernel->code->name,
           mr_format_number((double)kernel->saved.bytes / 1e6).text);
    if (mr_tuning_mean_ms(kernel) > 0) {
        printf("; in the program, those of its shape took %s on average",
               mr_format_time(mr_tuning_mean_ms(kernel)).text);
    }
    for (size_t i = 0; i < kernel->saved.pointer_count; i++) {
        if (kernel->saved.pointers[i].is_cleared) {
            printf(".\nArgument %zu held its result already, so the replay starts with it cleared",
                   kernel->saved.pointers[i].parameter + 1);
        }
    }
    if (kernel->sweep.is_generated) {
        printf(".\nThe source is text that the program made as it ran, here called %s.\n\n",
               basename(kernel->sweep.plan.path));
    } else {
        printf(".\nThe source is %s%s%s.\n\n", kernel->sweep.plan.path,
               build ? ", with the flags of " : "", build ? build : "");
    }
    mr_sweep_report_print(&kernel->sweep, tuning->params.markdown);
    if (mr_advice_of(&kernel->sweep).row) {
        puts(say_kernels_worth(tuning, kernel).message);
    }
    fputs(tuning->count > 1 ? "\n" : "", stdout);
    fflush(stdout);
}

void mr_tune_report_print_summary(const struct mr_tuning *tuning)
{
    if (tuning->count < 2) {
        return;
    }
    const struct mr_sweep *sweeps[MR_MAX_TARGETS];
    mr_tuning_sweeps(tuning, sweeps);
    double worth = 0;
    printf("%sSummary\n\n", tuning->params.markdown ? "### " : "");
    for (size_t i = 0, tuned = 0; i < tuning->count; i++) {
        const struct mr_tuning_kernel *kernel = tuning->kernels[i];
        printf("- %.*s (%.1f%%)", SHOWN_NAME, kernel->surveyed->names.name,
               100 * share_of(&tuning->survey, kernel->surveyed));
        if (kernel->status != MR_EXIT_DONE) {
            printf(" was passed over: %s.\n",
                   kernel->is_own ? kernel->refusal.message
                                  : "no source of it was found, as for a library's kernel");
            continue;
        }
        struct mr_advice advice = mr_advice_of(&kernel->sweep);
        const struct mr_sweep *other = mr_advice_conflict(sweeps, tuned++);
        printf(": %s", advice.sentence);
        if (other) {
            printf(" It shares a loop with the costlier %.*s, so the patch follows the advice for "
                   "that kernel alone.",
                   SHOWN_NAME, other->original.kernel->name);
        }
        putchar('\n');
        worth += other ? 0 : worth_of(tuning, kernel);
    }
    if (worth > 0) {
        printf("\n%s\n",
               say_worth(tuning, "If all launches gain alike, the advice", worth).message);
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
    return json_pack("{s:o, s:o, s:I, s:f, s:f, s:o, s:n, s:n}", "name",
                     mr_json_text(kernel->names.name), "symbol", mr_json_text(kernel->names.symbol),
                     "launches", (json_int_t)kernel->launches, "total_ms", kernel->total_ms,
                     "share", share_of(survey, kernel), "shapes", shapes, "replay", "passed_over");
}

static void warn(json_t *document, const struct mr_plan *plan, const char *kind,
                 const struct mr_error *text)
{
    fflush(stdout);
    mr_say("warning: %s", text->message);
    mr_sweep_report_add_warning(document, kind, plan->shapes, text->message);
}

static void warn_of_other_code(json_t *document, const struct mr_tuning_kernel *kernel)
{
    const struct mr_cubin_kernel *rebuilt = kernel->sweep.original.kernel;
    struct mr_error text = {"the flags, the source or the toolkit differ from the build's, or the "
                            "build was for another card"};
    if (kernel->flags.is_relocatable) {
        mr_error_set(&text, "the build links its device code late (-rdc), and a variant cannot");
    }
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = {kernel->cubin.image, kernel->cubin.size}};
         mr_line_table_next(&table, &file);) {
        if (mr_line_table_is_stale(&file)) {
            mr_error_set(&text, "%.200s has changed since the build", file.path);
        }
    }
    mr_error_set(&text,
                 "the rebuilt %.*s is other machine code than the program's (%d registers and %zu "
                 "bytes, against %d and %zu): %s, so check any gain in the program",
                 SHOWN_NAME, rebuilt->name, rebuilt->registers, rebuilt->code_bytes,
                 kernel->code->registers, kernel->code->code_bytes, text.message);
    warn(document, &kernel->sweep.plan, "other-code", &text);
}

static void compare_times(json_t *document, const struct mr_tuning_kernel *kernel)
{
    double own_ms = mr_tuning_mean_ms(kernel);
    struct mr_error text;
    mr_error_set(
        &text,
        "the replay of %.*s takes %s, and the program's launches of that shape %s on average; %s",
        SHOWN_NAME, kernel->code->name, mr_format_time(replay_ms(kernel)).text,
        mr_format_time(own_ms).text,
        migrates(kernel) ? "the difference is the migration of managed memory, which the replay "
                           "holds on the card"
                         : "their data or the cache may differ, so try --launch or --cold");
    if (is_far_longer(own_ms, replay_ms(kernel)) || is_far_longer(replay_ms(kernel), own_ms)) {
        warn(document, &kernel->sweep.plan, migrates(kernel) ? "migration" : "other-time", &text);
    }
}

/* `entry` is the kernel's in the list of all kernels. */
static json_t *document_of(const struct mr_tuning *tuning, const struct mr_tuning_kernel *kernel,
                           json_t *entry)
{
    json_t *document = mr_sweep_report_json(&kernel->sweep);
    struct mr_advice advice = mr_advice_of(&kernel->sweep);
    bool same_code = mr_cubin_same_code(kernel->sweep.original.kernel, kernel->code);
    json_object_set_new(
        entry, "replay",
        json_pack("{s:o, s:I, s:I, s:b, s:o, s:o}", "restrict_doubt",
                  mr_json_text(kernel->sweep.restriction.doubt.message), "launch",
                  (json_int_t)kernel->saved.record->count, "saved_bytes",
                  (json_int_t)kernel->saved.bytes, "same_code", same_code, "mean_ms",
                  mr_report_real_if(mr_tuning_mean_ms(kernel) > 0, mr_tuning_mean_ms(kernel)),
                  "gpu_time_saved", mr_report_real_if(advice.table, worth_of(tuning, kernel))));
    if (advice.row) {
        json_object_set_new(document, "conclusion",
                            json_sprintf("%s %s",
                                         json_string_value(json_object_get(document, "conclusion")),
                                         say_kernels_worth(tuning, kernel).message));
    }
    if (!same_code && !row_without_flags(kernel)) {
        warn_of_other_code(document, kernel);
    }
    compare_times(document, kernel);
    return document;
}

json_t *mr_tune_report_json(const struct mr_tuning *tuning, const char *missing, const char *name)
{
    const struct mr_survey *survey = &tuning->survey;
    json_t *kernels = json_array();
    json_t *tuned = json_array();
    for (size_t i = 0; i < survey->count; i++) {
        json_array_append_new(kernels, kernel_of(survey, &survey->kernels[i]));
    }
    for (size_t i = 0; i < tuning->count; i++) {
        const struct mr_tuning_kernel *kernel = tuning->kernels[i];
        json_t *entry = json_array_get(kernels, (size_t)(kernel->surveyed - survey->kernels));
        if (kernel->status != MR_EXIT_DONE) {
            json_object_set_new(entry, "passed_over", mr_json_text(kernel->refusal.message));
        } else {
            json_t *one = document_of(tuning, kernel, entry);
            json_object_set(one, "kernels", kernels);
            json_array_append_new(tuned, one);
        }
    }
    json_t *document = missing ? mr_json_document() : json_copy(json_array_get(tuned, 0));
    if (missing) {
        json_object_update_new(document, json_pack("{s:o, s:[], s:[], s:o, s:n, s:o}", "kernel",
                                                   mr_json_text(name), "variants", "warnings",
                                                   "missing", mr_json_text(missing), "best",
                                                   "conclusion", mr_json_text(missing)));
    }
    if (tuning->first_run.warning.message[0]) {
        warn(document, &tuning->plan, "program-exit", &tuning->first_run.warning);
    }
    json_object_set_new(document, "kernels", kernels);
    json_object_set_new(document, "tuned", tuned);
    return document;
}
