#include "kernels/cholesky/library/enqueue.h"

int mr_cholesky_enqueue(const struct mr_cholesky_batch *batch, void *stream)
{
    (void)batch;
    (void)stream;
    return MR_CHOLESKY_NO_GPU;
}
