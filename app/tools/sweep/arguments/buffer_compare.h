/* Tells what a kernel did to a buffer, and whether two kernels did the same. */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_BUFFER_COMPARE_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_BUFFER_COMPARE_H

#include "app/tools/sweep/arguments/buffer_fill.h"

struct mr_buffer_difference {
    size_t count;         /* of numbers that differ by more than the tolerance */
    size_t first_element; /* where the first of them is */
    long double got, expected;
    double worst; /* the least tolerance that would pass; infinite if none would */
};

/*
 * With a tolerance of 0, it compares bit for bit. Otherwise two floats agree if both are NaN, or if
 * they differ by at most `tolerance` times the larger. Integers must always be equal, and padding
 * never counts.
 */
struct mr_buffer_difference mr_buffer_compare(const struct mr_buffer_fill *fill, const void *got,
                                              const void *expected, double tolerance);

/* What a kernel wrote. The later the kind in this list, the more that equal outputs prove. */
enum mr_buffer_written { MR_WROTE_NOTHING, MR_WROTE_ZEROS, MR_WROTE_NAN, MR_WROTE_NUMBERS };

enum mr_buffer_written mr_buffer_written(const struct mr_buffer_fill *fill, const void *after,
                                         const void *before);

#endif
