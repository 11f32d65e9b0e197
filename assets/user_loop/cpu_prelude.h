/* Read before the user's file when it is compiled for the CPU: the common parts of CUDA C++. */
#ifndef MR_CPU_PRELUDE_H
#define MR_CPU_PRELUDE_H

/* Leaves out libstdc++'s special functions, which CUDA lacks too, and which are slow to read. */
#define _GLIBCXX_BITS_SPECFUN_H

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define __device__
#define __host__
#define __global__
#define __constant__
#define __shared__ static thread_local
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)
#define __trap() __builtin_trap()

/* Hides a value from the optimizer, so that the _rn intrinsics are never fused into an FMA. */
template <class T> static inline T mr_rounded(T value)
{
#ifdef __x86_64__
    __asm__("" : "+x"(value));
#else
    __asm__("" : "+m"(value));
#endif
    return value;
}

#define MR_ARITHMETIC(T, letter, fused)                                                            \
    struct T##2                                                                                    \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    static inline T##2 make_##T##2(T x, T y)                                                       \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    static constexpr auto fused = [](T a, T b, T c) { return fma(a, b, c); };                      \
    static constexpr auto __##letter##add_rn = [](T a, T b) {                                      \
        return mr_rounded(a) + mr_rounded(b);                                                      \
    };                                                                                             \
    static constexpr auto __##letter##sub_rn = [](T a, T b) {                                      \
        return mr_rounded(a) - mr_rounded(b);                                                      \
    };                                                                                             \
    static constexpr auto __##letter##mul_rn = [](T a, T b) { return mr_rounded(a * b); };         \
    static constexpr auto __##letter##div_rn = [](T a, T b) { return a / b; };                     \
    static constexpr auto __##letter##rcp_rn = [](T a) { return 1 / a; };                          \
    static constexpr auto __##letter##sqrt_rn = [](T a) { return sqrt(a); };
MR_ARITHMETIC(double, d, __fma_rn)
MR_ARITHMETIC(float, f, __fmaf_rn)

#define MR_SAME_BITS(name, To, From)                                                               \
    static constexpr auto name = [](From value) { return __builtin_bit_cast(To, value); };
MR_SAME_BITS(__double_as_longlong, long long, double)
MR_SAME_BITS(__longlong_as_double, double, long long)
MR_SAME_BITS(__float_as_int, int, float)
MR_SAME_BITS(__int_as_float, float, int)
MR_SAME_BITS(__float_as_uint, unsigned, float)
MR_SAME_BITS(__uint_as_float, float, unsigned)

#define __double2hiint(value) ((int)(__double_as_longlong(value) >> 32))
#define __double2loint(value) ((int)__double_as_longlong(value))
#define __hiloint2double(high, low)                                                                \
    __longlong_as_double((unsigned long long)(high) << 32 | (unsigned)(low))
#define __double2float_rn(value) ((float)(value))
#define __fdividef(a, b) __fdiv_rn(a, b)
#define __ldg(address) (*(address))
#define __popc(bits) __builtin_popcount(bits)
#define __ffs(bits) __builtin_ffs(bits)
#define rsqrt(value) (1 / sqrt((double)(value)))
#define rsqrtf(value) (1 / sqrtf(value))

template <class A, class B> static inline auto min(A a, B b)
{
    return b < a ? b : a;
}

template <class A, class B> static inline auto max(A a, B b)
{
    return a < b ? b : a;
}

template <class T, class Addend> static inline T atomicAdd(T *sum, Addend addend)
{
    T old = *sum;
    T wanted;
    do {
        wanted = old + addend;
    } while (
        !__atomic_compare_exchange(sum, &old, &wanted, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return old;
}

/* Each pixel is a warp, and a block, of one thread. */
#define __activemask() 1U
#define __any_sync(mask, vote) ((vote) != 0)
#define __all_sync(mask, vote) ((vote) != 0)
#define __ballot_sync(mask, vote) ((unsigned)((vote) != 0))
#define __syncwarp(...) ((void)0)
#define __syncthreads() ((void)0)
static const struct {
    unsigned x, y, z;
} threadIdx = {0, 0, 0}, blockIdx = {0, 0, 0}, blockDim = {1, 1, 1}, gridDim = {1, 1, 1};
static const int warpSize = 1;

#define MR_COMPLEX(T, Complex, suffix)                                                             \
    typedef T##2 Complex;                                                                          \
    static constexpr auto make_##Complex = make_##T##2;                                            \
    static constexpr auto cuCreal##suffix = [](Complex a) { return a.x; };                         \
    static constexpr auto cuCimag##suffix = [](Complex a) { return a.y; };                         \
    static constexpr auto cuCabs##suffix = [](Complex a) { return hypot(a.x, a.y); };              \
    static constexpr auto cuCadd##suffix = [](Complex a, Complex b) {                              \
        return Complex{a.x + b.x, a.y + b.y};                                                      \
    };                                                                                             \
    static constexpr auto cuCsub##suffix = [](Complex a, Complex b) {                              \
        return Complex{a.x - b.x, a.y - b.y};                                                      \
    };                                                                                             \
    static constexpr auto cuConj##suffix = [](Complex a) { return Complex{a.x, -a.y}; };           \
    static constexpr auto cuCdiv##suffix = [](Complex a, Complex b) {                              \
        T norm = b.x * b.x + b.y * b.y;                                                            \
        return Complex{(a.x * b.x + a.y * b.y) / norm, (a.y * b.x - a.x * b.y) / norm};            \
    };                                                                                             \
    static constexpr auto cuCmul##suffix = [](Complex a, Complex b) {                              \
        return Complex{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                              \
    };                                                                                             \
    static constexpr auto cuCfma##suffix = [](Complex a, Complex b, Complex c) {                   \
        return cuCadd##suffix(cuCmul##suffix(a, b), c);                                            \
    };
MR_COMPLEX(double, cuDoubleComplex, )
MR_COMPLEX(float, cuFloatComplex, f)
typedef cuFloatComplex cuComplex;
#define make_cuComplex make_cuFloatComplex

#endif
