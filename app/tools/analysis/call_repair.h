/*
 * Corrects the chains of inlined calls. ptxas knows a call only by its line and column, so if a
 * helper is inlined twice, the code that it calls may be credited to either copy. For a helper that
 * calls a lambda or a function object, the source and the helper's type show the right copy.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_CALL_REPAIR_H
#define MR_APP_TOOLS_ANALYSIS_CALL_REPAIR_H

#include "app/tools/analysis/analysis.h"

/* Makes all places anew, once the sources are read. A callee's place follows its caller's. */
void mr_call_repair(struct mr_analysis *analysis);

#endif
