/*
 * A product of square matrices through tiles in shared memory. Its inner loop is held rolled.
 *
 *   mandelroll sweep matmul.cu --kernel 'multiply<{block}>' --line 23 \
 *       --grid '1024/{block}x1024/{block}' --block 32x32 --arg 'f32[1024*1024]=random' \
 *       --arg 'f32[1024*1024]=random' --arg 'f32[1024*1024]=0' --arg i32=1024
 */
template <int side> __global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float a_tile[side][side];
    __shared__ float b_tile[side][side];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int column = blockIdx.x * side + x;
    int row = blockIdx.y * side + y;
    float sum = 0;
#pragma unroll 1
    for (int start = 0; start < n; start += side) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < side; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}
