/* What surrounds every CUDA escape loop: a thread finds its pixel, runs the loop, and stores. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PIXEL_KERNEL_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PIXEL_KERNEL_CUH

#include "kernels/mandelbrot/common/pixel.h"
#include "kernels/mandelbrot/cuda/two_sets.cuh"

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

/*
 * A slice without its plane. The two are passed apart, since nvcc loads a parameter of over 128
 * bytes only where it is used, and that can put a load inside the loop.
 */
struct SliceRest {
    double bailout_squared;
    mr_tile tile;
    uint32_t first, last, limit, pitch;
    mr_sample *field;
    mr_point *state;
    uint32_t *pending;
};
static_assert(sizeof(mr_plane) + sizeof(SliceRest) == sizeof(mr_slice), "a member is missing");

static __device__ __forceinline__ mr_slice joined(const mr_plane &plane, const SliceRest &r)
{
    return {plane,   r.bailout_squared, r.tile,  r.first, r.last,
            r.limit, r.pitch,           r.field, r.state, r.pending};
}

#ifndef __CUDACC_RTC__ /* NVRTC compiles this file for a user's loop, and takes no host code */
template <class Slice, class... More>
static void launch_over_tile(void (*kernel)(Slice, More...), const Slice &slice, mr_tile tile,
                             void *stream, const More &...more)
{
    dim3 grid(MR_DIVIDE_UP(tile.width, MR_BLOCK_COLUMNS), MR_DIVIDE_UP(tile.height, MR_BLOCK_ROWS));
    dim3 block(warp_columns, MR_BLOCK_ROWS, MR_BLOCK_COLUMNS / warp_columns);
    kernel<<<grid, block, 0, static_cast<cudaStream_t>(stream)>>>(slice, more...);
}

/* Hides from the compiler that c is a constant, so that a Julia set gets the same loop. */
template <mr_result Loop(mr_orbit &, const mr_slice &)>
static __device__ __forceinline__ mr_result with_c_in_registers(mr_orbit &orbit,
                                                                const mr_slice &slice)
{
    orbit.cr = fma(0.0, orbit.x, orbit.cr);
    orbit.ci = fma(0.0, orbit.y, orbit.ci);
    return Loop(orbit, slice);
}

template <void Mandelbrot(mr_plane, SliceRest), void Julia(mr_plane, SliceRest)>
static void enqueue_pixels(const void *argument, void *stream)
{
    const mr_slice &s = *static_cast<const mr_slice *>(argument);
    SliceRest rest = {s.bailout_squared, s.tile,  s.first, s.last,   s.limit,
                      s.pitch,           s.field, s.state, s.pending};
    launch_over_tile(s.plane.julia.is_set ? Julia : Mandelbrot, s.plane, s.tile, stream, rest);
}
#endif

/* Makes the kernels mr_mandelbrot_NAME and mr_julia_NAME, and their mr_cuda_NAME. */
#define MR_PIXEL_KERNEL(name, loop)                                                                \
    extern "C" __global__ void __launch_bounds__(block_threads)                                    \
        mr_mandelbrot_##name(const mr_plane plane, const SliceRest rest)                           \
    {                                                                                              \
        run_pixel<loop>(in_set<false>(joined(plane, rest)));                                       \
    }                                                                                              \
    extern "C" __global__ void __launch_bounds__(block_threads)                                    \
        mr_julia_##name(const mr_plane plane, const SliceRest rest)                                \
    {                                                                                              \
        run_pixel<with_c_in_registers<loop>>(in_set<true>(joined(plane, rest)));                   \
    }                                                                                              \
    MR_DEFINE_TWO_SETS(name, (enqueue_pixels<mr_mandelbrot_##name, mr_julia_##name>))

#endif
