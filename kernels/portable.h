/* What lets one header serve C11 on the host and CUDA C++ on the device. */
#ifndef MR_KERNELS_PORTABLE_H
#define MR_KERNELS_PORTABLE_H

#ifdef __CUDACC__
#define MR_INLINE static __host__ __device__ __forceinline__
#else
#define MR_INLINE static inline __attribute__((always_inline))
#endif

/* Keeps a loop rolled under either compiler. */
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define MR_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define MR_ROLLED
#else
#define MR_ROLLED _Pragma("GCC unroll 1")
#endif

#define MR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MR_DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

#endif
