/*
 * Finds where the user wrote a kernel that the program compiled as it ran: in a string of a script,
 * or in a file that it read. Failing both, the source is a temporary copy of the compiled text.
 */
#ifndef MR_APP_TOOLS_TUNE_RUN_TIME_SOURCE_H
#define MR_APP_TOOLS_TUNE_RUN_TIME_SOURCE_H

#include "app/tools/tune/source_tree.h"

/* Zeroed, it is empty. */
struct mr_run_time_source {
    GArray *units;             /* of struct mr_source_unit, the likeliest first */
    struct mr_sources strings; /* the units' */
    char *scratch;             /* holds the units that are copies; or NULL */
};

/*
 * `compiles` is from mr_seen_compiles_read. There are no units if none of those has the kernel.
 * CuPy and PyCUDA compile their own kernels that way too, so one of the user's files must name it,
 * unless `insists` is set. Destroy the result either way.
 */
bool mr_run_time_source_find(struct mr_run_time_source *source, const char *kernel,
                             const GArray *compiles, struct mr_source_tree *tree, bool insists,
                             struct mr_error *error);
void mr_run_time_source_destroy(struct mr_run_time_source *source);

#endif
