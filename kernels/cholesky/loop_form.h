/*
 * The arithmetic of the four "loop forms" (rolled, triangular, factor and guarded), on the CPU and
 * the GPU. They are one algorithm, and differ only in how their loops are written and unrolled.
 */
#ifndef MR_KERNELS_CHOLESKY_LOOP_FORM_H
#define MR_KERNELS_CHOLESKY_LOOP_FORM_H

#include <math.h>

#include "kernels/cholesky/batch.h"

/* Element (i, j) of L. `rest` is A(i, j) less the sum of L(i, k) L(j, k); `diagonal` is L(j, j). */
MR_INLINE double mr_factor_element(int i, int j, double rest, double diagonal, int *info)
{
    if (i != j) {
        return 1 / diagonal * rest;
    }
    *info = *info == 0 && !(rest > 0) ? i + 1 : *info;
    return sqrt(rest);
}

#endif
