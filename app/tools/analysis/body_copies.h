/* How many copies of a source loop's body there are in a stretch of machine code. */
#ifndef MR_APP_TOOLS_ANALYSIS_BODY_COPIES_H
#define MR_APP_TOOLS_ANALYSIS_BODY_COPIES_H

#include "app/tools/analysis/analysis.h"

/* One inlined call of a source loop. */
struct mr_inlined_loop {
    const struct mr_written_loop *written;
    size_t caller; /* the place that its function is inlined at, or MR_NONE */
};

/* `place` (see sass.h) or its nearest inlining caller that lies in the loop; or else NULL. */
const struct mr_line_info *mr_line_info_in_loop(const struct mr_sass *sass, size_t place,
                                                const struct mr_written_loop *loop);

struct mr_body_copies_request {
    const struct mr_analysis *analysis;
    const struct mr_kernel_analysis *kernel;
    struct mr_inlined_loop site;
    const struct mr_machine_loop *within; /* NULL: all of the kernel */
    bool is_own_loop; /* `within` is what the source loop became, so its counters are evidence */
};

/* Gives MR_COPIES_UNKNOWN unless the evidence allows just one answer. */
uint32_t mr_body_copies_count(const struct mr_body_copies_request *request);

#endif
