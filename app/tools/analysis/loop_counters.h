/* Finds a SASS loop's induction variables, and how far one trip advances each. */
#ifndef MR_APP_TOOLS_ANALYSIS_LOOP_COUNTERS_H
#define MR_APP_TOOLS_ANALYSIS_LOOP_COUNTERS_H

#include "app/tools/analysis/analysis.h"

#define MR_MAX_COUNTERS 16

struct mr_loop_counter {
    uint64_t step;
    bool symbolic; /* the step is that many times a value that the loop does not change */
};

/* Returns the number of counters. */
size_t mr_loop_counters_find(const struct mr_sass_function *code,
                             const struct mr_machine_loop *loop,
                             struct mr_loop_counter counters[MR_MAX_COUNTERS]);

#endif
