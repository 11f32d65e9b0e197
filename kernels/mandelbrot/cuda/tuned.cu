/*
 * `deferred`, stopping early on pixels that are proven to be inside: those in the cardioid or the
 * bulb, those whose orbit is trapped in a disc, and those whose orbit repeats exactly. It is bound
 * by the pixels along the set's edge, which neither escape nor settle, and hold up their warps.
 */
#include "kernels/mandelbrot/common/interior.h"
#include "kernels/mandelbrot/cuda/deferred_loop.cuh"
#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"

/*
 * Brent's search for a cycle, in windows that double: each trip notes how near x has come to its
 * value at the window's start. Proofs wait for the window's end, so that a warp's lanes attempt
 * them together.
 */
template <bool Quick>
static __device__ __forceinline__ bool proves_inside(mr_orbit &orbit, const mr_slice &slice)
{
    Blocks<Quick> blocks(orbit, slice);
    if (!blocks.run_short(min(orbit.n + opening, slice.last))) {
        return false;
    }
    bool inside = false;
#pragma unroll 1
    while (!inside && slice.last - orbit.n >= long_trip) {
        uint32_t window = min((orbit.n / long_trip + 1) * long_trip, slice.last - orbit.n);
        const double start_x = orbit.x;
        float gap_top = top(1);
        if (!blocks.run_long(orbit.n + window,
                             [&] { gap_top = fminf(gap_top, fabsf(top(orbit.x - start_x))); })) {
            break;
        }
        float gap = static_cast<float>(__hiloint2double(__float_as_int(gap_top), 0));
        inside = mr_proves_cycle(&orbit, gap, window, slice.bailout_squared);
    }
    if (!inside) {
        blocks.run_short(slice.last);
    }
    return inside;
}

static __device__ __forceinline__ mr_result tuned(mr_orbit &orbit, const mr_slice &slice)
{
    if (mr_in_cardioid_or_bulb(orbit.cr, orbit.ci)) {
        return MR_INSIDE;
    }
    if (can_be_quick(orbit, slice.plane.bailout)) {
        if (proves_inside<true>(orbit, slice)) {
            return MR_INSIDE;
        }
    } else if (mr_escape_is_final(&orbit, slice.plane.bailout)) {
        if (proves_inside<false>(orbit, slice)) {
            return MR_INSIDE;
        }
    }
    return mr_finish(&orbit, slice.last, slice.bailout_squared);
}

MR_PIXEL_KERNEL(tuned, tuned);
