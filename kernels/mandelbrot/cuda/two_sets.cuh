/*
 * Each direct kernel is compiled twice, for the Mandelbrot set and for Julia sets. Choosing an
 * orbit's start at run time would cost each pixel a dozen instructions, and can change the loop's.
 */
#ifndef MR_KERNELS_MANDELBROT_CUDA_TWO_SETS_CUH
#define MR_KERNELS_MANDELBROT_CUDA_TWO_SETS_CUH

#include "kernels/device/cuda_kernel.h"
#include "kernels/mandelbrot/common/slice.h"

/* The same slice, with its kind of set known to the compiler. */
template <bool Julia> static __device__ __forceinline__ mr_slice in_set(mr_slice slice)
{
    slice.plane.julia.is_set = Julia;
    return slice;
}

/* Makes the mr_cuda_NAME that the table of variants names. */
#define MR_DEFINE_TWO_SETS(name, enqueue)                                                          \
    extern "C" const mr_cuda_kernel mr_cuda_##name = {                                             \
        enqueue, {MR_CUDA_FUNCTION(mr_mandelbrot_##name), MR_CUDA_FUNCTION(mr_julia_##name)}}

#endif
