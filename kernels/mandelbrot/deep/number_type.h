/*
 * The number type of a pixel's offsets. The deep kernels are one source: a file that defines
 * MR_FP32 before any include gets them in floats, and every other file gets doubles.
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_NUMBER_TYPE_H
#define MR_KERNELS_MANDELBROT_DEEP_NUMBER_TYPE_H

#include <math.h>
#include <string.h>

#include "kernels/mandelbrot/common/slice.h"
#include "kernels/portable.h"

/* (x + iy) * 2^exponent. Normalized, the larger part is from 1 to 2. */
struct mr_wide {
    double x, y;
    int32_t exponent;
};

struct __attribute__((aligned(8))) mr_float_point {
    float x, y;
};

struct mr_float_wide {
    float x, y;
    int32_t exponent;
};

/* Below 2^this, a number has too little range left for the rounding error of a product. */
#define MR_LEAST_EXPONENT (-900)
#define MR_LEAST_FLOAT_EXPONENT (-90)

/* In a wide slice, a z of 2^this or more is kept with no exponent: its square is still in range. */
#define MR_PLAIN_FLOAT_EXPONENT (-40)

/* For floats, mr_power gives 0 below the first exponent, and stops growing at the second. */
#define MR_LEAST_FLOAT_POWER (-120)
#define MR_MOST_FLOAT_POWER 100

#ifdef MR_FP32
typedef float mr_real;
typedef uint32_t mr_real_bits;
typedef struct mr_float_point mr_real_point;
typedef struct mr_float_wide mr_real_wide;
#define mr_fma fmaf
#define MR_BIAS 127
#define MR_TOP_SHIFT 23 /* where the exponent begins in a number's top word */
#define MR_PLAIN_EXPONENT MR_PLAIN_FLOAT_EXPONENT
#define MR_LEAST_POWER MR_LEAST_FLOAT_POWER
#define MR_MOST_POWER MR_MOST_FLOAT_POWER
#else
typedef double mr_real;
typedef uint64_t mr_real_bits;
typedef struct mr_point mr_real_point;
typedef struct mr_wide mr_real_wide;
#define mr_fma fma
#define MR_BIAS 1023
#define MR_TOP_SHIFT 20
#define MR_PLAIN_EXPONENT (-400)
#define MR_LEAST_POWER MR_LEAST_EXPONENT
#define MR_MOST_POWER 1000
#endif

/* A number's "top word" is its upper 32 bits. */
MR_INLINE int32_t mr_top_word(mr_real value)
{
#if defined(__CUDA_ARCH__) && !defined(MR_FP32)
    return __double2hiint(value);
#else
    mr_real_bits bits;
    memcpy(&bits, &value, sizeof bits);
    return (int32_t)(bits >> (8 * sizeof bits - 32));
#endif
}

MR_INLINE mr_real mr_real_of_top_word(int32_t word)
{
#if defined(__CUDA_ARCH__) && !defined(MR_FP32)
    return __hiloint2double(word, 0);
#else
    mr_real_bits bits = (mr_real_bits)word << (8 * sizeof bits - 32);
    mr_real value;
    memcpy(&value, &bits, sizeof value);
    return value;
#endif
}

MR_INLINE mr_real_point mr_load_point(const mr_real_point *point)
{
#if defined(__CUDA_ARCH__) && defined(MR_FP32)
    float2 loaded = __ldg(reinterpret_cast<const float2 *>(point));
    return {loaded.x, loaded.y};
#elif defined(__CUDA_ARCH__)
    double2 loaded = __ldg(reinterpret_cast<const double2 *>(point));
    return {loaded.x, loaded.y};
#else
    return *point;
#endif
}

#endif
