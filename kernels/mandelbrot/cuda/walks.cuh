/* What surrounds a pixel's walk in CUDA: the order of a warp's moves, the clock, and the stores. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_WALKS_CUH
#define MR_KERNELS_MANDELBROT_CUDA_WALKS_CUH

#include "kernels/mandelbrot/cuda/pixel.cuh"
#include "kernels/mandelbrot/deep/walk.h"

constexpr uint32_t steps_in_move = 16;
constexpr uint32_t moves_between_clocks = 16;

static __device__ __forceinline__ unsigned long long now_ns()
{
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

template <bool Wide, bool Skips>
static __device__ __forceinline__ void run_walk(const mr_deep_slice &slice)
{
}

#define MR_WALK_KERNEL(name, skips)                                                                \
    extern "C" __global__ void mr_mandelbrot_##name(const mr_deep_slice slice)                     \
    {                                                                                              \
    }
#endif
