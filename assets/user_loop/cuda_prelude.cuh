/*
 * The kernel that calls the user's loop, just as the built-in kernels call theirs. It is compiled
 * before the user's file, so that the user's macros cannot change it.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static __device__ __forceinline__ unsigned mr_iterate(double *x, double *y, double cr, double ci,
                                                      unsigned steps, double bailout2);

namespace mr_prelude
{
#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"

static_assert(warp_columns == 8, "app/explorer/user_loop/user_code.c shapes the blocks");

static __device__ __forceinline__ mr_result loop(mr_orbit &orbit, const mr_slice &slice)
{
    unsigned escaped = mr_iterate(&orbit.x, &orbit.y, orbit.cr, orbit.ci, slice.last - orbit.n,
                                  slice.bailout_squared);
    orbit.n += escaped;
    return escaped ? MR_ESCAPED : MR_BOUNDED;
}
} // namespace mr_prelude

extern "C" __global__ void __launch_bounds__(mr_prelude::block_threads)
    mr_user_loop(const mr_prelude::mr_plane plane, const mr_prelude::SliceRest rest)
{
    mr_prelude::run_pixel<mr_prelude::loop>(mr_prelude::joined(plane, rest));
}
