/*
 * Deals a tile out to the blocks of `tuned`, in "patches" of two halves of 32 pixels. The blocks
 * get patches in turn, so each has a sample of the whole tile, and about the same amount of work.
 */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PATCHES_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PATCHES_CUH

#include <numeric>

#include "kernels/mandelbrot/cuda/pixel_queue.cuh"

/*
 * In a wide view the slow pixels lie in clusters. They are shared out best if a patch is two single
 * rows, far apart. In a close view most of the work is the head start (tuned.cu), which lasts
 * longest if a patch's counts are alike. So there a patch is compact. This is a close view's widest
 * pixel.
 */
constexpr double close_pixel = 1e-9;

class Patches
{
  public:
    Patches(const mr_slice &slice, uint32_t blocks)
    {
        const bool is_close = hypot(slice.plane.a, slice.plane.b) <= close_pixel;
        column_bits = is_close ? 4 : 5;
        const uint32_t rows = 32 >> column_bits; /* in a half */
        const uint32_t down = MR_DIVIDE_UP(slice.tile.height, 2 * rows);
        rows_to_next_patch = is_close ? 2 * rows : rows;
        rows_to_next_half = is_close ? rows : down * rows;
        across = MR_DIVIDE_UP(slice.tile.width, 1U << column_bits);
        /* With a common factor, a block would get only some of the columns. */
        while (std::gcd(across, blocks) > 1) {
            across++;
        }
        count = across * down;
        reciprocal = (1ULL << 40) / across + 1;
    }

    /* The number of the block's next patch, after it has taken `taken` of them. */
    static __device__ __forceinline__ uint32_t after(uint32_t taken)
    {
        return taken * gridDim.x + blockIdx.x;
    }

    /* This lane's pixel in half k of a patch. It may lie outside the tile. */
    __device__ __forceinline__ Pixel pixel(uint32_t patch, uint32_t k, const mr_slice &slice) const
    {
        const uint32_t down = patch * reciprocal >> 40; /* patch / across */
        const uint32_t column = (patch - down * across) << column_bits;
        const uint32_t row = down * rows_to_next_patch + k * rows_to_next_half;
        return pixel_at(column + (own_lane() & ((1U << column_bits) - 1)),
                        row + (own_lane() >> column_bits), slice);
    }

    uint32_t count;

  private:
    uint32_t across, column_bits, rows_to_next_patch, rows_to_next_half;
    uint64_t reciprocal;
};

#endif
