/* Writes a finished sweep as a table, as JSON or as a plot. */
#ifndef MR_APP_TOOLS_SWEEP_SWEEP_REPORT_H
#define MR_APP_TOOLS_SWEEP_SWEEP_REPORT_H

#include "app/measure/report.h"
#include "app/tools/sweep/advice.h"

/* Prints to standard output. */
void mr_sweep_report_print(const struct mr_sweep *sweep, bool markdown);

json_t *mr_sweep_report_json(const struct mr_sweep *sweep);

/* An object with the keys grid, block and shared_bytes. */
json_t *mr_sweep_report_shape(const struct mr_launch_shape *shape);

void mr_sweep_report_add_warning(json_t *document, const char *kind,
                                 const struct mr_launch_shape *shape, const char *message);

/* Plots time against factor as a PNG, for the caller to commit. Some row must have a time. */
bool mr_sweep_report_plot(const struct mr_sweep *sweep, struct mr_output *output,
                          struct mr_error *error);

#endif
