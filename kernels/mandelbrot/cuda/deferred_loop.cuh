/* Runs "blocks" of updates with one escape test after each, for `deferred`. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_DEFERRED_LOOP_CUH
#define MR_KERNELS_MANDELBROT_CUDA_DEFERRED_LOOP_CUH

#include "kernels/mandelbrot/common/step.h"

/* Most pixels of a zoomed-out view escape at once, so the `opening` updates use short blocks. */
constexpr uint32_t opening = 32;
constexpr uint32_t short_block = 4;
constexpr uint32_t long_block = 20;

/* Updates in a trip of the main loop. */
constexpr uint32_t long_trip = 60;

/*
 * Whether this pixel may use quick_update and is_within_square. A pixel on the real axis, or in a
 * picture with a small bailout, needs the ordinary update and test.
 */
static __device__ __forceinline__ bool can_be_quick(const mr_orbit &orbit, double bailout)
{
    return bailout >= 4 && fabs(orbit.ci) > 0x1p-800;
}

/* A double's upper word, read as a float, orders as the double does: no FP64 unit is needed. */
static __device__ __forceinline__ float top(double value)
{
    return __int_as_float(__double2hiint(value));
}

/* The quick escape test uses a square inside the bailout circle. An orbit that leaves the square is
 * about to escape. */
static __device__ __forceinline__ bool is_within_square(mr_point z, float half_side)
{
    return (fabsf(top(z.x)) < half_side) & (fabsf(top(z.y)) < half_side);
}

/* mr_update, on a point. */
static __device__ __forceinline__ mr_point plain_update(mr_point z, double cr, double ci)
{
    double t = fma(-z.y, z.y, cr);
    return {fma(z.x, z.x, t), fma(z.x + z.x, z.y, ci)};
}

/*
 * mr_update in three FP64 instructions: xy + ci/2 is exactly half the new y, and an integer add to
 * its exponent doubles it. That turns 0 into 2^-1022, which the next update rounds away as long as
 * |ci| > 2^-800. Where y overflows the add garbles it, but x is then huge too, and stays so.
 */
static __device__ __forceinline__ mr_point quick_update(mr_point z, double cr, double half_ci)
{
    double t = fma(-z.y, z.y, cr);
    double half_y = fma(z.x, z.y, half_ci);
    return {fma(z.x, z.x, t),
            __hiloint2double(__double2hiint(half_y) + (1U << 20), __double2loint(half_y))};
}

/* Each `run` function advances the orbit towards n = last. It returns false if a block failed its
 * test, and then leaves the orbit at the start of that block. */
template <bool Quick> class Blocks
{
  public:
    __device__ __forceinline__ Blocks(mr_orbit &of, const mr_slice &slice)
        : orbit(of), half_ci(0.5 * of.ci), bailout_squared(slice.bailout_squared),
          half_side(top(0.7 * slice.plane.bailout))
    {
    }

    __device__ __forceinline__ bool run_short(uint32_t last)
    {
        return run<short_block, short_block>(last);
    }

    __device__ __forceinline__ bool run_long(uint32_t last)
    {
        return run<long_block, long_trip>(last);
    }

    template <uint32_t Block, uint32_t Trip> __device__ __forceinline__ bool run(uint32_t last)
    {
        uint32_t end = last - (last - orbit.n) % Trip;
#pragma unroll 1
        while (orbit.n < end) {
#pragma unroll
            for (uint32_t block = 0; block < Trip / Block; block++) {
                mr_point z = {orbit.x, orbit.y};
#pragma unroll
                for (uint32_t i = 0; i < Block; i++) {
                    z = update(z);
                }
                if (!is_bounded(z)) {
                    return false;
                }
                orbit.x = z.x;
                orbit.y = z.y;
                orbit.n += Block;
            }
        }
        return true;
    }

  private:
    /* True only if z has not escaped; overflow and NaN fail. */
    __device__ __forceinline__ bool is_bounded(mr_point z) const
    {
        return Quick ? is_within_square(z, half_side) : fma(z.x, z.x, z.y * z.y) <= bailout_squared;
    }

    __device__ __forceinline__ mr_point update(mr_point z) const
    {
        return Quick ? quick_update(z, orbit.cr, half_ci) : plain_update(z, orbit.cr, orbit.ci);
    }

    mr_orbit &orbit;
    const double half_ci;
    const double bailout_squared;
    const float half_side;
};

#endif
