/* Explains a kernel's stack: which variables, calls and spills are there, and why. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_LOCAL_MEMORY_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_LOCAL_MEMORY_H

#include "app/tools/analysis/findings/finder.h"

void mr_local_memory_check(struct mr_finder *finder);

#endif
