// Loops whose fate follows from their text. A loop's line says what `inspect` must report, as
// "is FATE [COPIES]", and "and hot"; "raises KIND" marks every finding but those of kind `stack`.
#include <stdio.h>

#define KERNEL extern "C" __global__ void

KERNEL rolled(float *out, const float *in, int n)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) { // is rolled
        sum += in[i];
    }
    out[threadIdx.x] = sum;
}

KERNEL with_remainder(float *out, const float *a, const float *b, int n)
{
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < n; i++) { // is unrolled 8
        sum += a[i] * b[i];
    }
    out[threadIdx.x] = sum;
}

KERNEL odd_factor(double *out, double c, int n)
{
    double x = threadIdx.x;
#pragma unroll 3
    for (int i = 0; i < n; i++) // is unrolled 3
        x = x * x + c;
    out[threadIdx.x] = x;
}

KERNEL whole(float *out, const float *in)
{
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 12; i++) { // is fully-unrolled 12
        sum += in[i * 32 + threadIdx.x];
    }
    out[threadIdx.x] = sum;
}

KERNEL factor_above_trips(float *out, const float *in)
{
#pragma unroll 16
    for (int i = 0; i < 6; i++) { // is fully-unrolled 6
        out[i] = 2 * in[i];
    }
}

KERNEL nested(float *out, const float *in, int rows, int columns)
{
#pragma unroll 1
    for (int row = 0; row < rows; row++) { // is rolled
        float sum = 0;
#pragma unroll 4
        for (int column = 0; column < columns; column++) { // is unrolled 4
            sum += in[row * columns + column];
        }
        out[row] = sum;
    }
}

KERNEL whole_inside_unrolled(float *out, const float *in, int n)
{
    float x = threadIdx.x;
#pragma unroll 2
    for (int i = 0; i < n; i++) { // is unrolled 2
#pragma unroll
        for (int k = 0; k < 4; k++) { // is fully-unrolled 4
            x = x * x + in[i];
        }
    }
    out[threadIdx.x] = x;
}

KERNEL rolled_inside_whole(float *out, const float *in, int n)
{
#pragma unroll
    for (int k = 0; k < 3; k++) { // is fully-unrolled 3
        float x = k;
#pragma unroll 1
        for (int i = 0; i < n; i++) { // is rolled
            x = x * x + in[i];
        }
        out[k] = x;
    }
}

KERNEL early_exit(int *out, const float *in, float wanted, int n)
{
    int i = 0;
#pragma unroll 4
    for (; i < n; i++) { // is unrolled 4
        if (in[i] > wanted) {
            break;
        }
    }
    out[threadIdx.x] = i;
}

KERNEL early_return(int *out, double c)
{
    double x = threadIdx.x;
#pragma unroll 5
    for (int i = 0; i < 1000; i++) { // is unrolled 5
        x = x * x + c;
        if (x > 4) {
            out[threadIdx.x] = i;
            return;
        }
    }
}

static __device__ float total(const float *in, int n)
{
    float sum = 0;
#pragma unroll 2
    for (int i = 0; i < n; i++) { // is unrolled 2
        sum += in[i];
    }
    return sum;
}

KERNEL inlined_twice(float *out, const float *a, const float *b, int n, int m)
{
    out[0] = total(a, n);
    out[1] = total(b, m);
}

static __device__ float square_plus(float x, float c)
{
    return x * x + c;
}

KERNEL written_out(float *out, float c, int n)
{
    float x = threadIdx.x;
#pragma unroll 2
    for (int i = 0; i < n; i += 3) { // is unrolled 2
        x = square_plus(x, c);
        x = square_plus(x, c);
        x = square_plus(x, c);
    }
    out[threadIdx.x] = x;
}

KERNEL four_on_a_line(float *out, const float *in, int n)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < n; i += 4) { // is rolled
        sum = sum + in[i] + in[i + 1] + in[i + 2] + in[i + 3];
    }
    out[threadIdx.x] = sum;
}

KERNEL divides(double *out, const double *in, int n)
{
    double x = 1;
#pragma unroll 2
    for (int i = 0; i < n; i++) { // is unrolled 2
        x = in[i] / x + 1;
    }
    out[threadIdx.x] = x;
}

KERNEL divides_with_no_loop(float *out, const float *in, long long n, long long d)
{
    out[n / d] = in[0] / in[1] + sqrtf(in[2]);
}

KERNEL sine(float *out, const float *in, int n)
{
#pragma unroll 1
    for (int i = 0; i < n; i++) { // is rolled
        out[i] = sinf(in[i]);
    }
}

KERNEL merged_loads(float *out, int n)
{
    __shared__ __align__(16) float tile[1024];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < 1024; i++) { // is unrolled 8
        sum += tile[i];
    }
    out[threadIdx.x] = sum;
}

KERNEL grid_stride(float *y, const float *x, float a, int n)
{
#pragma unroll 4
    for (int i = threadIdx.x; i < n; i += blockDim.x) { // is unrolled 4
        y[i] = a * x[i] + y[i];
    }
}

KERNEL structs(float3 *out, const float3 *in, int n)
{
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += blockDim.x) { // is rolled
        out[i] = in[i];
    }
}

KERNEL counts_down(unsigned *out, unsigned n)
{
    unsigned x = threadIdx.x;
#pragma unroll 6
    for (unsigned i = n; i > 0; i--) { // is unrolled 6
        x ^= x << 13;
        x ^= x >> 17;
    }
    out[threadIdx.x] = x;
}

KERNEL chases(int *out, const int *next)
{
    int at = threadIdx.x;
#pragma unroll 1
    while (next[at] >= 0) { // is rolled
        at = next[at];
    }
    out[threadIdx.x] = at;
}

KERNEL does_while(float *out, float c)
{
    float x = threadIdx.x;
#pragma unroll 2
    do { // is unrolled 2
        x = x * x + c;
    } while (x < 100);
    out[threadIdx.x] = x;
}

KERNEL halves(float *out)
{
    float x = out[threadIdx.x];
#pragma unroll
    for (int lane = 16; lane > 0; lane /= 2) { // is fully-unrolled 5
        x += __shfl_down_sync(~0U, x, lane);
    }
    out[threadIdx.x] = x;
}

static __device__ __noinline__ float apart(const float *in, int n)
{
    float product = 1;
#pragma unroll 4
    for (int i = 0; i < n; i++) { // is unrolled 4
        product *= in[i];
    }
    return product;
}

KERNEL calls(float *out, const float *in, int n)
{
    out[threadIdx.x] = apart(in, n);
}

KERNEL folded(int *out)
{
    int sum = 0;
    for (int i = 0; i < 100; i++) { // is gone
        sum += i;
    }
    out[0] = sum;
}

KERNEL prints(const int *in)
{
    printf("%d %d\n", in[0], in[1]);
#if 0
    for (int i = 0, unused = 0; i < 9; i++) {
        unused += i;
    }
#endif
}

KERNEL dead(float *out, const float *in, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) { // is gone, raises dead-code
        sum += in[i];
    }
    out[0] = 1;
}

static __device__ float ignored(const float *in, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) { // is gone, raises dead-code
        sum += in[i];
    }
    return sum;
}

KERNEL dead_in_a_call(const float *in, int n)
{
    ignored(in, n);
}

KERNEL cannot_be_whole(float *out, const float *in, int n)
{
#pragma unroll
    for (int i = 0; i < n; i++) { // raises not-as-asked
        out[i] = in[i] + 1;
    }
}

KERNEL indexed(float *out, const int *in)
{
    float counts[64] = {};
#pragma unroll 1
    for (int i = 0; i < 100; i++) { // is rolled
        counts[in[i]] += 1;         // raises local-memory
    }
    out[threadIdx.x] = counts[0];
}

KERNEL hoisted(float *out, const float *in, int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) { // is gone
        last = in[0] * 3;
    }
    out[0] = last;
}

KERNEL pragma_left_out(float *out, int n)
{
#ifndef ABSENT
#pragma unroll 2
#else
#pragma unroll 8
#endif
    for (int i = 0; i < n; i++) { // is unrolled 2
        out[i] *= 3;
    }
}

#define QUARTIC (x * x * x * x + c)

KERNEL macro_hides_work(float *out, float c, int n)
{
    float x = out[0];
#pragma unroll 2
    for (int i = threadIdx.x; i < n; i += 2 * 32) { // is unrolled 2
        x = QUARTIC - x;
    }
    out[0] = x;
}

#define EACH(k, n) _Pragma("unroll 2") for (int k = 0; k < n; k++)

KERNEL macro_hides_loop(float *out, const float *in, int n)
{
#pragma unroll
    for (int i = 0; i < 2; i++) { // is fully-unrolled 2
        EACH(k, n)                // is unrolled 2
        {
            out[i] += in[k];
        }
    }
}

#define LOG(value) printf("%f\n", value)
#define WAVE(value) sinf(value)

KERNEL macros_hide_the_stack(float *out)
{
    LOG(out[0]);
    out[1] = WAVE(out[1]);
}

KERNEL hashes(unsigned *out, int n)
{
    unsigned x = threadIdx.x;
#pragma unroll 2
    for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x) { // is unrolled 2
        x = x * 1664525U + 1013904223U, x ^= x >> 13;
    }
    out[threadIdx.x] = x;
}

KERNEL step_equals_factor(float *out, const float *in, size_t n)
{
#pragma unroll 4
    for (size_t i = 0; i != n; i += 4) { // is unrolled 4
        out[i] = in[i];
    }
}

KERNEL uniform(float *out, float c, int n)
{
    float x = c;
    int i = 0;
#pragma unroll 2
    while (i < n) { // is unrolled 2
        x = x * x + c;
        i += 2;
    }
    out[threadIdx.x] = x;
}

KERNEL locks(int *lock)
{
#pragma unroll 1
    for (;;) { // is rolled
        if (atomicCAS(lock, 0, 1) == 0) {
            break;
        }
    }
}

KERNEL traps(float *out)
{
    out[0] = 0;
    __trap();
}

// clang-format off
KERNEL calls_on_the_line_of_the_test(float *out, const float *in, int n)
{
#pragma unroll
    for (int i = 0; i < 3; i++) out[i] = fmodf(in[i], n); // is fully-unrolled 3
#pragma unroll 2
    for (int i = 0; i < n; i++) out[i] += sinf(in[i]); // is unrolled 2
}

KERNEL two_on_a_line(float *out, const float *in, int n)
{
#pragma unroll
    for (int i = 0; i < 2; i++) for (int k = 0; k < n; k++) out[i] += in[k]; // is unknown
}
// clang-format on

KERNEL strides_by_its_inner_loop(float *out, const float *in, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x * 8) { // is rolled
        for (int k = 0; k < 8; k++) {                       // is fully-unrolled 8
            out[min(n - 1, i + k * blockDim.x)] = expf(in[i + k * blockDim.x]);
        }
    }
}

KERNEL delays(float *out, const float *in, int n)
{
    float past[3] = {};
#pragma unroll 3
    for (int i = 0; i < n; i++) {     // is unrolled 3
        for (int k = 0; k < 2; k++) { // is fully-unrolled 2
            past[k] = past[k + 1];
        }
        past[2] = in[i];
        out[i] = past[0] * past[1] - past[2];
    }
}

KERNEL first_thread_sums_up(float *out, const float *in, int n)
{
    __shared__ __align__(16) float parts[1024];
    int lane = threadIdx.x % 32;
    float least = 0;
#pragma unroll 1
    for (int i = lane; i < n; i += 32) { // is rolled, and hot
        least = fminf(least, in[i]);
    }
    parts[threadIdx.x] = least;
    __syncthreads();
    if (n > 0 && lane == 0) {
#pragma unroll 8
        for (int i = 1; i < n; i++) { // is unrolled 8
            least = fminf(least, sqrtf(parts[i]));
        }
        out[0] = least;
    }
}

template <int ROWS, class T, int COLUMNS> __global__ void tile(T *out, const T *in)
{
    T sum = 0;
    for (int row = 0; row < ROWS; row++) {                     // is fully-unrolled 3
        for (int column = 0; column < COLUMNS / 2; column++) { // is fully-unrolled 5
            sum += in[row * 64] * in[column * 32 + threadIdx.x];
        }
    }
    out[threadIdx.x] = sum;
}
template __global__ void tile<3, float, 10>(float *, const float *);

KERNEL has_a_version_for_no_columns(float *out, const float *in, int rows, int columns)
{
    for (int row = 0; row < rows; row++) { // is rolled
        float sum = 0;
#pragma unroll 1
        for (int column = 0; column < columns; column++) { // is rolled
            sum += in[column * rows + row];
        }
        out[row] = out[row] * 3 + sum;
    }
}

KERNEL stores_in_both_branches(float *out, int n, int chosen)
{
    int i = threadIdx.x;
#pragma unroll 4
    while (i < n) { // is unrolled 4
        if (i == chosen) {
            out[i] = 1;
        } else {
            out[i] = 0;
        }
        i = i + 256;
    }
}

struct Particle {
    double x, y, z, charge;
};

KERNEL copies_structs(Particle *out, const Particle *in, int n)
{
    int i = threadIdx.x;
#pragma unroll 4
    while (i < n) { // is unrolled 4
        out[i] = in[i];
        i = i + 128;
    }
}
