#include "app/explorer/compare/comparison_report.h"

#include "app/explorer/compare/differences.h"
#include "app/measure/report.h"
#include "app/support/json_text.h"
#include "app/support/number_format.h"
#include "render/place/view_json.h"

enum column { CASE, KERNEL, OLD_MS, NEW_MS, SPEEDUP, VERDICT };

static const struct mr_row_pair *row_at(const struct mr_comparison *comparison, size_t index)
{
    return &g_array_index(comparison->rows, struct mr_row_pair, index);
}

static void print_run(const char *side, const struct mr_saved_run *run)
{
    printf("%s: %s, on %s%s%s\n", side, run->path, run->device, run->date[0] ? ", " : "",
           run->date);
}

static void print_differences(const struct mr_comparison *comparison)
{
    json_auto_t *differences = mr_differences_list(comparison);
    for (size_t i = 0; i < json_array_size(differences); i++) {
        printf("%s  %s\n", i ? "" : "\nWhat differs:\n",
               json_string_value(json_array_get(differences, i)));
    }
}

/* Empty unless a time is too rough for any verdict. */
static const char *why_unclear(const struct mr_row_pair *row)
{
    const struct mr_summary *old = &row->old->time;
    const struct mr_summary *new = &row->new->time;
    return row->verdict != MR_VERDICT_UNCLEAR                     ? ""
           : old->interrupted || new->interrupted                 ? ": a shared card"
           : mr_summary_is_rough(old) || mr_summary_is_rough(new) ? ": too few samples"
                                                                  : "";
}

static void put_time(struct mr_text_table *table, enum column column, const struct mr_summary *time)
{
    if (time->samples > 0) {
        mr_text_table_put(table, column, "%s", mr_format_number(time->median_ms).text);
    }
}

static void print_table(const struct mr_comparison *comparison)
{
    struct mr_text_table table = {{"case", "kernel", "old ms", "new ms", "speed-up", "verdict"},
                                  {[CASE] = true, [KERNEL] = true, [VERDICT] = true},
                                  .indent = 2};
    for (size_t i = 0; i < comparison->rows->len; i++) {
        const struct mr_row_pair *row = row_at(comparison, i);
        mr_text_table_add_row(&table);
        mr_text_table_put(&table, CASE, "%s", row->name);
        mr_text_table_put(&table, KERNEL, "%s", row->old->kernel);
        put_time(&table, OLD_MS, &row->old->time);
        put_time(&table, NEW_MS, &row->new->time);
        if (row->speedup > 0) {
            mr_text_table_put(&table, SPEEDUP, *why_unclear(row) ? "~%.1fx" : "%.2fx",
                              row->speedup);
        }
        mr_text_table_put(&table, VERDICT, "%s%s", mr_verdict_name(row->verdict), why_unclear(row));
    }
    mr_text_table_print(&table, false);
}

/* The row with the largest loss, or failing that with the largest gain; or NULL. */
static const struct mr_row_pair *most_changed(const struct mr_comparison *comparison)
{
    bool lost = comparison->verdict_counts[MR_VERDICT_SLOWER] > 0;
    const struct mr_row_pair *most = NULL;
    for (size_t i = 0; i < comparison->rows->len; i++) {
        const struct mr_row_pair *row = row_at(comparison, i);
        if (row->verdict == (lost ? MR_VERDICT_SLOWER : MR_VERDICT_FASTER) &&
            (!most || (row->speedup < most->speedup) == lost)) {
            most = row;
        }
    }
    return most;
}

static void print_conclusion(const struct mr_comparison *comparison)
{
    static const struct {
        enum mr_verdict verdict;
        const char *words;
    } kinds[] = {{MR_VERDICT_SLOWER, "slower"},
                 {MR_VERDICT_FASTER, "faster"},
                 {MR_VERDICT_SAME, "the same"},
                 {MR_VERDICT_UNCLEAR, "unclear"},
                 {MR_VERDICT_DIFFERENT_WORK, "not comparable"}};
    size_t left = comparison->rows->len;
    if (comparison->verdict_counts[MR_VERDICT_DIFFERENT_WORK] == left) {
        printf("No times can be compared, since the runs did different work.\n");
        return;
    }
    printf("The new run is");
    for (size_t i = 0; i < MR_COUNT(kinds); i++) {
        size_t count = comparison->verdict_counts[kinds[i].verdict];
        bool is_first = left == comparison->rows->len;
        left -= count;
        if (count > 0 && is_first && left == 0) {
            printf(" %s in every row", kinds[i].words);
        } else if (count > 0 && is_first) {
            printf(" %s in %zu row%s", kinds[i].words, count, count == 1 ? "" : "s");
        } else if (count > 0) {
            printf("%s %s in %zu", left ? "," : " and", kinds[i].words, count);
        }
    }
    const struct mr_row_pair *most = most_changed(comparison);
    if (most) {
        printf(". The largest %s is %s in %s, at %.2fx", most->speedup < 1 ? "loss" : "gain",
               most->old->kernel, most->name, most->speedup);
    }
    printf(".\n");
}

void mr_comparison_report_print(const struct mr_comparison *comparison)
{
    print_run("old", comparison->old);
    print_run("new", comparison->new);
    print_differences(comparison);
    printf("\n");
    print_table(comparison);
    printf("\n");
    print_conclusion(comparison);
}

static json_t *run_json(const struct mr_saved_run *run)
{
    return json_pack("{s:o, s:O, s:O?}", "file", mr_json_text(run->path), "device",
                     json_object_get(run->document, "device"), "date",
                     json_object_get(run->document, "date"));
}

static json_t *row_json(const struct mr_row_pair *row)
{
    const struct mr_summary *old = &row->old->time;
    const struct mr_summary *new = &row->new->time;
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:s}", "case", row->name, "kernel",
                     row->old->kernel, "old_ms",
                     mr_report_real_if(old->samples > 0, old->median_ms), "new_ms",
                     mr_report_real_if(new->samples > 0, new->median_ms), "speedup",
                     mr_report_real_if(row->speedup > 0, row->speedup), "verdict",
                     mr_verdict_name(row->verdict));
}

json_t *mr_comparison_report_json(const struct mr_comparison *comparison)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < comparison->rows->len; i++) {
        json_array_append_new(rows, row_json(row_at(comparison, i)));
    }
    json_t *document = mr_json_document();
    json_object_update_new(document,
                           json_pack("{s:o, s:o, s:o, s:o}", "old", run_json(comparison->old),
                                     "new", run_json(comparison->new), "differences",
                                     mr_differences_list(comparison), "results", rows));
    return document;
}
