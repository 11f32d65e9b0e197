/* The hot loop of every unrolled kernel, as the card's machine code has it. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_LOOPS_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_LOOPS_H

#include "kernels/mandelbrot/variants.h"

/* Zeros where it is not known. */
struct mr_loop_size {
    uint32_t copies; /* updates in a trip */
    size_t bytes;
};

/* Fills in, by a variant's index, `rolled` and those that have a factor. It runs nvdisasm. */
bool mr_loop_sizes_read(struct mr_loop_size sizes[MR_MAX_VARIANTS], const struct mr_device *device,
                        struct mr_error *error);

#endif
