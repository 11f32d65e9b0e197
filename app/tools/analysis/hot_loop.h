/* Picks the loop in which a kernel is likely to spend its time, and counts its updates. */
#ifndef MR_APP_TOOLS_ANALYSIS_HOT_LOOP_H
#define MR_APP_TOOLS_ANALYSIS_HOT_LOOP_H

#include "app/tools/analysis/analysis.h"

/*
 * The innermost main loop with the most work in one copy of its body, or NULL if there is no main
 * loop. A loop that only thread 0 runs is the last choice. In a built-in Mandelbrot kernel, the
 * most updates in a trip count for more than the work.
 */
const struct mr_machine_loop *mr_hot_loop_find(const struct mr_kernel_analysis *kernel);

/* The Mandelbrot updates in one trip of the loop; 0 unless it is in a built-in kernel. */
uint32_t mr_mandelbrot_updates(const struct mr_sass_function *code,
                               const struct mr_machine_loop *loop);

#endif
