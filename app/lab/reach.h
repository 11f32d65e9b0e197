/* Which of the source's loops a kernel reaches. */
#ifndef MR_APP_LAB_REACH_H
#define MR_APP_LAB_REACH_H

#include "app/lab/analysis.h"
#include "app/lab/source.h"

/*
 * Fills in the kernel's source loops, with no fates yet: those of the functions that left code in
 * it, and of the functions that these call by a name that only one function has.
 */
bool mr_reach_loops(const struct mr_analysis *analysis, struct mr_kernel_analysis *kernel,
                    struct mr_error *error);

/* Whether any instruction of the kernel came from those lines, or was inlined there. */
bool mr_reach_has_code(const struct mr_analysis *analysis, const struct mr_kernel_analysis *kernel,
                       const struct mr_source *source, uint32_t first_line, uint32_t last_line);

#endif
