/* The two benchmarks of `bench`. Each prints its report, and its own errors. */
#ifndef MR_APP_EXPLORER_BENCH_BENCH_H
#define MR_APP_EXPLORER_BENCH_BENCH_H

#include "app/cli/options.h"
#include "app/support/console.h"

enum mr_exit mr_bench_mandelbrot(const struct mr_options *options);
enum mr_exit mr_bench_cholesky(const struct mr_options *options);

#endif
