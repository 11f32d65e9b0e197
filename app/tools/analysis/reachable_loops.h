/* Lists each use of the source loops that a kernel can reach, those that left no code included. */
#ifndef MR_APP_TOOLS_ANALYSIS_REACHABLE_LOOPS_H
#define MR_APP_TOOLS_ANALYSIS_REACHABLE_LOOPS_H

#include "app/tools/analysis/analysis.h"

/*
 * Fills in the kernel's source loops, not yet matched. They come from the functions that left code
 * in the kernel, and from the functions that those call, unless the name is overloaded.
 */
void mr_reachable_loops_find(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel);

#endif
