/* Reports Mandelbrot races as tables and as JSON. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_REPORT_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_REPORT_H

#include "app/explorer/bench/mandelbrot_loops.h"
#include "app/explorer/bench/mandelbrot_race.h"
#include "app/measure/report.h"
#include "render/place/location.h"

/* The name of an earlier variant that is the same machine code on this card, or NULL. */
const char *mr_race_twin(const struct mr_device *device, size_t index);

struct mr_race_report {
    struct mr_device *device;
    bool prints_table;
    double ceiling_per_second;
    json_t *document;
    size_t cases;
    double log_speedups[MR_MAX_VARIANTS]; /* summed over the cases */
    size_t races[MR_MAX_VARIANTS], control;
    bool mixed; /* the cases have different controls, so there are no means */
    bool all_correct, unrolled;
    struct mr_loop_size loops[MR_MAX_VARIANTS]; /* for the caller to fill, if it has them */
};

void mr_race_report_begin(struct mr_race_report *report, struct mr_device *device,
                          double ceiling_per_second, bool prints_table);
void mr_race_report_add(struct mr_race_report *report, const struct mr_location *location,
                        struct mr_size size, const struct mr_race *race);

/* Adds the mean speed-ups. The caller releases `document`, even if this is never called. */
void mr_race_report_end(struct mr_race_report *report);

#endif
