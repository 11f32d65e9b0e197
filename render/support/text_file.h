/* Reads text of a bounded size into UTF-8, from the encodings that editors save. */
#ifndef MR_RENDER_SUPPORT_TEXT_FILE_H
#define MR_RENDER_SUPPORT_TEXT_FILE_H

#include <stdio.h>

#include "kernels/error.h"

/*
 * A whole file as UTF-8, with no byte order mark, for the caller to free. On failure the result is
 * NULL, and the error leaves out the path. Decoding may change the bytes, so read source code with
 * file_bytes.h instead.
 */
char *mr_text_file_read(const char *path, size_t max_bytes, struct mr_error *error);

/* The same for the rest of an open file, and for bytes in memory. */
char *mr_text_file_read_stream(FILE *file, size_t max_bytes, struct mr_error *error);
char *mr_text_file_decode(const char *bytes, size_t size, struct mr_error *error);

#endif
