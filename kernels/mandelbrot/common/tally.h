/* A tally sums up a field: its iterations, its escapes, and its differences from another field. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_TALLY_H
#define MR_KERNELS_MANDELBROT_COMMON_TALLY_H

#include <stddef.h>

#include "kernels/mandelbrot/common/slice.h"
#include "kernels/portable.h"

struct mr_tally {
    unsigned long long iterations; /* the sum of the counts, taking the limit for an inside pixel */
    unsigned long long wrong;      /* counts that differ from the reference's, or pass the limit */
    unsigned long long escaped, past_quarter, past_half; /* counts over 0, limit/4 and limit/2 */
};

/* For adding up a tally member by member. */
#define MR_TALLY_MEMBERS(DO) DO(iterations) DO(wrong) DO(escaped) DO(past_quarter) DO(past_half)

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
    tally->escaped += count != 0;
    tally->past_quarter += count > work->limit / 4;
    tally->past_half += count > work->limit / 2;
}

#endif
