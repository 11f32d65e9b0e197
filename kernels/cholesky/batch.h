/* What every Cholesky kernel takes: row-major matrices, one after another, and any vectors. */
#ifndef MR_KERNELS_CHOLESKY_BATCH_H
#define MR_KERNELS_CHOLESKY_BATCH_H

#include <stdbool.h>
#include <stddef.h>

#include "kernels/portable.h"

#define MR_CHOLESKY_MAX_N 32
#define MR_CHOLESKY_MAX_RHS 32

/* The sizes n that the loop forms (loop_form.h) are built for. `tuned` is built for every n. */
#define MR_LOOP_SIZES(X) X(2) X(3) X(4) X(6) X(8) X(12) X(16)

enum mr_precision { MR_F64, MR_F32, MR_PRECISION_COUNT };

struct mr_cholesky_case {
    enum mr_precision precision;
    int n;
    int rhs; /* right-hand sides for each matrix; 0 to factor in place, else it is only read */
};

MR_INLINE size_t mr_matrix_bytes(struct mr_cholesky_case shape)
{
    return (size_t)shape.n * (size_t)shape.n * (shape.precision == MR_F64 ? 8 : 4);
}

/* The bytes of all of one matrix's right-hand sides. */
MR_INLINE size_t mr_vectors_bytes(struct mr_cholesky_case shape)
{
    return (size_t)shape.rhs * (size_t)shape.n * (shape.precision == MR_F64 ? 8 : 4);
}

MR_INLINE size_t mr_system_bytes(struct mr_cholesky_case shape)
{
    return mr_matrix_bytes(shape) + mr_vectors_bytes(shape);
}

/* All pointers are device memory. */
struct mr_cholesky_batch {
    struct mr_cholesky_case shape;
    size_t count;
    void *matrices;
    int *info; /* 0, or the 1-based first pivot that is not positive or, for `tuned`, not finite */
    void *vectors; /* NULL if there are none */
};

MR_INLINE struct mr_cholesky_batch mr_cholesky_batch_part(struct mr_cholesky_batch batch,
                                                          size_t start, size_t count)
{
    batch.count = count;
    batch.matrices = (char *)batch.matrices + start * mr_matrix_bytes(batch.shape);
    batch.info += start;
    if (batch.vectors) {
        batch.vectors = (char *)batch.vectors + start * mr_vectors_bytes(batch.shape);
    }
    return batch;
}

#endif
