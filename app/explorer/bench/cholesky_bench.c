#include "app/explorer/bench/bench.h"
#include "app/explorer/bench/cholesky_report.h"
#include "app/support/console.h"

#define GPU_BUDGET_MS 500.0
#define CPU_BUDGET_MS 2000.0

bool mr_cholesky_bench_run(const struct mr_cholesky_case *cases, size_t count,
                           struct mr_device *device, struct mr_report *report,
                           struct mr_error *error)
{
    json_auto_t *document = mr_json_document();
    json_object_update_new(document,
                           json_pack("{s:s, s:o, s:[], s:[]}", "benchmark", "cholesky", "device",
                                     mr_report_device(device), "cases", "results"));
    if (report->prints_table) {
        mr_report_print_device(device);
    }
    struct mr_cholesky_context context = {.device = device};
    double budget_ms = device->spec.kind == MR_DEVICE_CUDA ? GPU_BUDGET_MS : CPU_BUDGET_MS;
    bool ok = true;
    bool all_correct = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct mr_case_name name = mr_cholesky_case_name(cases[i]);
        struct mr_cholesky_race race;
        struct mr_progress_bar progress;
        mr_progress_bar_begin(&progress, name.text);
        ok = mr_cholesky_race_run(&race, &context, cases[i], budget_ms, &progress.monitor, error);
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
