/*
 * The baseline: one update and one test a trip, which is seven FP64 instructions and the branches.
 * Without the pragma the compiler would unroll this loop by itself.
 */
#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"

static __device__ __forceinline__ mr_result rolled(mr_orbit &orbit, const mr_slice &slice)
{
#pragma unroll 1
    while (orbit.n < slice.last) {
        if (mr_step(&orbit, slice.bailout_squared)) {
            return MR_ESCAPED;
        }
    }
    return MR_BOUNDED;
}

MR_PIXEL_KERNEL(rolled, rolled);
