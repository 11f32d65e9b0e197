/* How many copies of a source loop's body there are in a stretch of machine code. */
#ifndef MR_APP_TOOLS_ANALYSIS_BODY_COPIES_H
#define MR_APP_TOOLS_ANALYSIS_BODY_COPIES_H

#include "app/tools/analysis/analysis.h"

struct mr_body_copies_request {
    const struct mr_analysis *analysis;
    const struct mr_kernel_analysis *kernel;
    const struct mr_source_loop *loop;
    const struct mr_machine_loop *within; /* NULL: all of the kernel */
    bool is_own_loop; /* `within` is what the source loop became, so its counters are evidence */
};

/* Gives MR_COPIES_UNKNOWN unless the evidence allows just one answer. */
uint32_t mr_body_copies_count(const struct mr_body_copies_request *request);

#endif
