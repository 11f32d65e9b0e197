/* What `tune` adds to a sweep's report: the program's kernels, the launch, and the time saved. */
#ifndef MR_APP_TOOLS_TUNE_TUNE_REPORT_H
#define MR_APP_TOOLS_TUNE_TUNE_REPORT_H

#include <jansson.h>

#include "app/tools/tune/tuning.h"

/* These print to standard output. */
void mr_tune_report_print_kernels(const struct mr_tuning *tuning);
void mr_tune_report_print_sweep(const struct mr_tuning *tuning);

/* `missing` says why there was no sweep, or is NULL. Warnings go to standard error too. */
json_t *mr_tune_report_json(const struct mr_tuning *tuning, const char *missing);

#endif
