/* Reads a whole file of a bounded size, just as it is. */
#ifndef MR_RENDER_SUPPORT_FILE_BYTES_H
#define MR_RENDER_SUPPORT_FILE_BYTES_H

#include <stdio.h>

#include "kernels/error.h"

/*
 * The bytes, followed by a NUL, for the caller to free. `size` may be NULL. On failure the result
 * is NULL, and the error leaves out the path.
 */
char *mr_file_bytes_read(const char *path, size_t max_bytes, size_t *size, struct mr_error *error);

/* The same for the rest of an open file, which need not be seekable. */
char *mr_file_bytes_read_stream(FILE *file, size_t max_bytes, size_t *size, struct mr_error *error);

#endif
