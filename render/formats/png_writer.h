/*
 * Writes a PNG many rows at a time. libpng deflates on one core, so it only writes the chunks, and
 * the rows are compressed in bands, side by side. The bytes do not depend on how many cores do it.
 */
#ifndef MR_RENDER_FORMATS_PNG_WRITER_H
#define MR_RENDER_FORMATS_PNG_WRITER_H

#include <png.h>

#include "kernels/device/thread_pool.h"
#include "render/formats/png_band.h"
#include "render/place/view.h"
#include "render/support/output_file.h"

/* A text chunk. The key is 1 to 79 Latin-1 characters, and the text is Latin-1 too. */
struct mr_png_text {
    const char *key, *text;
};

/* It is safe to destroy when zeroed. It must not be moved after init. */
struct mr_png_writer {
    png_structp png;
    png_infop info;
    struct mr_output *output;
    struct mr_size size;
    unsigned threads; /* every core after `init`; it may be lowered before the first rows */
    uint32_t rows_written, band_rows;
    uint32_t adler; /* of the filtered rows so far */
    struct mr_thread_pool *pool;
    struct mr_png_band *bands; /* the bands that are compressed side by side */
    uint8_t *bytes;            /* the bands' compressed bytes */
    struct mr_error failure;
};

/* The texts go ahead of the pixels, long ones compressed. They are not needed after the call. */
bool mr_png_writer_init(struct mr_png_writer *writer, struct mr_output *output, struct mr_size size,
                        const struct mr_png_text *texts, size_t text_count, struct mr_error *error);

/* Rows of RGBA from the top; alpha is dropped. The last row ends the file. Each call ends a band,
 * so passing many rows at once makes a smaller file, and takes less time. */
bool mr_png_writer_add(struct mr_png_writer *writer, const uint32_t *pixels, uint32_t rows,
                       struct mr_error *error);

void mr_png_writer_destroy(struct mr_png_writer *writer);

#endif
