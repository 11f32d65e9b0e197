/* How a .cu file hands a kernel to host code. */
#ifndef MR_KERNELS_DEVICE_CUDA_KERNEL_H
#define MR_KERNELS_DEVICE_CUDA_KERNEL_H

#include "kernels/portable.h"

struct mr_cuda_kernel {
    /* Queues the work on a cudaStream_t. A launch error is left for cudaGetLastError. */
    void (*enqueue)(const void *argument, void *stream);
    /* The __global__ functions that `enqueue` may launch, or NULL. Reports describe the first. */
    const void *functions[2];
};

/*
 * Declares a kernel to C. The reference is weak, so a build without CUDA needs no stubs: the
 * address is NULL there, and no CUDA device opens to use it.
 */
#define MR_DECLARE_CUDA_KERNEL(name) extern const struct mr_cuda_kernel name __attribute__((weak))

#define MR_CUDA_FUNCTION(function) reinterpret_cast<const void *>(function)

#define MR_DEFINE_CUDA_KERNEL(name, enqueue, function)                                             \
    extern "C" const mr_cuda_kernel name = {enqueue, {MR_CUDA_FUNCTION(function)}}

#endif
