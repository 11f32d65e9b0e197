/*
 * The warnings of `inspect`, such as spills, dead code, or a pragma that was not honoured. A
 * warning is given only when it is certain.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_FINDINGS_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_FINDINGS_H

#include "app/tools/analysis/analysis.h"

/* Fills in the findings of every kernel. Call it once, when the counts of copies are final. */
void mr_findings_make(struct mr_analysis *analysis);

bool mr_findings_include(const struct mr_kernel_analysis *kernel, const char *kind);

#endif
