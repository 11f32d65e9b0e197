/* The files that a sweep writes. They are opened before the work, so a bad path costs nothing. */
#ifndef MR_APP_TOOLS_SWEEP_OUTPUTS_H
#define MR_APP_TOOLS_SWEEP_OUTPUTS_H

#include "app/tools/sweep/sweep_report.h"

/* Starts zeroed. */
struct mr_sweep_outputs {
    struct mr_report report;
    struct mr_output plot, patch;
};

/* Each path may be NULL. */
bool mr_sweep_outputs_open(struct mr_sweep_outputs *outputs, const char *json, const char *plot,
                           const char *patch, struct mr_error *error);

/*
 * Prints the warnings, and writes the files: the plot of the first sweep, and one patch for all. It
 * fails if a file cannot be written, if no variant has a time although the sweep was not marked
 * `untimed`, or if a file of --against could not be built or run.
 */
bool mr_sweep_outputs_write(struct mr_sweep_outputs *outputs, const struct mr_sweep *const *sweeps,
                            size_t count, const json_t *document, struct mr_error *error);

void mr_sweep_outputs_close(struct mr_sweep_outputs *outputs);

#endif
