#include "app/explorer/viewer/save/frame_log.h"

#include "app/measure/report.h"
#include "app/support/number_format.h"

static const char *const stage_names[MR_STAGE_COUNT] = {"frame", "kernel", "colour", "present"};

void mr_frame_log_init(struct mr_frame_log *log, size_t capacity)
{
    *log = (struct mr_frame_log){.capacity = capacity};
    for (size_t stage = 0; stage < MR_STAGE_COUNT; stage++) {
        log->times_ms[stage] = g_array_new(false, false, sizeof(double));
    }
}

void mr_frame_log_destroy(struct mr_frame_log *log)
{
    for (size_t stage = 0; stage < MR_STAGE_COUNT; stage++) {
        g_array_unref(log->times_ms[stage]);
    }
}

bool mr_frame_log_add(struct mr_frame_log *log, const struct mr_frame_time *frame)
{
    if (log->count == log->capacity) {
        return false;
    }
    const double times_ms[MR_STAGE_COUNT] = {frame->total_ms, frame->kernel_ms, frame->colour_ms,
                                             frame->present_ms};
    for (size_t stage = 0; stage < MR_STAGE_COUNT; stage++) {
        g_array_append_val(log->times_ms[stage], times_ms[stage]);
    }
    return ++log->count == log->capacity;
}

struct mr_spread mr_spread_of(GArray *times_ms)
{
    double *values = &g_array_index(times_ms, double, 0);
    struct mr_spread spread = {.summary = mr_summarize(values, times_ms->len)};
    spread.p99_ms = mr_quantile(values, times_ms->len, 0.99);
    spread.longest_ms = values[times_ms->len - 1];
    spread.row = json_pack("{s:f, s:f}", "p99_ms", spread.p99_ms, "longest_ms", spread.longest_ms);
    mr_report_add_summary(spread.row, &spread.summary);
    return spread;
}

json_t *mr_frame_log_report(struct mr_frame_log *log, bool prints_table)
{
    if (prints_table) {
        printf("  %-8s %9s %9s %9s %9s %9s %9s\n", "ms", "median", "q1", "q3", "99%", "longest",
               "first");
    }
    json_t *stages = json_object();
    for (size_t stage = 0; stage < MR_STAGE_COUNT; stage++) {
        double first_ms = g_array_index(log->times_ms[stage], double, 0);
        struct mr_spread spread = mr_spread_of(log->times_ms[stage]);
        json_object_set_new(spread.row, "first_ms", json_real(first_ms));
        json_object_set_new(stages, stage_names[stage], spread.row);
        if (prints_table) {
            printf("  %-8s %9s %9s %9s %9s %9s %9s\n", stage_names[stage],
                   mr_format_number(spread.summary.median_ms).text,
                   mr_format_number(spread.summary.q1_ms).text,
                   mr_format_number(spread.summary.q3_ms).text,
                   mr_format_number(spread.p99_ms).text, mr_format_number(spread.longest_ms).text,
                   mr_format_number(first_ms).text);
        }
    }
    return stages;
}
