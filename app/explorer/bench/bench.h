/*
 * The two benchmarks of `bench`. Each prints its tables, writes the open report, and fails if a
 * kernel gave a wrong result. The parameters are all borrowed.
 */
#ifndef MR_APP_EXPLORER_BENCH_BENCH_H
#define MR_APP_EXPLORER_BENCH_BENCH_H

#include "app/measure/report.h"
#include "kernels/cholesky/variants.h"
#include "render/place/location.h"

struct mr_mandelbrot_bench {
    struct mr_location *cases; /* each is timed at its gpu_size or its cpu_size */
    size_t case_count;
    bool with_deep, unrolled; /* as in struct mr_race_plan */
    const char *user_file;    /* a user's loop to race too; or NULL */
    struct mr_output *plot;   /* an open file for the chart, if `unrolled`; or NULL */
};

bool mr_mandelbrot_bench_run(const struct mr_mandelbrot_bench *bench, struct mr_device *device,
                             struct mr_report *output, struct mr_error *error);

bool mr_cholesky_bench_run(const struct mr_cholesky_case *cases, size_t count,
                           struct mr_device *device, struct mr_report *report,
                           struct mr_error *error);

#endif
