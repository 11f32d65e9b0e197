/* What `tune` adds to its sweeps' reports: the program's kernels, the launches, and the time saved.
 */
#ifndef MR_APP_TOOLS_TUNE_TUNE_REPORT_H
#define MR_APP_TOOLS_TUNE_TUNE_REPORT_H

#include <jansson.h>

#include "app/tools/tune/tuning.h"

/* These print to standard output. The summary is left out if only one kernel was taken up. */
void mr_tune_report_print_kernels(const struct mr_tuning *tuning);
void mr_tune_report_print_sweep(const struct mr_tuning *tuning,
                                const struct mr_tuning_kernel *kernel);
void mr_tune_report_print_summary(const struct mr_tuning *tuning);

/*
 * `missing` says why no kernel was tuned, or is NULL; `name` is the kernel that it is about, or
 * NULL. Warnings go to standard error too.
 */
json_t *mr_tune_report_json(const struct mr_tuning *tuning, const char *missing, const char *name);

#endif
