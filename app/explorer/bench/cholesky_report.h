/* A Cholesky race as a table and as JSON. */
#ifndef MR_APP_EXPLORER_BENCH_CHOLESKY_REPORT_H
#define MR_APP_EXPLORER_BENCH_CHOLESKY_REPORT_H

#include "app/explorer/bench/cholesky_lesson.h"
#include "app/measure/report.h"

/* Appends a row for each kernel that ran. */
void mr_cholesky_report_rows(json_t *rows, const struct mr_cholesky_race *race);

/* The batch, the control, the noise floor, and why cuSOLVER did not run. */
json_t *mr_cholesky_report_case(const struct mr_cholesky_race *race);

/* A row for each of the lesson's forms, with null for what is unknown. */
json_t *mr_cholesky_report_lesson(const struct mr_cholesky_lesson *lesson);

/* A note on why the rows of this case are not quite comparable; or NULL. */
const char *mr_cholesky_caveat(struct mr_cholesky_case shape);

void mr_cholesky_report_print(const struct mr_cholesky_race *race);

/* A row's figures as text, with "-" for those it lacks. The table and the panel share them. */
enum mr_cholesky_column {
    MR_COLUMN_PER_SECOND,
    MR_COLUMN_COPY_SHARE,
    MR_COLUMN_REGISTERS,
    MR_COLUMN_LOCAL_BYTES,
    MR_COLUMN_RESIDUAL,
    MR_COLUMN_VERDICT,
    MR_COLUMN_COUNT,
};

struct mr_cholesky_cells {
    char text[MR_COLUMN_COUNT][32];
};

extern const char *const mr_cholesky_headings[MR_COLUMN_COUNT];
struct mr_cholesky_cells mr_cholesky_cells(const struct mr_cholesky_race *race,
                                           enum mr_cholesky_variant variant);

/* Writes "524,288 matrices, 256 MiB", and says so if the batch had to shrink. */
void mr_cholesky_describe_batch(const struct mr_cholesky_race *race, char *text, size_t size);

#endif
