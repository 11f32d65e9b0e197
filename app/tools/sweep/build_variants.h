/* Compiles and analyses a sweep's variants. The sweep holds the results. */
#ifndef MR_APP_TOOLS_SWEEP_BUILD_VARIANTS_H
#define MR_APP_TOOLS_SWEEP_BUILD_VARIANTS_H

#include "app/tools/sweep/sweep.h"

/*
 * Compiles the file as written, or with the first values of the varied macros if it needs them. It
 * replaces an earlier attempt. No kernel is picked yet: see target_loop.h.
 */
bool mr_build_variants_original(struct mr_sweep *sweep, struct mr_error *error);

/*
 * Compiles the missing variants in parallel, and fills in the rows of the tables from `first_table`
 * on. A variant that does not compile only marks its own row as failed.
 */
bool mr_build_variants(struct mr_sweep *sweep, size_t first_table, const struct mr_monitor *monitor,
                       struct mr_error *error);

/* The compiler's log for the original with these edits, for the caller to free; or NULL. */
char *mr_build_variants_log(const struct mr_sweep *sweep, GArray *edits);

#endif
