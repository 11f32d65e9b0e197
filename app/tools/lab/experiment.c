#include "app/tools/lab/experiment.h"

#include <stdarg.h>
#include <string.h>

#include "app/measure/report.h"
#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/findings/findings.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "kernels/device/thread_pool.h"

const char *mr_experiment_source(const struct mr_experiment *experiment)
{
    g_autofree char *path = g_strdup_printf("assets/experiments/%s.cu", experiment->name);
    return mr_embedded_sources_find(path)->asset->data;
}

struct batch {
    const struct mr_lab *lab;
    const char *macro;
    struct mr_experiment_build *builds;
};

/* The last build is the slowest, and is started first so that the cores finish together. */
static void build_one(const void *argument, size_t index, size_t count)
{
    const struct batch *batch = argument;
    struct mr_experiment_build *build = &batch->builds[count - 1 - index];
    struct mr_compiler compiler = batch->lab->compiler;
    g_autofree char *define = g_strdup_printf("%s=%d", batch->macro, build->value);
    g_autofree char *name = g_strconcat(batch->lab->experiment->name, ".cu", NULL);
    struct mr_compile_input input = {.path = name,
                                     .text = mr_experiment_source(batch->lab->experiment)};
    compiler.options = mr_compile_options_copy(&compiler.options);
    mr_names_add(&compiler.options.defines, define);
    build->ok =
        mr_compile(&build->compiled, &compiler, &input, &build->error) &&
        (compiler.ptx_only || mr_analyse(&build->analysis, &build->compiled, NULL, &build->error));
    if (build->ok) {
        mr_findings_make(&build->analysis);
    }
    mr_compile_options_destroy(&compiler.options);
    if (build->compiled.rejected) {
        mr_error_set(&build->error, "%s: %.300s", build->error.message, build->compiled.log);
    }
}

bool mr_experiment_compile(const struct mr_lab *lab, const char *macro,
                           struct mr_experiment_build *builds, size_t count, struct mr_error *error)
{
    struct mr_thread_pool *pool =
        mr_monitor_check(lab->monitor, 0, error)
            ? mr_thread_pool_create(MR_MIN(mr_thread_pool_cores(), (unsigned)count), error)
            : NULL;
    if (!pool) {
        return false;
    }
    mr_thread_pool_run(pool, build_one, &(struct batch){lab, macro, builds}, count);
    mr_thread_pool_destroy(pool);
    for (size_t i = 0; i < count; i++) {
        if (!builds[i].ok) {
            *error = builds[i].error;
            return false;
        }
    }
    return true;
}

void mr_experiment_builds_destroy(struct mr_experiment_build *builds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        mr_analysis_destroy(&builds[i].analysis);
        mr_compiled_destroy(&builds[i].compiled);
    }
}

const struct mr_kernel_analysis *mr_experiment_kernel(const struct mr_experiment_build *build,
                                                      const char *symbol)
{
    const struct mr_kernel_analysis *kernel = build->analysis.kernels;
    while (strcmp(kernel->kernel->symbol, symbol) != 0) {
        kernel++;
    }
    return kernel;
}

void mr_experiment_add_row(struct mr_lab *lab, json_t *row,
                           const struct mr_measurement *measurement, bool judged)
{
    judged &= lab->card != NULL;
    lab->clock = mr_clock_worse(lab->clock, measurement->clock);
    lab->card_is_shared |= measurement->card_is_shared;
    json_object_update_new(
        row, json_pack(
                 "{s:o, s:o, s:s?}", "median_ms",
                 mr_report_real_if(measurement->time.samples > 0, measurement->time.median_ms),
                 "speedup", mr_report_real_if(judged && measurement->correct, measurement->speedup),
                 "verdict", judged ? mr_verdict_name(measurement->verdict) : NULL));
    json_array_append_new(json_object_get(lab->page, "rows"), row);
}

void mr_experiment_conclude(struct mr_lab *lab, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(lab->page, "conclusion"),
                          json_vsprintf(format, arguments));
    va_end(arguments);
}

void mr_comma_list_add(struct mr_comma_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *item = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%.100s", length ? ", " : "", item);
}
