#include "app/explorer/bench/cholesky_report.h"

#include "app/support/number_format.h"

const char *const mr_cholesky_headings[MR_COLUMN_COUNT] = {"matrices/s", "of copy",  "regs",
                                                           "local B",    "residual", "verdict"};

static json_t *integer_if_known(int value)
{
    return value >= 0 ? json_integer(value) : json_null();
}

void mr_cholesky_report_rows(json_t *rows, const struct mr_cholesky_race *race)
{
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        const struct mr_cholesky_row *row = &race->rows[i];
        if (!row->ran) {
            continue;
        }
        bool timed = mr_cholesky_has_time(row);
        json_t *object = json_pack("{s:s, s:s}", "case", mr_cholesky_case_name(race->shape).text,
                                   "kernel", mr_cholesky_name(i));
        mr_report_add_measurement(object, &row->measurement);
        json_object_update_new(
            object,
            json_pack("{s:o, s:o, s:o, s:o, s:o, s:I, s:s?}", "matrices_per_second",
                      mr_report_real_if(timed, mr_cholesky_per_second(race, row)), "copy_share",
                      mr_report_real_if(timed, mr_cholesky_copy_share(race, row)), "registers",
                      integer_if_known(row->resources.registers), "local_bytes",
                      integer_if_known(row->resources.local_bytes), "residual",
                      mr_report_real_if(i != MR_CHOLESKY_copy, row->residual), "launches",
                      (json_int_t)row->launches, "same_machine_code_as", row->twin));
        json_array_append_new(rows, object);
    }
}

json_t *mr_cholesky_report_case(const struct mr_cholesky_race *race)
{
    size_t bytes = race->count * mr_system_bytes(race->shape);
    return json_pack("{s:s, s:i, s:I, s:I, s:s, s:o, s:s?}", "case",
                     mr_cholesky_case_name(race->shape).text, "rhs", race->shape.rhs, "matrices",
                     (json_int_t)race->count, "bytes", (json_int_t)bytes, "control",
                     mr_cholesky_name(race->control), "noise_floor",
                     mr_report_real_if(race->noise_floor >= 0, race->noise_floor), "no_cusolver",
                     race->no_cusolver[0] ? race->no_cusolver : NULL);
}

json_t *mr_cholesky_report_lesson(const struct mr_cholesky_lesson *lesson)
{
    json_t *rows = json_array();
    for (size_t form = 0; form < MR_LESSON_FORMS; form++) {
        int loops = lesson->has_loops ? (int)lesson->loops[form] : -1;
        int bytes = lesson->has_facts ? (int)lesson->facts[form].stack_bytes : -1;
        json_array_append_new(rows, json_pack("{s:s, s:o, s:o}", "kernel",
                                              mr_cholesky_name(mr_cholesky_lesson_forms[form]),
                                              "loops", integer_if_known(loops), "local_bytes",
                                              integer_if_known(bytes)));
    }
    return rows;
}

struct mr_cholesky_cells mr_cholesky_cells(const struct mr_cholesky_race *race,
                                           enum mr_cholesky_variant variant)
{
    const struct mr_cholesky_row *row = &race->rows[variant];
    struct mr_cholesky_cells cells = {{"-", "-", "-", "-", "-", "-"}};
    const size_t size = sizeof cells.text[0];
    if (mr_cholesky_has_time(row)) {
        snprintf(cells.text[MR_COLUMN_PER_SECOND], size, "%s",
                 mr_format_rate(mr_cholesky_per_second(race, row)).text);
        snprintf(cells.text[MR_COLUMN_COPY_SHARE], size, "%.0f%%",
                 100 * mr_cholesky_copy_share(race, row));
    }
    if (row->resources.registers >= 0) {
        snprintf(cells.text[MR_COLUMN_REGISTERS], size, "%d", row->resources.registers);
        snprintf(cells.text[MR_COLUMN_LOCAL_BYTES], size, "%d", row->resources.local_bytes);
    }
    if (variant != MR_CHOLESKY_copy) {
        snprintf(cells.text[MR_COLUMN_RESIDUAL], size, row->residual < 1e3 ? "%.2f" : "%.0e",
                 row->residual);
    }
    bool is_control = variant == race->control && row->measurement.correct;
    snprintf(cells.text[MR_COLUMN_VERDICT], size, "%s",
             variant == MR_CHOLESKY_copy && !is_control && !row->measurement.time.interrupted
                 ? "ceiling"
                 : mr_report_verdict(&row->measurement, is_control));
    return cells;
}

void mr_cholesky_describe_batch(const struct mr_cholesky_race *race, char *text, size_t size)
{
    double bytes = (double)race->count * (double)mr_system_bytes(race->shape);
    snprintf(text, size, "%s matrices%s, %.0f MiB%s", mr_format_count(race->count).text,
             race->shape.rhs > 0 ? " and vectors" : "", bytes / (1 << 20),
             bytes < 0.75 * (double)race->wanted_bytes ? " (shrunk to fit; caches may flatter it)"
                                                       : "");
}

const char *mr_cholesky_caveat(struct mr_cholesky_case shape)
{
    return shape.precision == MR_F32 && shape.rhs == 0 &&
                   mr_cholesky_has_size(MR_CHOLESKY_rolled, shape.n)
               ? "the first four sum in double, which costs them dearly where FP64 is slow"
               : NULL;
}

void mr_cholesky_report_print(const struct mr_cholesky_race *race)
{
    enum { VERDICT = MR_REPORT_COLUMNS + MR_COLUMN_VERDICT };
    char batch[128];
    mr_cholesky_describe_batch(race, batch, sizeof batch);
    printf("\n%s%s: %s", mr_cholesky_case_name(race->shape).text,
           race->shape.rhs > 0 ? ", solving" : "", batch);
    mr_report_print_sampling(&race->rows[race->control].measurement, race->noise_floor);
    printf("\n");
    struct mr_text_table table = {
        {MR_REPORT_HEADINGS}, {[0] = true, [VERDICT] = true}, .indent = 2};
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        const struct mr_cholesky_row *row = &race->rows[i];
        if (row->ran) {
            struct mr_cholesky_cells cells = mr_cholesky_cells(race, i);
            mr_report_add_table_row(&table, mr_cholesky_name(i), &row->measurement);
            for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
                table.headings[MR_REPORT_COLUMNS + column] = mr_cholesky_headings[column];
                mr_text_table_put(&table, MR_REPORT_COLUMNS + column, "%s", cells.text[column]);
            }
            if (row->twin) {
                mr_text_table_put(&table, VERDICT, "; same machine code as %s", row->twin);
            }
        } else if (i == MR_CHOLESKY_cusolver && race->no_cusolver[0]) {
            mr_report_add_table_row(&table, mr_cholesky_name(i), &row->measurement);
            mr_text_table_put(&table, MR_TABLE_REMARK, "not run: %s", race->no_cusolver);
        }
    }
    mr_text_table_print(&table, false);
    if (mr_cholesky_caveat(race->shape)) {
        printf("  %s\n", mr_cholesky_caveat(race->shape));
    }
    fflush(stdout);
}
