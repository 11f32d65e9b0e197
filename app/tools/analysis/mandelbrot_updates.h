/* Counts Mandelbrot updates in machine code: one copy of a loop's body may hold several. */
#ifndef MR_APP_TOOLS_ANALYSIS_MANDELBROT_UPDATES_H
#define MR_APP_TOOLS_ANALYSIS_MANDELBROT_UPDATES_H

#include "app/tools/analysis/analysis.h"

/* The updates in one trip of the loop; 0 unless it is in a built-in Mandelbrot kernel. */
uint32_t mr_mandelbrot_updates(const struct mr_sass_function *code,
                               const struct mr_machine_loop *loop);

#endif
