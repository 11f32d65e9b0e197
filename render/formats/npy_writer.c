#include "render/formats/npy_writer.h"

#include <endian.h>

#include "kernels/portable.h"

bool mr_npy_begin(struct mr_output *output, struct mr_size size, struct mr_error *error)
{
    enum { HEADER_BYTES = 118 }; /* with the 10 bytes before it, a multiple of 64 */
    char description[HEADER_BYTES];
    snprintf(description, sizeof description,
             "{'descr': '<u4', 'fortran_order': False, 'shape': (%u, %u), }", size.height,
             size.width);
    return fprintf(output->file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES, 0, HEADER_BYTES - 1,
                   description) > 0 ||
           mr_output_fail(output, error);
}

bool mr_npy_add(struct mr_output *output, const struct mr_sample *samples, size_t count,
                struct mr_error *error)
{
    uint32_t counts[4096];
    for (size_t start = 0; start < count; start += MR_COUNT(counts)) {
        size_t length = MR_MIN(count - start, MR_COUNT(counts));
        for (size_t i = 0; i < length; i++) {
            counts[i] = htole32(samples[start + i].count);
        }
        if (fwrite(counts, sizeof *counts, length, output->file) != length) {
            return mr_output_fail(output, error);
        }
    }
    return true;
}
