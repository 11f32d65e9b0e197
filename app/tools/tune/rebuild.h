/*
 * Compiles a program's kernel again. It tries the files and flags that the kernel may come from,
 * until one gives the program's machine code. Failing that it takes the closest, and the replay's
 * results have to prove it.
 */
#ifndef MR_APP_TOOLS_TUNE_REBUILD_H
#define MR_APP_TOOLS_TUNE_REBUILD_H

#include "app/tools/sweep/sweep.h"
#include "app/tools/tune/kernel_source.h"

/* All is borrowed. `flags` starts zeroed, gets the flags that are found, and must outlive the
 * sweep. */
struct mr_rebuild {
    struct mr_sweep *sweep;
    const struct mr_compile_options *typed;
    const struct mr_kernel_source *source;
    struct mr_source_tree *tree;
    const struct mr_cubin *cubin;
    const struct mr_cubin_kernel *kernel; /* the program's own, in `cubin` */
    struct mr_build_flags *flags;
};

/*
 * Sets the sweep's file, compiler and original. If --flag makes other code than the program's, the
 * kernel without it becomes a rival. After a failure, the original holds any compiler's log.
 */
bool mr_rebuild_original(const struct mr_rebuild *rebuild, struct mr_error *error);

#endif
