/*
 * The stages of a sweep: vary each loop alone, combine the loops' best factors (the winners), add
 * __restrict__ in a replay, and time the best variant once more, on fresh samples.
 */
#ifndef MR_APP_TOOLS_SWEEP_SEARCH_H
#define MR_APP_TOOLS_SWEEP_SEARCH_H

#include "app/support/console.h"
#include "app/tools/sweep/sweep.h"

/*
 * Picks the kernel and its loops, and reads the files of --against, once the original is compiled.
 * `typed` holds the user's own options. A failure is a usage error.
 */
bool mr_search_prepare(struct mr_sweep *sweep, const struct mr_compile_options *typed,
                       struct mr_error *error);

/* Builds the variants, and times them unless the sweep is `untimed`. It shows its progress. */
enum mr_exit mr_search_run(struct mr_sweep *sweep, struct mr_error *error);

/* Lists the variants that join the loops' winners, in new tables. */
void mr_search_add_together(struct mr_sweep *sweep);

/* Lists __restrict__ alone and with the advice so far, in a new table, if it marks a pointer. */
void mr_search_add_restrict(struct mr_sweep *sweep);

/* Lists the best variant and its control in a new table, if there is advice to confirm. */
void mr_search_add_confirmation(struct mr_sweep *sweep);

#endif
