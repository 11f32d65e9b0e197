// A comment "KIND: PATTERN" marks a finding at its line, and no other finding may be raised.
// "OLD => NEW" is the change that a finding advises, which is made on the same line.
#include <math.h>
#include <stdio.h>

#define KERNEL extern "C" __global__ void
#define UNROLL _Pragma("unroll")

// clang-format off

KERNEL dead(float *y, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) // dead-code: 'sum'
        sum += y[i];
    y[0] = 1; // | 1 => sum
}

KERNEL bound_is_a_parameter(float *y, int n)
{
#pragma unroll
    for (int i = 0; i < n; i++) // not-as-asked: parameter of the kernel | < n => < 12
        y[i] *= 3;
}

KERNEL bound_is_data(float *y, const int *n)
{
    int count = n[threadIdx.x];
#pragma unroll // | unroll => unroll 2
    for (int i = 0; i < count; i++) // not-as-asked: on data.*factor
        y[i] *= 3;
}

KERNEL bound_is_the_block(float *y)
{
#pragma unroll // | unroll => unroll 2
    for (int i = blockDim.x / 2; i > 0; i--) { // not-as-asked: size of the block.*factor
        y[threadIdx.x] += y[threadIdx.x + i];
        __syncthreads();
    }
}

KERNEL bound_is_warp_size(float *y)
{
    float v = y[threadIdx.x];
    int half = warpSize / 2; // | warpSize => 32
#pragma unroll
    for (int d = half; d > 0; d /= 2) // not-as-asked: warpSize.*32
        v += __shfl_down_sync(~0u, v, d);
    y[threadIdx.x] = v;
}

KERNEL warp_size_is_not_to_blame(float *y, int n)
{
#pragma unroll
    for (int i = 0; i < n; i += warpSize) // not-as-asked: parameter of the kernel | i < n; i += warpSize => i < 96; i += 32
        y[i + threadIdx.x] *= 3;
}

KERNEL bound_is_an_outer_counter(float *y)
{
#pragma unroll 1
    for (int i = 0; i < 6; i++)
#pragma unroll
        for (int k = 0; k < i * i; k++) // not-as-asked: depends on the loop at line
            y[i * 64 + k] *= 3;
}

KERNEL too_many_trips(float *y)
{
#pragma unroll
    for (int i = 0; i < 1000000; i++) // not-as-asked: only on constants
        y[i] *= 3;
}

struct Taps { float w[64]; };

__device__ __noinline__ float pick(const Taps &taps, int i) { return taps.w[i & 63]; }
__device__ __noinline__ float pick_from_copy(Taps taps, int i) { return taps.w[i & 63]; } // stack: not inlined keeps arguments

KERNEL parameter_by_reference(const int *at, float *y,
                              Taps taps) // local-memory: 'taps'.*256 bytes.*__grid_constant__ | Taps => const __grid_constant__ Taps
{
    y[threadIdx.x] = pick(taps, at[threadIdx.x]);
}

struct Few { float w[6]; int n; };

KERNEL parameter_by_pointer(Few taps, const int *at, float *y) // local-memory: 'taps'.*__grid_constant__ | Few => const __grid_constant__ Few
{
    const float *w = at[0] ? taps.w : y;
    y[threadIdx.x] = w[at[1]];
}

KERNEL parameter_that_is_written(Taps taps, const int *at, float *y)
{
    taps.w[at[0]] = 1; y[threadIdx.x] = taps.w[at[1]]; // local-memory: on data
}

KERNEL parameter_that_the_user_copies(Taps taps, const int *at, float *y)
{
    float w[64];
    UNROLL for (int i = 0; i < 64; i++) w[i] = taps.w[63 - i];
    y[threadIdx.x] = w[at[threadIdx.x]]; // local-memory: on data
}

KERNEL parameter_by_value(Taps taps, const int *at, float *y) { y[threadIdx.x] = pick_from_copy(taps, at[0]); }

#define FILL(a) float a[100]; UNROLL for (int f = 0; f < 100; f++) a[f] = y[f * 32 + threadIdx.x]

KERNEL index_is_data(float *y, const int *at)
{
    FILL(a);
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < 40; i++)
        sum = sum * sum + a[i];
    y[0] = sum + a[at[threadIdx.x]]; // local-memory: on data.*No pragma
}

KERNEL index_is_the_thread(float *y)
{
    FILL(a);
    y[threadIdx.x] = a[threadIdx.x % 100]; // local-memory: index of the thread
}

KERNEL index_is_a_parameter(float *y, int n)
{
    FILL(a);
    y[threadIdx.x] = a[n]; // local-memory: parameter of the kernel
}

KERNEL index_is_counted_under_a_test(float *y)
{
    float a[40] = {};
    int kept = 0;
#pragma unroll 1
    for (int i = 0; i < 40; i++)
        if (y[i] > 0)
            a[kept++] = y[i]; // local-memory: not a constant|on data
    y[0] = a[0] + a[9];
}

KERNEL index_is_where_a_search_ends(float *y)
{
    FILL(a);
    int i = 0;
#pragma unroll 1
    while (i < 39 && y[i] > 0)
        i++;
    y[0] = a[i]; // local-memory: on data.*No pragma
}

KERNEL index_is_a_counter(float *y, int n)
{
    for (int row = blockIdx.x; row < n; row += gridDim.x) {
        FILL(a);
        float sum = 0;
#pragma unroll 2 // | unroll 2 => unroll
        for (int i = 0; i < 40; i++) {
            sum = sum * sum + a[i]; // local-memory: the loop at line \d+: unroll
            if (sum > 9)
                break;
        }
        y[row] = sum;
    }
}

KERNEL index_is_two_counters(float *y)
{
    FILL(a);
    float sum = 0;
#pragma unroll 1 // | unroll 1 => unroll
    for (int i = 0; i < 5; i++)
#pragma unroll 1 // | unroll 1 => unroll
        for (int k = 0; k <= i; k++)
            sum = sum * sum + a[k * 8]; // local-memory: the loops at lines \d+, \d+: unroll
    y[0] = sum;
}

KERNEL index_counts_to_a_parameter(float *y, int n)
{
    FILL(a);
    float sum = 0;
    for (int i = 0; i < n; i++) // | for (int i = 0; i < n; i++) => UNROLL for (int i = 0; i < 40; i++) if (i < n)
        sum = sum * sum + a[i]; // local-memory: trip count depends on a parameter.*loop to a constant
    y[0] = sum;
}

KERNEL index_counts_to_warp_size(float *y)
{
    FILL(a);
    float sum = 0;
    for (int i = 1; i < warpSize; i *= 2) // | for (int i = 1; i < warpSize => UNROLL for (int i = 1; i < 32
        sum = sum * sum + a[i]; // local-memory: warpSize.*32
    y[0] = sum;
}

KERNEL array_is_too_large(float *y)
{
    float a[2000];
#pragma unroll 1
    for (int i = 0; i < 2000; i++)
        a[i] = y[i]; // local-memory: 8000 bytes.*too large
#pragma unroll 1
    for (int i = 0; i < 2000; i++)
        y[i] = a[1999 - i];
}

__device__ __noinline__ void square(float x, float *result) { *result = x * x; }

KERNEL address_is_passed(float *y)
{
    float a;
    square(y[0], &a); // local-memory: passed to square, which is not inlined
    y[1] = a;
}

KERNEL address_is_passed_through_a_pointer(float *y, void (*function)(float *))
{
    float a = y[0];
    function(&a); // local-memory: function pointer
    y[1] = a;
}

KERNEL size_is_dynamic(float *y, int n)
{
    float *a = (float *)alloca(n * sizeof(float));
    a[(int)y[2]] = y[3]; y[0] = a[(int)y[1]]; // local-memory: alloca
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); } // stack: not inlined

KERNEL recurses(int *y) { y[0] = fibonacci(y[1]); }

KERNEL prints(const float *y) { printf("%f\n", y[0]); } // stack: calls printf

KERNEL cosine(double *y) { y[0] = cos(y[1]); } // stack: has cos, whose slow path

KERNEL sine_beside_an_array(double *z, float *y, const int *at)
{
    z[0] = sin(z[1]); // stack: has sin, whose slow path
    FILL(a);
    y[0] = a[at[0]]; // local-memory: on data
}

KERNEL float_sines_beside_an_array(float *y, const int *at)
{
    y[9] = sinf(y[8]) + cosf(y[7]); // stack: has sinf, whose slow path
    y[6] = at[1] ? tanf(y[5]) : 0;
    FILL(a);
    y[0] = a[at[0]]; // local-memory: on data
}

KERNEL literal(float *y)
{
    y[0] = 0.9 * y[1] + 1e-3; // double-precision: 0.9 and 1e-3: write 0.9f and 1e-3f.*GeForce | 0.9 * y[1] + 1e-3 => 0.9f * y[1] + 1e-3f
    y[2] = y[3] * 0.5;
    y[4] = y[5] * (float)(1.0 / 3) + y[6] * float(0.7) +
           y[7] * 0.3; // double-precision: of 0.3: | 0.3 => 0.3f
    if (y[8] > 0.1) // double-precision: of 0.1: | 0.1 => 0.1f
        y[9] = 0.1;
}

#define DAMPING 0.99 // | 0.99 => 0.99f
const double gravity = 9.81;

KERNEL named_constants(float *y)
{
    y[0] = y[1] * M_PI; // double-precision: write \(float\)M_PI | M_PI => (float)M_PI
    y[2] = y[3] * DAMPING; // double-precision: DAMPING|a macro's 0\.99
    y[4] = y[5] * gravity; // double-precision: write \(float\)gravity | * gravity => * (float)gravity
}

KERNEL calls(float *y, int n)
{
    y[0] = pow(y[1], 3); // double-precision: of pow: write powf | pow => powf
    y[2] = exp(y[3]) / sqrt(n); // double-precision: of sqrt: write sqrtf | sqrt => sqrtf
    y[4] = 0.3 * pow(y[5], 1.5f); // double-precision: of 0.3: | 0.3 => 0.3f
    y[6] = exp(-0.3 * y[7]); // double-precision: of 0.3: | 0.3 => 0.3f
}

KERNEL data_are_doubles(double *z, float *y) { z[0] = 0.9 * z[1]; y[0] = 0.9 * y[1]; }

typedef double real;
struct Step { float x; double dt; };

KERNEL doubles_are_meant(float *y, int n, Step step)
{
    double count = 0, sum = 0;
    real other = 0;
    for (int i = 0; i < n; i++) {
        sum += 0.9 * y[i];
        other += y[i + n];
        count++;
    }
    y[0] = 0.9 * sum * y[1] / count;
    y[2] = 0.9 * sum * y[3];
    y[4] = 0.9 * other * y[5];
    y[6] = 0.9 * step.dt * y[7];
    y[8] = (double)y[9] * 0.9;
    y[10] = y[11] * 1e-60 * y[12];
}

#define HOLD(count) \
    float kept[count]; \
    UNROLL for (int i = 0; i < count; i++) kept[i] = y[i * 33]; \
    __syncthreads(); \
    UNROLL for (int i = 0; i < count; i++) y[i * 7] = kept[i]

KERNEL __launch_bounds__(1024) bounded(float *y) { HOLD(80); } // spill: __launch_bounds__ | 1024 => 256
KERNEL __maxnreg__(40) capped(float *y) { HOLD(80); } // spill: __maxnreg__ | 40 => 128
KERNEL crowded(float *y) { HOLD(280); } // spill: fewer values | 280 => 100
