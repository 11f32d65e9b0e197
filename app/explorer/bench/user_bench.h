/* What `bench mandelbrot --kernel FILE.cu` adds to its report. */
#ifndef MR_APP_EXPLORER_BENCH_USER_BENCH_H
#define MR_APP_EXPLORER_BENCH_USER_BENCH_H

#include "app/explorer/bench/mandelbrot_report.h"
#include "app/explorer/user_loop/user_command.h"

/* After a case has been added: says how the user's picture compared, if there is such a loop. */
void mr_user_bench_add(struct mr_race_report *report, const struct mr_user_command *user,
                       const struct mr_race *race, struct mr_size size);

#endif
