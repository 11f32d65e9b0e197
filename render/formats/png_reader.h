/* Reads a PNG's text chunks, and passes over its pixels. */
#ifndef MR_RENDER_FORMATS_PNG_READER_H
#define MR_RENDER_FORMATS_PNG_READER_H

#include <stdio.h>

#include "kernels/error.h"

#define MR_MAX_PNG_CHUNKS 250000

/*
 * Sets each of `texts` to the first text under its key, in any letter case, as UTF-8; or to NULL.
 * The search stops once keys[0] is found. The caller frees the texts. Those found before a failure
 * are valid.
 */
bool mr_png_reader_find_texts(FILE *file, const char *const *keys, char **texts, size_t count,
                              size_t max_bytes, struct mr_error *error);

#endif
