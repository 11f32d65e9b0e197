/* Reads a whole file of a bounded size, just as it is. */
#ifndef MR_RENDER_SUPPORT_FILE_BYTES_H
#define MR_RENDER_SUPPORT_FILE_BYTES_H

#include <glib.h>
#include <stdio.h>

#include "kernels/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/*
 * The bytes, followed by a NUL, for the caller to free. `size` may be NULL. On failure the result
 * is NULL, and the error leaves out the path.
 */
char *mr_file_bytes_read(const char *path, size_t max_bytes, size_t *size, struct mr_error *error);

/* The same for the rest of an open file. After a failure, `bytes` holds what was read. */
bool mr_file_bytes_append(GString *bytes, FILE *file, size_t max_bytes, struct mr_error *error);

#endif
