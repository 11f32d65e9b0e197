/*
 * pragmaN, manualN and deferredN: the ideas of pragma5, manual5 and deferred at any factor. They
 * share a file because starting the compiler takes longer than compiling most of them.
 */
#include "kernels/mandelbrot/common/unroll_factors.h"
#include "kernels/mandelbrot/cuda/deferred_loop.cuh"
#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"

/* Every copy keeps its test of the orbit, and its test of the limit. */
template <int N>
static __device__ __forceinline__ mr_result by_pragma(mr_orbit &orbit, const mr_slice &slice)
{
#pragma unroll N
    while (orbit.n < slice.last) {
        if (mr_step(&orbit, slice.bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return MR_BOUNDED;
}

/* The inner loop is N tested steps written out, so the limit is checked once a trip. */
template <uint32_t N>
static __device__ __forceinline__ mr_result by_hand(mr_orbit &orbit, const mr_slice &slice)
{
    uint32_t end = slice.last - (slice.last - orbit.n) % N;
#pragma unroll 1
    while (orbit.n < end) {
#pragma unroll
        for (uint32_t i = 0; i < N; i++) {
            if (mr_step(&orbit, slice.bailout_squared)) {
                return MR_ESCAPED;
            }
        }
    }
    return mr_finish(&orbit, slice.last, slice.bailout_squared);
}

/*
 * One test for N updates. Unlike `deferred` it has no shorter blocks, so an escape wastes up to N
 * updates and then replays them: that is why a large N is slower.
 */
template <uint32_t N>
static __device__ __forceinline__ mr_result by_blocks(mr_orbit &orbit, const mr_slice &slice)
{
    if (can_be_quick(orbit, slice.plane.bailout)) {
        Blocks<true>(orbit, slice).run<N, N>(slice.last);
    } else if (mr_escape_is_final(&orbit, slice.plane.bailout)) {
        Blocks<false>(orbit, slice).run<N, N>(slice.last);
    }
    return mr_finish(&orbit, slice.last, slice.bailout_squared);
}

#define TESTED(n)                                                                                  \
    MR_PIXEL_KERNEL(pragma##n, by_pragma<n>);                                                      \
    MR_PIXEL_KERNEL(manual##n, by_hand<n>);
#define DEFERRED(n) MR_PIXEL_KERNEL(deferred##n, by_blocks<n>);

MR_TESTED_FACTORS(TESTED)
MR_ALL_FACTORS(DEFERRED)
