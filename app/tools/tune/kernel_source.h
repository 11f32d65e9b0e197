/* Finds the file that a program's kernel was compiled in, and the flags to compile it with again.
 */
#ifndef MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H
#define MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H

#include <limits.h>

#include "app/cli/options.h"
#include "app/tools/toolchain/project/build_flags.h"
#include "app/tools/tune/survey.h"

/* It must stay where it is. Zeroed, it is empty. */
struct mr_kernel_source {
    struct mr_build_flags flags;
    char path[PATH_MAX];
    char build[PATH_MAX]; /* whose compile_commands.json gave the flags; or empty */
    char arch[16];
    char **folders; /* of the headers that the line information names */
    size_t folder_count;
};

/*
 * From --source, -p, a build that holds the program, or the line information, in that order.
 * `kernel` is the program's own, in `cubin`. Destroy the result either way.
 */
bool mr_kernel_source_find(struct mr_kernel_source *source, const struct mr_options *options,
                           const struct mr_survey *survey, const struct mr_cubin *cubin,
                           const struct mr_cubin_kernel *kernel, struct mr_error *error);
void mr_kernel_source_destroy(struct mr_kernel_source *source);

#endif
