/* Lists the source loops that a kernel can reach, those that left no code included. */
#ifndef MR_APP_TOOLS_ANALYSIS_REACHABLE_LOOPS_H
#define MR_APP_TOOLS_ANALYSIS_REACHABLE_LOOPS_H

#include "app/tools/analysis/analysis.h"

/*
 * Fills in the kernel's source loops, not yet matched: those of the functions that left code in
 * it, and of the functions that these call by a name that only one function has.
 */
bool mr_reachable_loops_find(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel,
                             struct mr_error *error);

#endif
