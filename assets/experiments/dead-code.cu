// "My loop takes the same time however long it is."
// The aim is the latency of constant memory. Each entry is the byte offset of the next.
__constant__ int table[4] = {4, 8, 12, 0};

extern "C" __global__ void as_asked(const int *, int *, int n)
{
    int value = 0;
    for (int i = 0; i < n; i++) {
        value += table[0];
    }
}

// The usual advice, which cannot help: unrolling was never the cause.
extern "C" __global__ void unroll_1(const int *, int *, int n)
{
    int value = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        value += table[0];
    }
}

// The result is used, but every trip reads the same address, so one read will do.
extern "C" __global__ void stored(const int *, int *out, int n)
{
    int value = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        value = table[0];
    }
    out[threadIdx.x] = value;
}

// Each address is the last value, so no read can be dropped, hoisted or overlapped.
extern "C" __global__ void mended(const int *zeros, int *out, int n)
{
    int value = zeros[threadIdx.x];
#pragma unroll 16
    for (int i = 0; i < n; i++) {
        value = *(const int *)((const char *)table + value);
    }
    out[threadIdx.x] = value;
}
