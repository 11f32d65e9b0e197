/* Vectors of doubles for the instruction set that this file is being compiled for. */
#ifndef MR_KERNELS_DEVICE_SIMD_H
#define MR_KERNELS_DEVICE_SIMD_H

#include <math.h>
#include <stdint.h>

#include "kernels/portable.h"

#ifdef __AVX2__
#include <immintrin.h>
#define MR_VECTOR_BYTES 32
#else
#define MR_VECTOR_BYTES 16
#endif

#define MR_LANES ((size_t)MR_VECTOR_BYTES / 8)

typedef double mr_vector __attribute__((vector_size(MR_VECTOR_BYTES), may_alias));
typedef int64_t mr_mask __attribute__((vector_size(MR_VECTOR_BYTES), may_alias));

MR_INLINE mr_vector mr_vector_fma(mr_vector a, mr_vector b, mr_vector c)
{
#ifdef __AVX2__
    return _mm256_fmadd_pd(a, b, c);
#else
    return (mr_vector){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

/* Bit i is set if lane i is. */
MR_INLINE unsigned mr_mask_bits(mr_mask mask)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_pd((__m256d)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

MR_INLINE mr_vector mr_vector_select(mr_mask mask, mr_vector yes, mr_vector no)
{
#ifdef __AVX2__
    return _mm256_blendv_pd(no, yes, (__m256d)mask);
#else
    return (mr_vector)((mask & (mr_mask)yes) | (~mask & (mr_mask)no));
#endif
}

#endif
