/* Makes one move of `bla` or `fp32` on the host, from any offsets, with the kernels' own code. */
#ifndef MR_TESTS_DEEP_MOVE_H
#define MR_TESTS_DEEP_MOVE_H

#include "kernels/mandelbrot/deep/deep_slice.h"

struct test_move {
    struct mr_wide z, c; /* these get rounded to the kernel's number type */
    uint32_t m, most_steps;

    bool skipped, repeated; /* whether the move was a BLA step, or the loop over periods */
    struct mr_wide end_z;
    uint32_t end_m, steps;
};

/* `tables` must be in host memory. A move of any other kind is not made. */
void test_move_in_doubles(const struct mr_deep_tables *tables, struct test_move *move);
void test_move_in_floats(const struct mr_deep_tables *tables, struct test_move *move);

#endif
