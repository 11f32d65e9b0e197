// "#pragma unroll 5 is slower than my own unrolling."
// A thread stores the iteration at which its pixel escapes, or 0. The picture is the `forum` view.
constexpr int side = 1024;
constexpr double pixel = 0.16026042350339384 / side;

struct Orbit {
    double cr, ci, x, y;
};

static __device__ Orbit start()
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    return {0.39514148 + pixel * (index % side + 0.5 - side / 2),
            -0.18187805 + pixel * (side / 2 - index / side - 0.5), 0, 0};
}

// The textbook's update and test, with a bailout of 2. The multiply-adds are spelled out: left to
// itself, the compiler fuses x * x + y * y differently in different copies, and counts then differ.
static __device__ bool escapes(Orbit &z)
{
    double x = fma(z.x, z.x, -(z.y * z.y)) + z.cr;
    z.y = fma(z.x + z.x, z.y, z.ci);
    z.x = x;
    return fma(z.x, z.x, z.y * z.y) > 4;
}

template <int Limit, int Factor> __device__ int looped(Orbit z)
{
#pragma unroll Factor
    for (int i = 1; i <= Limit; i++) {
        if (escapes(z)) {
            return i;
        }
    }
    return 0;
}

template <int Limit> __device__ int looped_freely(Orbit z)
{
    for (int i = 1; i <= Limit; i++) {
        if (escapes(z)) {
            return i;
        }
    }
    return 0;
}

// The number, from 1 to 5, of the update that escaped, or 0 if none did.
static __device__ int five_updates(Orbit &z)
{
    if (escapes(z)) {
        return 1;
    }
    if (escapes(z)) {
        return 2;
    }
    if (escapes(z)) {
        return 3;
    }
    if (escapes(z)) {
        return 4;
    }
    return escapes(z) ? 5 : 0;
}

// `i += 5` already accounts for the five updates: a limit of 200 is 200 iterations, not 1000.
template <int Limit> __device__ int by_fives(Orbit z)
{
#pragma unroll 1
    for (int i = 0; i < Limit; i += 5) {
        if (int which = five_updates(z)) {
            return i + which;
        }
    }
    return 0;
}

template <int Limit> __device__ int by_fives_freely(Orbit z)
{
    for (int i = 0; i < Limit; i += 5) {
        if (int which = five_updates(z)) {
            return i + which;
        }
    }
    return 0;
}

extern "C" __global__ void rolled(const void *, int *counts, int)
{
    counts[blockIdx.x * blockDim.x + threadIdx.x] = looped<LIMIT, 1>(start());
}

extern "C" __global__ void pragma5(const void *, int *counts, int)
{
    counts[blockIdx.x * blockDim.x + threadIdx.x] = looped<LIMIT, 5>(start());
}

extern "C" __global__ void no_pragma(const void *, int *counts, int)
{
    counts[blockIdx.x * blockDim.x + threadIdx.x] = looped_freely<LIMIT>(start());
}

extern "C" __global__ void by_hand(const void *, int *counts, int)
{
    counts[blockIdx.x * blockDim.x + threadIdx.x] = by_fives<LIMIT>(start());
}

extern "C" __global__ void by_hand_no_pragma(const void *, int *counts, int)
{
    counts[blockIdx.x * blockDim.x + threadIdx.x] = by_fives_freely<LIMIT>(start());
}
