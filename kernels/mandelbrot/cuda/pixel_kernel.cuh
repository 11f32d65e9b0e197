/* What surrounds every CUDA escape loop: a thread finds its pixel, runs the loop, and stores. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PIXEL_KERNEL_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PIXEL_KERNEL_CUH

#include "kernels/device/cuda_kernel.h"
#include "kernels/mandelbrot/common/pixel.h"

constexpr uint32_t warp_columns = MR_WARP_COLUMNS;
constexpr uint32_t block_threads = MR_BLOCK_COLUMNS * MR_BLOCK_ROWS;

/* This thread's pixel, from the tile's corner. */
static __device__ __forceinline__ uint2 own_pixel()
{
    return {blockIdx.x * MR_BLOCK_COLUMNS + threadIdx.z * warp_columns + threadIdx.x,
            blockIdx.y * MR_BLOCK_ROWS + threadIdx.y};
}

/* Loads a pixel. False if it is outside the tile or finished; the orbit's c is set even then. */
static __device__ __forceinline__ bool take_up(mr_orbit &orbit, uint2 pixel, const mr_slice &slice)
{
    uint32_t column = slice.tile.x + pixel.x;
    uint32_t row = slice.tile.y + pixel.y;
    orbit = mr_orbit_start(&slice.plane, column, row);
    return pixel.x < slice.tile.width && pixel.y < slice.tile.height &&
           mr_orbit_resume(&orbit, &slice, slice.field + (row * slice.pitch + column),
                           pixel.y * slice.tile.width + pixel.x);
}

static __device__ __forceinline__ void put_down(const mr_orbit &orbit, mr_result end, uint2 pixel,
                                                const mr_slice &slice)
{
    mr_sample result = {0, 0};
    if (end == MR_ESCAPED) {
        result = mr_escaped_sample(orbit);
    } else if (mr_orbit_goes_on(end, &slice)) {
        result = mr_orbit_suspend(&orbit, &slice, pixel.y * slice.tile.width + pixel.x);
        uint32_t lane = (threadIdx.y * warp_columns + threadIdx.x) % 32;
        if (lane == __ffs(__activemask()) - 1U) {
            atomicAdd(slice.pending, 32); /* one pixel keeps its whole warp busy */
        }
    }
    slice.field[(slice.tile.y + pixel.y) * slice.pitch + slice.tile.x + pixel.x] = result;
}

template <mr_result Loop(mr_orbit &, const mr_slice &)>
static __device__ __forceinline__ void run_pixel(const mr_slice &slice)
{
    mr_orbit orbit;
    if (take_up(orbit, own_pixel(), slice)) {
        put_down(orbit, Loop(orbit, slice), own_pixel(), slice);
    }
}

#ifndef __CUDACC_RTC__ /* NVRTC compiles this file for a user's loop, and takes no host code */
template <class Slice>
static void launch_over_tile(void (*kernel)(Slice), const Slice &slice, mr_tile tile, void *stream)
{
    dim3 grid(MR_DIVIDE_UP(tile.width, MR_BLOCK_COLUMNS), MR_DIVIDE_UP(tile.height, MR_BLOCK_ROWS));
    dim3 block(warp_columns, MR_BLOCK_ROWS, MR_BLOCK_COLUMNS / warp_columns);
    kernel<<<grid, block, 0, static_cast<cudaStream_t>(stream)>>>(slice);
}

template <void Kernel(mr_slice)> static void enqueue_pixels(const void *argument, void *stream)
{
    const mr_slice &slice = *static_cast<const mr_slice *>(argument);
    launch_over_tile(Kernel, slice, slice.tile, stream);
}
#endif

/* Makes the kernel mr_mandelbrot_NAME, and the mr_cuda_NAME that the table of variants names. */
#define MR_PIXEL_KERNEL(name, loop)                                                                \
    extern "C" __global__ void __launch_bounds__(block_threads)                                    \
        mr_mandelbrot_##name(const mr_slice slice)                                                 \
    {                                                                                              \
        run_pixel<loop>(slice);                                                                    \
    }                                                                                              \
    MR_DEFINE_CUDA_KERNEL(mr_cuda_##name, enqueue_pixels<mr_mandelbrot_##name>,                    \
                          mr_mandelbrot_##name)

#endif
