/* Counting a field's work, and its differences from another. */
#ifndef MR_KERNELS_MANDELBROT_TALLY_STEP_H
#define MR_KERNELS_MANDELBROT_TALLY_STEP_H

#include <stddef.h>

#include "kernels/mandelbrot/slice.h"
#include "kernels/portable.h"

struct mr_tally {
    unsigned long long iterations; /* the counts, with the limit for a pixel that is inside */
    unsigned long long wrong;      /* counts that differ from the reference's, or pass the limit */
};

/* All pointers are device memory. */
struct mr_tallying {
    const struct mr_sample *samples, *reference;
    size_t count;
    uint32_t limit;
    struct mr_tally *total;
};

MR_INLINE void mr_tally_add(struct mr_tally *tally, const struct mr_tallying *work, size_t index)
{
    uint32_t count = work->samples[index].count;
    tally->iterations += count ? count : work->limit;
    tally->wrong += count != work->reference[index].count || count > work->limit;
}

#endif
