/*
 * Picks the change that a sweep recommends, and words its closing sentence. The results point into
 * the sweep.
 */
#ifndef MR_APP_TOOLS_SWEEP_ADVICE_H
#define MR_APP_TOOLS_SWEEP_ADVICE_H

#include "app/tools/sweep/sweep.h"

struct mr_advice {
    const struct mr_sweep_table *table; /* the advice's table; NULL if nothing was timed */
    const struct mr_sweep_row *row;     /* the advised variant; NULL if no change is worth it */
    const struct mr_sweep_table *confirmation; /* NULL if there was nothing to confirm */
    double speedup; /* of `row` in its second trial; 0 if the original code does not run */
    char sentence[4096];
};

struct mr_advice mr_advice_of(const struct mr_sweep *sweep);

/*
 * For several kernels of one program, the costliest first: an earlier sweep that wants another
 * pragma than sweeps[index] does on a loop that both kernels reach; or NULL.
 */
const struct mr_sweep *mr_advice_conflict(const struct mr_sweep *const *sweeps, size_t index);

/* The simplest of the table's fastest rows, if that beats the table's first row; or NULL. */
const struct mr_sweep_row *mr_advice_winner(const struct mr_sweep *sweep,
                                            const struct mr_sweep_table *table);

#endif
