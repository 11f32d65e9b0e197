/* What became of each source loop, and what role each machine loop has, once they are matched. */
#ifndef MR_APP_TOOLS_ANALYSIS_LOOP_FATES_H
#define MR_APP_TOOLS_ANALYSIS_LOOP_FATES_H

#include "app/tools/analysis/analysis.h"

/* Call it again whenever the copies of machine loops have changed. */
void mr_loop_fates_decide(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel);

#endif
