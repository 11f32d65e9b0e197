/* Writes a list of edits as a unified diff for `patch -p1`, by running `diff`. */
#ifndef MR_APP_TOOLS_SOURCE_PATCH_H
#define MR_APP_TOOLS_SOURCE_PATCH_H

#include <stdio.h>

#include "app/tools/source/edits.h"

/*
 * The nearest folder that holds every edited file, from the current one upwards. It ends in a
 * slash, and is for the caller to free. `is_current` says whether it is the current folder.
 */
char *mr_patch_folder(const GArray *edits, bool *is_current);

/* The files must come from mr_source_file_load or script.h. The patch names them relative to
 * `folder`, or by their bare names if that is NULL. */
bool mr_patch_write(const GArray *edits, const char *folder, FILE *stream, struct mr_error *error);

#endif
