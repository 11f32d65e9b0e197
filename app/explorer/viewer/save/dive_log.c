#include "app/explorer/viewer/save/dive_log.h"

#include <math.h>

#include "app/explorer/viewer/save/frame_log.h"
#include "app/support/number_format.h"

void mr_dive_log_init(struct mr_dive_log *log)
{
    log->gaps_ms = g_array_new(false, false, sizeof(double));
    log->ages_ms = g_array_new(false, false, sizeof(double));
}

void mr_dive_log_destroy(struct mr_dive_log *log)
{
    g_clear_pointer(&log->gaps_ms, g_array_unref);
    g_clear_pointer(&log->ages_ms, g_array_unref);
}

void mr_dive_log_add(struct mr_dive_log *log, double now_ms, double field_ms,
                     const struct mr_variant *shown)
{
    if (log->first_ms == 0) {
        log->first_ms = log->last_ms = now_ms;
    } else if (log->gaps_ms) {
        g_array_append_vals(log->gaps_ms, &(double){now_ms - log->last_ms}, 1);
        g_array_append_vals(log->ages_ms, &(double){now_ms - fmax(field_ms, log->first_ms)}, 1);
        log->blanks += !shown;
        log->floats += shown && shown->floats;
        log->last_ms = now_ms;
    }
}

static json_t *summarize(const char *label, GArray *times_ms, bool prints_table)
{
    struct mr_spread spread = mr_spread_of(times_ms);
    if (prints_table) {
        printf("  %-34s median %s, 99%% within %s, longest %s\n", label,
               mr_format_time(spread.summary.median_ms).text, mr_format_time(spread.p99_ms).text,
               mr_format_time(spread.longest_ms).text);
    }
    return spread.row;
}

json_t *mr_dive_log_report(struct mr_dive_log *log, bool prints_table)
{
    size_t count = log->gaps_ms->len;
    if (count == 0) {
        return json_null();
    }
    double elapsed_ms = log->last_ms - log->first_ms;
    if (prints_table) {
        printf("The dive took %s and showed %zu pictures, %zu of them blank and %zu in fp32:\n",
               mr_format_time(elapsed_ms).text, count, log->blanks, log->floats);
    }
    json_t *gaps = summarize("time since the one before", log->gaps_ms, prints_table);
    json_t *ages = summarize("age of the full-resolution field", log->ages_ms, prints_table);
    return json_pack("{s:f, s:I, s:I, s:I, s:o, s:o}", "elapsed_ms", elapsed_ms, "pictures",
                     (json_int_t)count, "blank", (json_int_t)log->blanks, "fp32_pictures",
                     (json_int_t)log->floats, "gap", gaps, "field_age", ages);
}
