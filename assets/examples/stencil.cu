/*
 * A filter along the rows of a picture, with its weights in constant memory.
 *
 *   mandelroll sweep stencil.cu --grid '4096/{block}x4096' --block 128,256 \
 *       --arg 'f32[4096*4160]=random' --arg 'f32[4096*4096]=0' --arg i32=4096 --arg i32=64 \
 *       --symbol 'weights=f32[64]=random:-1:1'
 */
constexpr int max_taps = 64;

__constant__ float weights[max_taps];

/* Each row of `in` is `max_taps` longer than a row of `out`. */
__global__ void filter_rows(const float *in, float *out, int width, int taps)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    const float *window = in + blockIdx.y * (width + max_taps) + x;
    float sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        sum += weights[tap] * window[tap];
    }
    out[blockIdx.y * width + x] = sum;
}
