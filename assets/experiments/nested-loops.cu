// "nvcc won't unroll my small Cholesky."
// A thread factors one row-major matrix of SIZE x SIZE doubles in a local array.
constexpr int N = SIZE;

// Element (i, j) of the factor, from its sum.
static __device__ __forceinline__ double finish(const double *a, int i, int j, double sum)
{
    return i == j ? sqrt(a[i * N + i] - sum) : 1.0 / a[j * N + j] * (a[i * N + j] - sum);
}

// The form in the question: each inner bound depends on the loop around it.
static __device__ __forceinline__ void factor_triangular(double *a)
{
#pragma unroll
    for (int i = 0; i < N; i++) {
#pragma unroll
        for (int j = 0; j <= i; j++) {
            double sum = 0;
#pragma unroll
            for (int k = 0; k < j; k++) {
                sum = fma(a[i * N + k], a[j * N + k], sum);
            }
            a[i * N + j] = finish(a, i, j, sum);
        }
    }
}

// The form in the answer: a constant bound, and a guard.
static __device__ __forceinline__ void factor_guarded(double *a)
{
#pragma unroll
    for (int i = 0; i < N; i++) {
#pragma unroll
        for (int j = 0; j < N; j++) {
            if (j <= i) {
                double sum = 0;
#pragma unroll
                for (int k = 0; k < j; k++) {
                    sum = fma(a[i * N + k], a[j * N + k], sum);
                }
                a[i * N + j] = finish(a, i, j, sum);
            }
        }
    }
}

// The triangular form with a factor on its pragmas: N, or 1 for the control.
template <int Factor> static __device__ __forceinline__ void factor_by(double *a)
{
#pragma unroll Factor
    for (int i = 0; i < N; i++) {
#pragma unroll Factor
        for (int j = 0; j <= i; j++) {
            double sum = 0;
#pragma unroll Factor
            for (int k = 0; k < j; k++) {
                sum = fma(a[i * N + k], a[j * N + k], sum);
            }
            a[i * N + j] = finish(a, i, j, sum);
        }
    }
}

template <void Factor(double *)>
static __device__ __forceinline__ void run(const double *__restrict__ in, double *__restrict__ out)
{
    size_t first = size_t{blockIdx.x * blockDim.x + threadIdx.x} * N * N;
    double a[N * N];
#pragma unroll
    for (int i = 0; i < N * N; i++) {
        a[i] = in[first + i];
    }
    Factor(a);
#pragma unroll
    for (int i = 0; i < N * N; i++) {
        out[first + i] = i % N <= i / N ? a[i] : 0;
    }
}

extern "C" __global__ void rolled(const double *in, double *out, int)
{
    run<factor_by<1>>(in, out);
}

extern "C" __global__ void triangular(const double *in, double *out, int)
{
    run<factor_triangular>(in, out);
}

extern "C" __global__ void guarded(const double *in, double *out, int)
{
    run<factor_guarded>(in, out);
}

extern "C" __global__ void factor(const double *in, double *out, int)
{
    run<factor_by<N>>(in, out);
}

// Symmetric matrices with a dominant diagonal, which are positive definite.
extern "C" __global__ void prepare(double *in, const void *, int)
{
    size_t matrix = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < N * N; i++) {
        in[matrix * N * N + i] = (i / N == i % N ? N : 0) + (matrix + i / N + i % N) % 16 / 16.0;
    }
}
