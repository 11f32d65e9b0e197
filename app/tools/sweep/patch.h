/* Writes a variant as a unified diff, with the pragmas as a person would type them. */
#ifndef MR_APP_TOOLS_SWEEP_PATCH_H
#define MR_APP_TOOLS_SWEEP_PATCH_H

#include <stdio.h>

#include "app/tools/sweep/sweep.h"

struct mr_patch {
    size_t file_count;
    char folder[PATH_MAX]; /* where `patch -p1` takes it: the nearest that holds every file */
    bool applies_here;     /* that is the current folder */
};

bool mr_patch_write(struct mr_patch *patch, const struct mr_sweep *sweep,
                    const struct mr_recipe *recipe, FILE *stream, struct mr_error *error);

#endif
