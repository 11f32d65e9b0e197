/*
 * Mandelbrot escape counts: a loop that may end on any trip, in a device function.
 *
 *   mandelroll sweep escape.cu --grid 128x128 --block 16x16 \
 *       --arg 'u32[2048*2048]=0' --arg f32x2=-2,-1.25 --arg f32=2.5/2048 --arg u32=1000
 */
__device__ unsigned escape_count(float re, float im, unsigned limit)
{
    float x = 0;
    float y = 0;
    unsigned count = 0;
    while (count < limit && fmaf(x, x, y * y) <= 4) {
        float rest = fmaf(-y, y, re);
        y = fmaf(x + x, y, im);
        x = fmaf(x, x, rest);
        count++;
    }
    return count;
}

__global__ void escape(unsigned *counts, float2 corner, float pixel, unsigned limit)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    counts[y * gridDim.x * blockDim.x + x] =
        escape_count(fmaf(x, pixel, corner.x), fmaf(y, pixel, corner.y), limit);
}
