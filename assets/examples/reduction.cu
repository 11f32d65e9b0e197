/*
 * A dot product, as one partial sum for each block.
 *
 *   mandelroll sweep reduction.cu --line 15 --grid 2048 --block 256 \
 *       --arg 'f32[33554432]=random' --arg 'f32[33554432]=random' --arg 'f32[2048]=0' \
 *       --arg i32=33554432
 */
constexpr int warp = 32;

__global__ void dot(const float *a, const float *b, float *sums, int n)
{
    __shared__ float warp_sums[warp];
    float sum = 0;
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        sum += a[i] * b[i];
    }
    for (int distance = warp / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0U, sum, distance);
    }
    if (threadIdx.x % warp == 0) {
        warp_sums[threadIdx.x / warp] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int i = 1; i < blockDim.x / warp; i++) {
            sum += warp_sums[i];
        }
        sums[blockIdx.x] = sum;
    }
}
