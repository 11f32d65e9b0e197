/* The three loops of `tuned`. They differ in how seldom they test, and in what an escape costs. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_TUNED_CUH
#define MR_KERNELS_MANDELBROT_CUDA_TUNED_CUH

#include "kernels/mandelbrot/cuda/deferred_loop.cuh"
#include "kernels/mandelbrot/cuda/pixel_queue.cuh"

/* Updates between two tests, in run_together and in run_blocks. A cycle shows only at a common
 * multiple of `batch_block` and the cycle's period, so that number should have many divisors. */
constexpr uint32_t together_block = 32;
constexpr uint32_t batch_block = 36;

/*
 * Whether |x| and |y| are below 2, which is one bit of their exponents. If so then |z| and |c| are
 * below 2.83, so after two more updates |z| is below 121. With a bailout of `least_quick_bailout`
 * or more, only the third update can escape, and a test after every third update misses nothing.
 */
static __device__ __forceinline__ bool is_small(mr_point z)
{
    return ((__double2hiint(z.x) | __double2hiint(z.y)) & 1 << 30) == 0;
}

constexpr double least_quick_bailout = 128;

/*
 * Finds an orbit's count, or leaves the orbit at about n = pause. An escape must be final for it.
 * `is_quick` allows quick_update and is_small, with which no update is made twice; the orbit must
 * then have had its first update.
 */
static __device__ __forceinline__ mr_result find_escape(mr_orbit &orbit, uint32_t pause,
                                                        bool is_quick, const mr_slice &slice)
{
    if (is_quick) {
        mr_point z = {orbit.x, orbit.y};
        const auto three_updates = [&] {
#pragma unroll
            for (int i = 0; i < 3; i++) {
                z = quick_update(z, orbit.cr, 0.5 * orbit.ci);
            }
            orbit.n += 3;
        };
#pragma unroll 1
        while (is_small(z) && orbit.n < pause) {
            three_updates();
            if (!is_small(z)) {
                break;
            }
            three_updates();
        }
        orbit.x = z.x;
        orbit.y = z.y;
        if (is_small(z)) {
            return MR_BOUNDED;
        }
        if (mr_magnitude(&orbit) > slice.bailout_squared) {
            return MR_ESCAPED;
        }
    } else if ((orbit.n >= pause || Blocks<false>(orbit, slice).run_short(pause)) &&
               pause < slice.last) {
        return MR_BOUNDED;
    }
    return mr_finish(&orbit, slice.last, slice.bailout_squared);
}

/* For the whole warp, with new, quick pixels. Advances them all until n has reached `most`, or to
 * the start of the first block in which any of them escapes. */
static __device__ __forceinline__ void run_together(Pixel (&pair)[2], uint32_t most)
{
    uint32_t n = 0;
#pragma unroll 1
    for (; n < most; n += together_block) {
        mr_point z[2] = {{pair[0].orbit.x, pair[0].orbit.y}, {pair[1].orbit.x, pair[1].orbit.y}};
#pragma unroll
        for (uint32_t i = 0; i < 2 * together_block; i++) {
            z[i % 2] = quick_update(z[i % 2], pair[i % 2].orbit.cr, 0.5 * pair[i % 2].orbit.ci);
        }
        if (!__all_sync(whole_warp, is_small(z[0]) & is_small(z[1]))) {
            break;
        }
#pragma unroll
        for (uint32_t k = 0; k < 2; k++) {
            pair[k].orbit.x = z[k].x;
            pair[k].orbit.y = z[k].y;
        }
    }
    pair[0].orbit.n = pair[1].orbit.n = n;
}

/* One of a lane's two orbits during a round. The defaults stand for a lane with no pixel. */
struct RoundOrbit {
    mr_point z = {INFINITY, 0}; /* fails every test */
    double cr = 0, ci = 0;
    uint32_t passed = 0;      /* the round's updates, up to the last test that z passed */
    float gap_top = INFINITY; /* `top` of the nearest that x has come to its first value */
};

/*
 * For the whole warp, with one or two orbits a lane. Runs blocks of updates, until `window` updates
 * are done or under `fewest` orbits are left, and returns the number done. A z that passes its test
 * is saved in its slot. One that fails runs on to no purpose, since a branch would split the warp.
 */
template <bool Quick, uint32_t Orbits>
static __device__ __forceinline__ uint32_t run_blocks(RoundOrbit (&pair)[2], Slots &slots,
                                                      uint32_t slot, uint32_t window,
                                                      uint32_t fewest, double bailout_squared)
{
    const double first_x[2] = {pair[0].z.x, pair[1].z.x};
    uint32_t done = 0;
    uint32_t left = 0;
#pragma unroll 1
    do {
#pragma unroll
        for (uint32_t i = 0; i < Orbits * batch_block; i++) {
            RoundOrbit &o = pair[i % Orbits];
            o.z = Quick ? quick_update(o.z, o.cr, 0.5 * o.ci) : plain_update(o.z, o.cr, o.ci);
        }
        done += batch_block;
        left = 0;
#pragma unroll
        for (uint32_t k = 0; k < Orbits; k++) {
            const mr_point z = pair[k].z;
            bool passes = Quick ? is_small(z) : fma(z.x, z.x, z.y * z.y) <= bailout_squared;
            if (passes) {
                slots.x[slot + 32 * k] = z.x;
                slots.y[slot + 32 * k] = z.y;
                pair[k].passed = done;
            }
            pair[k].gap_top = fminf(pair[k].gap_top, fabsf(top(z.x - first_x[k])));
            left += count_lanes(passes);
        }
    } while (done < window && left >= fewest);
    return done;
}

#endif
