/* Compiles and analyses a sweep's variants. The sweep holds the results. */
#ifndef MR_APP_TOOLS_SWEEP_BUILD_VARIANTS_H
#define MR_APP_TOOLS_SWEEP_BUILD_VARIANTS_H

#include "app/tools/sweep/sweep.h"

/*
 * The file as written; or, if it needs the varied macros, with their first values. It replaces an
 * earlier attempt. No kernel is picked yet: see target_loop.h.
 */
bool mr_build_variants_original(struct mr_sweep *sweep, struct mr_error *error);

/*
 * Every code that is not built yet, on every core, and what the rows of the tables from
 * `first_table` on say of them. A variant that fails costs only its row.
 */
bool mr_build_variants(struct mr_sweep *sweep, size_t first_table, const struct mr_monitor *monitor,
                       struct mr_error *error);

/* What the compiler says of the original with one file replaced. For the caller to free; or NULL.
 */
char *mr_build_variants_log(const struct mr_sweep *sweep, struct mr_replacement file);

#endif
