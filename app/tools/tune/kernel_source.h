/* Finds the files that a program's kernel may come from. It compiles nothing: see rebuild.h. */
#ifndef MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H
#define MR_APP_TOOLS_TUNE_KERNEL_SOURCE_H

#include "app/tools/tune/run_time_source.h"
#include "app/tools/tune/survey.h"

/* Zeroed, it is empty. */
struct mr_kernel_source {
    GArray *units;           /* of struct mr_source_unit, the likeliest first */
    char *build;             /* the folder whose compile_commands.json has the flags; or NULL */
    struct mr_names folders; /* of the headers that the line information names */
    struct mr_run_time_source run_time;
};

struct mr_kernel_source_params {
    const char *path, *build; /* --source and -p; each may be NULL */
    const struct mr_survey *survey;
    const GArray *compiles; /* from mr_seen_compiles_read */
    struct mr_source_tree *tree;
    const struct mr_cubin *cubin;
    const struct mr_cubin_kernel *kernel; /* the program's own, in `cubin` */
    bool insists; /* take files even if their text is not seen to define the kernel */
};

/*
 * The file is `path` if that is given. Otherwise it comes from the build that -p names or, without
 * -p, a compile that the program ran, or a build in a folder above the program; then from the
 * program's line information; and last from a search. It fails if there is none, as for a library's
 * kernel. Destroy the result either way.
 */
bool mr_kernel_source_find(struct mr_kernel_source *source,
                           const struct mr_kernel_source_params *params, struct mr_error *error);
void mr_kernel_source_destroy(struct mr_kernel_source *source);

#endif
