/* Finds loops that are dead, huge, or not unrolled as their pragma asks, and says why. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_LOOP_FINDINGS_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_LOOP_FINDINGS_H

#include "app/tools/analysis/findings/finder.h"

void mr_loop_findings_check(struct mr_finder *finder);

#endif
