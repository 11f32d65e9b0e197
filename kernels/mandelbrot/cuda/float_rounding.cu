/* Rounds a reference orbit's tables to floats in CUDA: a thread for each point. */
#include "kernels/device/cuda_kernel.h"
#include "kernels/mandelbrot/deep/float_tables.h"

constexpr unsigned block_threads = 256;

extern "C" __global__ void mr_mandelbrot_round(const mr_rounding work)
{
    uint32_t index = blockIdx.x * block_threads + threadIdx.x;
    if (index < work.end - work.first) {
        mr_round_point(&work.tables, work.first + index);
    }
}

static void enqueue(const void *argument, void *stream)
{
    const mr_rounding &work = *static_cast<const mr_rounding *>(argument);
    unsigned blocks = MR_DIVIDE_UP(work.end - work.first, block_threads);
    mr_mandelbrot_round<<<blocks, block_threads, 0, static_cast<cudaStream_t>(stream)>>>(work);
}

MR_DEFINE_CUDA_KERNEL(mr_cuda_round, enqueue, mr_mandelbrot_round);
