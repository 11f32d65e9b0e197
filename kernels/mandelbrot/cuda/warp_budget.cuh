/* How the warps of a deep kernel watch the clock, to keep their launch within its time budget. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_WARP_BUDGET_CUH
#define MR_KERNELS_MANDELBROT_CUDA_WARP_BUDGET_CUH

#include "kernels/mandelbrot/deep/deep_slice.h"

constexpr uint32_t whole_warp = ~0U;

/* The clock's low 32 bits, which are enough to compare times under four seconds apart. */
static __device__ __forceinline__ uint32_t now_ns()
{
    uint32_t time;
    asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(time));
    return time;
}

static __device__ __forceinline__ bool has_passed(uint32_t since_ns, uint32_t span_ns)
{
    return __any_sync(whole_warp, now_ns() - since_ns > span_ns);
}

struct mr_warp_budget {
    uint32_t span_ns;
    uint32_t start_ns; /* 0 until the warp has found work */
    bool spent;
};

/* The first warp to find work starts the clock. That warp is never late, so every launch makes
 * progress. */
static __device__ __forceinline__ void join_budget(mr_warp_budget &budget, mr_launch_record *record)
{
    uint32_t start = 0;
    if (threadIdx.x % 32 == 0) {
        start = *static_cast<volatile uint32_t *>(&record->start_ns);
        start = start ? start : atomicCAS(&record->start_ns, 0, now_ns());
    }
    start = __shfl_sync(whole_warp, start, 0);
    budget.start_ns = start ? start : __shfl_sync(whole_warp, now_ns(), 0);
    budget.spent = start && has_passed(start, budget.span_ns);
}

#endif
