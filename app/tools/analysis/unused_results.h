/* Tells a loop whose results nobody reads from one that was merely folded away. */
#ifndef MR_APP_TOOLS_ANALYSIS_UNUSED_RESULTS_H
#define MR_APP_TOOLS_ANALYSIS_UNUSED_RESULTS_H

#include "app/tools/source/source.h"

/*
 * A variable that the loop writes, if the text shows that nothing it does can be seen from outside
 * the kernel; NULL if it can be, or if the text leaves any doubt.
 */
const struct mr_token *mr_unused_results_find(const struct mr_sources *sources,
                                              const struct mr_written_loop *loop);

#endif
