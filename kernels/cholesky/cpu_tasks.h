/* The CPU's Cholesky kernels. Each takes a struct mr_cholesky_batch. */
#ifndef MR_KERNELS_CHOLESKY_CPU_TASKS_H
#define MR_KERNELS_CHOLESKY_CPU_TASKS_H

#include "kernels/cholesky/batch.h"
#include "kernels/device/cpu.h"

/* Built once, for the baseline instruction set. */
mr_cpu_task mr_cpu_cholesky_rolled, mr_cpu_cholesky_triangular, mr_cpu_cholesky_factor,
    mr_cpu_cholesky_guarded;

/*
 * A task gets about 256 KiB, which dwarfs its start-up and the rounding of its share to whole SIMD
 * vectors of matrices.
 */
static inline size_t mr_cholesky_task_count(const struct mr_cholesky_batch *batch)
{
    return batch->count * mr_system_bytes(batch->shape) / (256 << 10) + 1;
}

#endif
