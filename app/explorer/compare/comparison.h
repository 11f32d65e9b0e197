/* Pairs the cases and rows of two saved runs, and judges each pair. See docs/compare.md. */
#ifndef MR_APP_EXPLORER_COMPARE_COMPARISON_H
#define MR_APP_EXPLORER_COMPARE_COMPARISON_H

#include "app/explorer/compare/saved_run.h"

struct mr_case_pair {
    const char *name;
    const struct mr_saved_case *old, *new;
    double drift; /* a change up to this size, as a logarithm, may be the machine's doing */
    double shift; /* the change that the kernels share, if it counts as drift; else 0 */
};

struct mr_row_pair {
    const char *name; /* of the case */
    const struct mr_saved_row *old, *new;
    double speedup; /* old over new; 0 for different work, or if a time is missing */
    enum mr_verdict verdict;
};

/* It points into the runs, which must outlast it. */
struct mr_comparison {
    const struct mr_saved_run *old, *new;
    GArray *cases, *rows; /* of the two structs above, in the old run's order */
    size_t verdict_counts[MR_VERDICT_DIFFERENT_WORK + 1];
};

/* Fails if the runs have no row in common. It is to be destroyed after a failure too. */
bool mr_comparison_init(struct mr_comparison *comparison, const struct mr_saved_run *old,
                        const struct mr_saved_run *new, struct mr_error *error);
void mr_comparison_destroy(struct mr_comparison *comparison);

/* Whether both runs are from one model of device, with as many threads or SMs. */
bool mr_comparison_has_one_device(const struct mr_comparison *comparison);

#endif
