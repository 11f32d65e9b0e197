/* Finds the lines of a kernel that works in floats which compute in double by accident. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_STRAY_DOUBLES_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_STRAY_DOUBLES_H

#include "app/tools/analysis/findings/finder.h"

void mr_stray_doubles_check(struct mr_finder *finder);

#endif
