/* The parts that all reports share, as JSON and as text. */
#ifndef MR_APP_MEASURE_REPORT_H
#define MR_APP_MEASURE_REPORT_H

#include <jansson.h>

#include "app/measure/trial.h"
#include "app/support/text_table.h"
#include "kernels/device/device.h"
#include "render/place/view_json.h"
#include "render/support/output_file.h"

json_t *mr_report_device(const struct mr_device *device);
void mr_report_print_device(const struct mr_device *device);

#define MR_SHARED_CARD_NOTE                                                                        \
    "The card is shared: other work interrupted too many samples. What rests on them is an "       \
    "estimate, and gets no verdict."

/* The word for a table: "shared" for a disturbed time, "control", or else the verdict. */
const char *mr_report_verdict(const struct mr_measurement *measurement, bool is_control);

/* A sentence that says what throttled the clock; empty if nothing did. */
struct mr_throttle_note {
    char text[128];
};
struct mr_throttle_note mr_report_throttle_note(struct mr_clock_reading clock);

/* Ends a heading with ", 15 samples, noise 0.1%", and adds a line for each caveat. */
void mr_report_print_sampling(const struct mr_measurement *control, double noise_floor);

/* The first columns of a benchmark's table. */
#define MR_REPORT_HEADINGS "kernel", "median ms", "quartiles", "speed-up"
#define MR_REPORT_COLUMNS 4

/* Starts a kernel's row, with its times and its speed-up if it has them. */
void mr_report_add_table_row(struct mr_text_table *table, const char *kernel,
                             const struct mr_measurement *measurement);

/* Null unless the value is known. */
json_t *mr_report_real_if(bool known, double value);

/* Adds samples, median_ms, q1_ms and q3_ms. */
void mr_report_add_summary(json_t *row, const struct mr_summary *summary);

/* Adds throttled and lowest_clock_mhz. */
void mr_report_add_clock(json_t *row, struct mr_clock_reading clock);

/* Adds the summary, the clock, and correct, speedup, verdict, interrupted and busy_threads. */
void mr_report_add_measurement(json_t *row, const struct mr_measurement *measurement);

/* Where --json sends a report. Opened before the work, so that a bad path costs nothing. */
struct mr_report {
    bool prints_table; /* false if the JSON takes standard output */
    struct mr_output output;
};

/* `json_path` may be NULL or "-". */
bool mr_report_open(struct mr_report *report, const char *json_path, struct mr_error *error);
bool mr_report_write(struct mr_report *report, const json_t *document, struct mr_error *error);
void mr_report_close(struct mr_report *report);

/* Writes a document into an open file. */
bool mr_report_dump(struct mr_output *output, const json_t *document, struct mr_error *error);

#endif
