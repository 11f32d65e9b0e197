// "What is the best N, and where does unrolling stop?"
// One thread adds two arrays of LIMIT floats.
constexpr int room = 8192;

extern "C" __global__ void unrolled(const float *b, float *a, int)
{
    const float *c = b + room;
#pragma unroll
    for (int i = 0; i < LIMIT; i++) {
        a[i] = b[i] + c[i];
    }
}

extern "C" __global__ void rolled(const float *b, float *a, int)
{
    const float *c = b + room;
#pragma unroll 1
    for (int i = 0; i < LIMIT; i++) {
        a[i] = b[i] + c[i];
    }
}

extern "C" __global__ void prepare(float *in, const void *, int)
{
#pragma unroll 1
    for (int i = 0; i < 2 * room; i++) {
        in[i] = i;
    }
}
