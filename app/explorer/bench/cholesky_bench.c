#include "app/cli/open_inputs.h"
#include "app/explorer/bench/bench.h"
#include "app/explorer/bench/cholesky_report.h"

#define GPU_BUDGET_MS 500.0
#define CPU_BUDGET_MS 2000.0

struct cases {
    struct mr_cholesky_case items[MR_MAX_CASES];
    size_t count;
};

static bool choose(const struct mr_options *options, struct cases *cases, struct mr_error *error)
{
    if (options->operands.count > 1 || mr_options_change_view(options) || options->size.width ||
        options->deep) {
        return MR_FAIL(error,
                       "bench cholesky takes no location, view or size; pick with --case or --all");
    }
    if (options->all_cases && options->cases.count > 0) {
        return MR_FAIL(error, "give --case or --all, not both");
    }
    for (; cases->count < options->cases.count; cases->count++) {
        if (!mr_cholesky_case_find(options->cases.items[cases->count], &cases->items[cases->count],
                                   error)) {
            return MR_FAIL(error, "--case: %s", error->message);
        }
    }
    for (enum mr_precision precision = 0;
         options->cases.count == 0 && precision < MR_PRECISION_COUNT; precision++) {
        for (int n = options->all_cases ? 1 : 4; n <= MR_CHOLESKY_MAX_N;
             n += options->all_cases ? 1 : n) {
            cases->items[cases->count++] = (struct mr_cholesky_case){precision, n, 0};
        }
    }
    for (size_t i = 0; i < cases->count; i++) {
        cases->items[i].rhs = options->solve ? 1 : 0;
    }
    return true;
}

static bool race_all(const struct cases *cases, struct mr_device *device, struct mr_report *report,
                     json_t *document, struct mr_error *error)
{
    struct mr_cholesky_context context = {.device = device};
    double budget_ms = device->spec.kind == MR_DEVICE_CUDA ? GPU_BUDGET_MS : CPU_BUDGET_MS;
    bool ok = true;
    bool all_correct = true;
    for (size_t i = 0; ok && i < cases->count; i++) {
        struct mr_case_name name = mr_cholesky_case_name(cases->items[i]);
        struct mr_cholesky_race race;
        struct mr_progress_bar progress;
        mr_progress_bar_begin(&progress, name.text);
        ok = mr_cholesky_race_run(&race, &context, cases->items[i], budget_ms, &progress.monitor,
                                  error);
        mr_progress_bar_end(&progress);
        if (!ok) {
            break;
        }
        json_array_append_new(json_object_get(document, "cases"), mr_cholesky_report_case(&race));
        mr_cholesky_report_rows(json_object_get(document, "results"), &race);
        if (report->prints_table) {
            mr_cholesky_report_print(&race);
        } else if (race.rows[race.control].measurement.card_is_shared) {
            mr_say("%s: %s", name.text, MR_SHARED_CARD_NOTE);
        }
        for (size_t row = 0; row < MR_CHOLESKY_COUNT; row++) {
            all_correct &= !race.rows[row].ran || race.rows[row].measurement.correct;
        }
    }
    mr_cholesky_context_destroy(&context);
    return ok && mr_report_write(report, document, error) &&
           (all_correct || MR_FAIL(error, "a kernel gave a wrong result"));
}

enum mr_exit mr_bench_cholesky(const struct mr_options *options)
{
    struct mr_error error;
    struct cases cases = {.count = 0};
    if (!choose(options, &cases, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    struct mr_report report;
    struct mr_device *device = mr_report_open(&report, options->json, &error)
                                   ? mr_device_choice_open(&options->device, &error)
                                   : NULL;
    bool ok = device != NULL;
    if (ok) {
        json_t *document = mr_json_document();
        json_object_update_new(document,
                               json_pack("{s:s, s:o, s:[], s:[]}", "benchmark", "cholesky",
                                         "device", mr_report_device(device), "cases", "results"));
        if (report.prints_table) {
            mr_report_print_device(device);
        }
        ok = race_all(&cases, device, &report, document, &error);
        json_decref(document);
    }
    mr_device_close(device);
    mr_report_close(&report);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}
