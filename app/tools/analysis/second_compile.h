/* Settles the loops whose copies are unknown, by compiling their source again with them rolled. */
#ifndef MR_APP_TOOLS_ANALYSIS_SECOND_COMPILE_H
#define MR_APP_TOOLS_ANALYSIS_SECOND_COMPILE_H

#include "app/tools/analysis/analysis.h"

/*
 * `compiler` and `input` are those of the analysed compile. Nothing is compiled unless some count
 * is unknown. A count stays unknown if the second compile fails or does not prove it.
 */
void mr_second_compile_settle(struct mr_analysis *analysis, const struct mr_compiler *compiler,
                              const struct mr_compile_input *input);

#endif
