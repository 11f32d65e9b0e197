/* Writes a PNG a few rows at a time. */
#ifndef MR_RENDER_FORMATS_PNG_WRITER_H
#define MR_RENDER_FORMATS_PNG_WRITER_H

#include <png.h>

#include "render/output.h"
#include "render/view.h"

/* A text chunk. The key is 1 to 79 Latin-1 characters, and the text is Latin-1 too. */
struct mr_png_text {
    const char *key, *text;
};

/* Zeroed, it may be destroyed. It must stay where it is. */
struct mr_png_writer {
    png_structp png;
    png_infop info;
    struct mr_output *output;
    struct mr_size size;
    uint32_t rows_written;
    struct mr_error failure;
};

/* The texts go ahead of the pixels, long ones compressed. They are not needed after the call. */
bool mr_png_writer_init(struct mr_png_writer *writer, struct mr_output *output, struct mr_size size,
                        const struct mr_png_text *texts, size_t text_count, struct mr_error *error);

/* Rows of RGBA from the top; alpha is dropped. The last row ends the file. */
bool mr_png_writer_add(struct mr_png_writer *writer, const uint32_t *pixels, uint32_t rows,
                       struct mr_error *error);

void mr_png_writer_destroy(struct mr_png_writer *writer);

#endif
