/*
 * The loop of a built-in kernel as it is written, from the CUDA source that is embedded in every
 * build. It needs no tools, and takes well under a millisecond. Any thread may call it.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_WRITTEN_KERNEL_H
#define MR_APP_TOOLS_ANALYSIS_WRITTEN_KERNEL_H

#include "app/tools/source/excerpt.h"

struct mr_written_kernel {
    char file[64];          /* without its folder */
    char remark[96];        /* what the reader needs to follow the loop; may be empty */
    struct mr_excerpt loop; /* it has no lines if none was found */
};

/* A name is as in built_in_kernel.h. */
void mr_written_kernel_read(struct mr_written_kernel *kernel, const char *name);

#endif
