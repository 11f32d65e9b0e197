#include "app/commands/commands.h"
#include "app/explorer/compare/comparison_report.h"
#include "app/measure/report.h"

static bool write_report(const struct mr_comparison *comparison, const char *json_path,
                         struct mr_error *error)
{
    struct mr_report report;
    bool ok = mr_report_open(&report, json_path, error);
    if (ok && report.prints_table) {
        mr_comparison_report_print(comparison);
    }
    json_auto_t *document = mr_comparison_report_json(comparison);
    ok = ok && mr_report_write(&report, document, error);
    mr_report_close(&report);
    return ok;
}

static bool check(const struct mr_comparison *comparison, struct mr_error *error)
{
    size_t slower = comparison->verdict_counts[MR_VERDICT_SLOWER];
    size_t different = comparison->verdict_counts[MR_VERDICT_DIFFERENT_WORK];
    return slower + different == 0 ||
           MR_FAIL(error, "--check failed: %zu slower, %zu different-work", slower, different);
}

enum mr_exit mr_command_compare(const struct mr_options *options)
{
    if (options->operands.count != 2) {
        mr_say("compare takes two files, OLD and NEW: screenshots, or the JSON of `bench`");
        return MR_EXIT_USAGE;
    }
    struct mr_error error;
    struct mr_saved_run old = {0};
    struct mr_saved_run new = {0};
    struct mr_comparison comparison = {0};
    bool ok = mr_saved_run_read(&old, options->operands.items[0], &error) &&
              mr_saved_run_read(&new, options->operands.items[1], &error) &&
              mr_comparison_init(&comparison, &old, &new, &error) &&
              write_report(&comparison, options->json, &error) &&
              (!options->check || check(&comparison, &error));
    mr_comparison_destroy(&comparison);
    mr_saved_run_destroy(&new);
    mr_saved_run_destroy(&old);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}
