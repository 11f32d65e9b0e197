/* Builds a reference orbit's tables in CUDA: a thread for each BLA step. */
#include "kernels/device/cuda_kernel.h"
#include "kernels/mandelbrot/deep/table_building.h"

constexpr unsigned block_threads = 64;

extern "C" __global__ void mr_mandelbrot_build_tables(const mr_table_building work)
{
    uint32_t index = blockIdx.x * block_threads + threadIdx.x;
    if (index < work.end - work.first) {
        mr_build_block(&work, work.first + index);
    }
}

static void enqueue(const void *argument, void *stream)
{
    const mr_table_building &work = *static_cast<const mr_table_building *>(argument);
    unsigned blocks = MR_DIVIDE_UP(work.end - work.first, block_threads);
    mr_mandelbrot_build_tables<<<blocks, block_threads, 0, static_cast<cudaStream_t>(stream)>>>(
        work);
}

MR_DEFINE_CUDA_KERNEL(mr_cuda_build_tables, enqueue, mr_mandelbrot_build_tables);
