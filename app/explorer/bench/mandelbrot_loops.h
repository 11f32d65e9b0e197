/* The size of each unrolled kernel's hot loop, read from the machine code for the card. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_LOOPS_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_LOOPS_H

#include "kernels/mandelbrot/variants.h"

/* Zeros where the size is not known. */
struct mr_loop_size {
    uint32_t copies; /* updates in a trip */
    size_t bytes;
};

/* Fills in `rolled` and the variants that have an unroll factor. It runs nvdisasm. */
bool mr_loop_sizes_read(struct mr_loop_size sizes[MR_MAX_VARIANTS], const struct mr_device *device,
                        struct mr_error *error);

#endif
