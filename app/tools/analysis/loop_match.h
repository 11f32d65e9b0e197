/* Matches each loop in the SASS to the source loop that it was compiled from. */
#ifndef MR_APP_TOOLS_ANALYSIS_LOOP_MATCH_H
#define MR_APP_TOOLS_ANALYSIS_LOOP_MATCH_H

#include "app/tools/analysis/analysis.h"

/* Gives each machine loop its source, copies and role, and each source loop its unrolling. */
void mr_loop_match(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel);

#endif
