/* Settles the loops whose copies are unknown, by compiling their source again with them rolled. */
#ifndef MR_APP_TOOLS_ANALYSIS_SECOND_COMPILE_H
#define MR_APP_TOOLS_ANALYSIS_SECOND_COMPILE_H

#include "app/tools/analysis/analysis.h"

/*
 * `compiler` and `input` made what was analysed. It compiles only if there is doubt, and leaves
 * unknown what the result does not prove, or if that compile fails.
 */
bool mr_second_compile_settle(struct mr_analysis *analysis, const struct mr_compiler *compiler,
                              const struct mr_compile_input *input, struct mr_error *error);

#endif
