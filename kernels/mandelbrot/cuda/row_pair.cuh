/*
 * Iterates two rows of pixels together, for `deferred`. On a card with full-rate FP64, an update is
 * bound by its register reads. When a warp's lanes share a row, ci can come from a uniform register
 * instead, and with two rows to interleave the compiler adds no moves. But counts differ more along
 * a row of 32 pixels than in a patch of 8x4, so lanes waste more updates. That would make this
 * slower on a card that is bound by its FP64 units.
 */
#ifndef MR_KERNELS_MANDELBROT_CUDA_ROW_PAIR_CUH
#define MR_KERNELS_MANDELBROT_CUDA_ROW_PAIR_CUH

#include "kernels/mandelbrot/cuda/deferred_loop.cuh"

constexpr uint32_t whole_warp = ~0U;

/* The value, which all lanes share, in a form that the compiler knows to be uniform. */
static __device__ __forceinline__ double make_uniform(double value)
{
#if __CUDA_ARCH__ >= 800
    return __hiloint2double(__reduce_or_sync(whole_warp, __double2hiint(value)),
                            __reduce_or_sync(whole_warp, __double2loint(value)));
#else
    return value;
#endif
}

/*
 * The whole warp must use a RowPair together. Each `bounded` pixel starts at update n, and is left
 * at the end of the last block whose test it passed. Lanes whose pixel has escaped keep computing,
 * since a branch would split the warp.
 */
class RowPair
{
  public:
    __device__ __forceinline__ RowPair(mr_orbit (&of)[2], const bool (&are_bounded)[2], uint32_t at,
                                       const mr_slice &slice)
        : orbits(of), n(at), half_side(top(0.7 * slice.plane.bailout))
    {
#pragma unroll
        for (int k = 0; k < 2; k++) {
            z[k] = {of[k].x, of[k].y};
            half_ci[k] = make_uniform(0.5 * of[k].ci);
            bounded[k] = are_bounded[k];
        }
    }

    /* Advances towards n = last, while each of the two rows still has a bounded pixel. */
    template <uint32_t Block> __device__ __forceinline__ void run(uint32_t last)
    {
#pragma unroll 1
        while (last - n >= Block && __any_sync(whole_warp, bounded[0]) &&
               __any_sync(whole_warp, bounded[1])) {
#pragma unroll
            for (uint32_t i = 0; i < 2 * Block; i++) {
                z[i % 2] = quick_update(z[i % 2], orbits[i % 2].cr, half_ci[i % 2]);
            }
            n += Block;
#pragma unroll
            for (int k = 0; k < 2; k++) {
                bounded[k] &= is_within_square(z[k], half_side);
                if (bounded[k]) {
                    orbits[k].x = z[k].x;
                    orbits[k].y = z[k].y;
                    orbits[k].n = n;
                }
            }
        }
    }

  private:
    mr_orbit (&orbits)[2];
    mr_point z[2];
    double half_ci[2];
    bool bounded[2];
    uint32_t n;
    const float half_side;
};

#endif
