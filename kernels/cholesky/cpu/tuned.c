/*
 * A small matrix has too little work in a row to fill a vector, and each column waits for a root
 * and a division. So each lane takes a matrix of its own: the triangles are gathered into a packed
 * array of vectors and factored there. Then they are scattered back, or used to solve.
 */
#include <stdlib.h>

#include "kernels/cholesky/batch.h"
#include "kernels/cholesky/cpu/pieces.h"
#include "kernels/device/cpu.h"

#define MOST_N_ON_STACK 8

#define REAL double
#define VECTOR mr_doubles
#define INTEGER int64_t
#define SUFFIX pd
#define SQRT sqrt
#include "kernels/cholesky/cpu/tuned_body.h"

#define REAL float
#define VECTOR mr_floats
#define INTEGER int32_t
#define SUFFIX ps
#define SQRT sqrtf
#include "kernels/cholesky/cpu/tuned_body.h"

MR_CPU_TASK(mr_cpu_cholesky_tuned)
{
    const struct mr_cholesky_batch *batch = argument;
    /* Each task gets whole vectors of matrices, so only the batch's last vector has idle lanes. */
    size_t width = batch->shape.precision == MR_F64 ? MR_LANES : 2 * MR_LANES;
    size_t groups = MR_DIVIDE_UP(batch->count, width);
    size_t start = MR_MIN(mr_part_start(groups, index, count) * width, batch->count);
    size_t end = MR_MIN(mr_part_start(groups, index + 1, count) * width, batch->count);
    struct mr_cholesky_batch part = mr_cholesky_batch_part(*batch, start, end - start);
    if (batch->shape.precision == MR_F64) {
        run_double(&part);
    } else {
        run_float(&part);
    }
}
