/*
 * The names under which the compiler sees the user's files. nvcc splits its options at commas and
 * hands them to a shell, so it never gets a real path. It gets aliases, which lead through two file
 * descriptors of its own process, and so hide the scratch folder's path too.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PATH_ALIASES_H
#define MR_APP_TOOLS_TOOLCHAIN_PATH_ALIASES_H

#include <glib.h>

#include "kernels/error.h"

#define MR_ALIAS_OF_SOURCE "/proc/self/fd/8"
#define MR_ALIAS_OF_SCRATCH "/proc/self/fd/9"

/* The files that a compiler makes in the scratch folder. nvcc names the PTX after its input. */
#define MR_PTX_FILE "8.ptx"
#define MR_PREPROCESSED_FILE "8.cpp1.ii"
#define MR_CUBIN_FILE "8.cubin"

/* It owns its strings. Zeroed, it is empty. */
struct mr_path_aliases {
    char *source;       /* the main file: absolute if it is on disk */
    GPtrArray *folders; /* absolute, indexed by the number in their alias; or NULL */
};

/*
 * Makes a link in `scratch` to the absolute `folder`, and gives its alias for the caller to free;
 * or NULL. If `mirror` is not empty, the link leads to the folder's copy there: see
 * mr_scratch_mirror.
 */
char *mr_path_aliases_add(struct mr_path_aliases *aliases, const char *scratch, const char *mirror,
                          const char *folder, struct mr_error *error);

/* A copy of a path or a log with the real paths put back, for the caller to free. */
char *mr_path_aliases_restore(const struct mr_path_aliases *aliases, const char *text);

void mr_path_aliases_destroy(struct mr_path_aliases *aliases);

#endif
