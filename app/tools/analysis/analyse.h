/*
 * Runs the whole analysis of a compiled file: reads its SASS and sources, finds the loops in both,
 * and matches them. Each thread may run its own.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_ANALYSE_H
#define MR_APP_TOOLS_ANALYSIS_ANALYSE_H

#include "app/tools/analysis/analysis.h"

/*
 * Analyses the kernels that match `name` (as --kernel gives it), or all for NULL; it fails if there
 * is none. `compiled` must outlive the result. Destroy the result even on failure.
 */
bool mr_analyse(struct mr_analysis *analysis, const struct mr_compiled *compiled, const char *name,
                struct mr_error *error);

#endif
