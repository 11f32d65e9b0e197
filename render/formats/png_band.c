#include "render/formats/png_band.h"

#include <stdlib.h>
#include <string.h>

#include <png.h>
#include <zlib.h>

/* docs/pictures.md has the measurements behind this level, and behind using no filter. */
#define LEVEL 3

#define MEMORY_LEVEL 8 /* zlib's default, which compressBound assumes */
#define FLUSH_BYTES 16

size_t mr_png_band_filtered_bytes(uint32_t width, uint32_t rows)
{
    return (1 + 3 * (size_t)width) * rows;
}

size_t mr_png_band_most_bytes(uint32_t width, uint32_t rows)
{
    return compressBound(mr_png_band_filtered_bytes(width, rows)) + FLUSH_BYTES;
}

/* Uses no PNG filter, which would hide from deflate that a palette's colours repeat exactly. */
static void filter(const struct mr_png_band *band, uint8_t *restrict to)
{
    const uint32_t *pixel = band->pixels;
    for (size_t y = 0; y < band->rows; y++) {
        *to++ = PNG_FILTER_VALUE_NONE;
        for (size_t x = 0; x < band->width; x++, to += 3) {
            memcpy(to, pixel++, 3);
        }
    }
}

void mr_png_band_compress(struct mr_png_band *band)
{
    uInt count = (uInt)mr_png_band_filtered_bytes(band->width, band->rows);
    uint8_t *filtered = malloc(count);
    z_stream stream = {.next_in = filtered,
                       .avail_in = count,
                       .next_out = band->bytes,
                       .avail_out = (uInt)mr_png_band_most_bytes(band->width, band->rows)};
    band->length = 0;
    if (filtered && deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY) == Z_OK) {
        filter(band, filtered);
        band->adler = (uint32_t)adler32(1, filtered, count);
        /* A flush ends on a byte boundary, where the next band can begin. */
        int code = deflate(&stream, band->is_last ? Z_FINISH : Z_SYNC_FLUSH);
        if (code == (band->is_last ? Z_STREAM_END : Z_OK) && stream.avail_out > 0) {
            band->length = stream.total_out;
        }
        deflateEnd(&stream);
    }
    free(filtered);
}
