/* Finds out whether a loop vanished because nothing reads its results, or was only simplified. */
#ifndef MR_APP_TOOLS_ANALYSIS_UNUSED_RESULTS_H
#define MR_APP_TOOLS_ANALYSIS_UNUSED_RESULTS_H

#include "app/tools/source/source.h"

/*
 * A variable that the loop writes, if the text proves that the loop has no effect outside the
 * kernel; otherwise NULL.
 */
const struct mr_token *mr_unused_results_find(const struct mr_sources *sources,
                                              const struct mr_written_loop *loop);

#endif
