/* Finds the source file of a program's kernel, and the flags to compile it with again. */
#ifndef MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H
#define MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H

#include "app/tools/toolchain/project/build_flags.h"
#include "app/tools/tune/survey.h"

/* The flags point into the struct, so it must not be moved. Zeroed, it is empty. */
struct mr_kernel_source {
    struct mr_build_flags flags;
    char *path;
    char *build; /* the folder whose compile_commands.json gave the flags; or NULL */
    char arch[16];
};

/*
 * The file is `path` if that is not NULL. Otherwise it comes from the build that -p names or,
 * without -p, a build in a folder above the program; and failing that, from the program's line
 * information. `kernel` is the program's own, in `cubin`. Destroy the result even after a failure.
 */
bool mr_kernel_source_find(struct mr_kernel_source *source, const char *path,
                           const struct mr_compile_options *typed, const struct mr_survey *survey,
                           const struct mr_cubin *cubin, const struct mr_cubin_kernel *kernel,
                           struct mr_error *error);
void mr_kernel_source_destroy(struct mr_kernel_source *source);

#endif
