// "How strong is #pragma unroll?"
// One loop with four kinds of bound. FACTOR is -1 for no pragma, 0 for a bare one, or 1 or 8.
#if FACTOR == 0
#define UNROLL _Pragma("unroll")
#elif FACTOR == 1
#define UNROLL _Pragma("unroll 1")
#elif FACTOR == 8
#define UNROLL _Pragma("unroll 8")
#else
#define UNROLL
#endif

constexpr int most = 32;

extern "C" __global__ void constant(const float *in, float *out, int)
{
    float x = threadIdx.x;
    UNROLL
    for (int i = 0; i < most; i++) {
        x = fmaf(x, 0.5f, in[i]);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

extern "C" __global__ void and_bounded(const float *in, float *out, int n)
{
    float x = threadIdx.x;
    UNROLL
    for (int i = 0; i < n && i < most; i++) {
        x = fmaf(x, 0.5f, in[i]);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

extern "C" __global__ void min_bounded(const float *in, float *out, int n)
{
    float x = threadIdx.x;
    UNROLL
    for (int i = 0; i < min(n, most); i++) {
        x = fmaf(x, 0.5f, in[i]);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

extern "C" __global__ void run_time(const float *in, float *out, int n)
{
    float x = threadIdx.x;
    UNROLL
    for (int i = 0; i < n; i++) {
        x = fmaf(x, 0.5f, in[i]);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

extern "C" __global__ void prepare(float *in, const void *, int)
{
    if (blockIdx.x == 0 && threadIdx.x < most) {
        in[threadIdx.x] = threadIdx.x;
    }
}
