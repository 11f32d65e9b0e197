/*
 * What unrolling makes possible: one test for many updates. An iteration drops from seven FP64
 * instructions to three, and the steps around an escape are replayed with their tests, so none is
 * skipped. It is bound by how fast FP64 instructions issue, and by lanes that wait for their warp.
 */
#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"
#include "kernels/mandelbrot/cuda/row_pair.cuh"

/* An escape wastes a block of updates, so a RowPair (row_pair.cuh) starts with short blocks. */
constexpr uint32_t early_pair_block = 16;
constexpr uint32_t late_pair_block = 64;
constexpr uint32_t early_updates = 128;

/* Unused shared memory, which limits the blocks on an SM so that all SMs finish nearly together. */
constexpr size_t pair_shared_bytes = 32 << 10;

static __device__ __forceinline__ bool run_opening(mr_orbit &orbit, const mr_slice &slice)
{
    return can_be_quick(orbit, slice.plane.bailout) &&
           Blocks<true>(orbit, slice).run_short(min(orbit.n + opening, slice.last));
}

static __device__ __forceinline__ mr_result run_rest(mr_orbit &orbit, const mr_slice &slice,
                                                     bool passed_opening)
{
    if (passed_opening) {
        Blocks<true> blocks(orbit, slice);
        blocks.run_long(slice.last);
        blocks.run_short(slice.last); /* nearer to the escape, or to the limit */
    } else if (!can_be_quick(orbit, slice.plane.bailout) &&
               mr_escape_is_final(&orbit, slice.plane.bailout)) {
        Blocks<false> blocks(orbit, slice);
        if (blocks.run_short(min(orbit.n + opening, slice.last))) {
            blocks.run_long(slice.last);
            blocks.run_short(slice.last);
        }
    }
    return mr_finish(&orbit, slice.last, slice.bailout_squared);
}

/* With `in_pairs` a warp takes 32x2 pixels, and a block 32x8. */
static __device__ __forceinline__ void deferred(const mr_slice &slice, bool in_pairs)
{
    uint2 pixel = own_pixel();
    if (in_pairs) {
        uint32_t thread = (threadIdx.z * MR_BLOCK_ROWS + threadIdx.y) * warp_columns + threadIdx.x;
        pixel = {blockIdx.x * 32 + thread % 32, blockIdx.y * MR_BLOCK_ROWS + thread / 32 * 2};
    }
    mr_orbit orbits[2];
    bool taken[2];
    bool passed[2];
#pragma unroll
    for (uint32_t k = 0; k < 2; k++) {
        taken[k] = (k == 0 || in_pairs) && take_up(orbits[k], {pixel.x, pixel.y + k}, slice);
        passed[k] = taken[k] && run_opening(orbits[k], slice);
    }
    if (in_pairs) {
        uint32_t n = slice.first + opening;
        RowPair pair(orbits, passed, n, slice);
        pair.run<early_pair_block>(n + min(early_updates, slice.last - n));
        pair.run<late_pair_block>(slice.last);
    }
#pragma unroll
    for (uint32_t k = 0; k < 2; k++) {
        if (taken[k]) {
            put_down(orbits[k], run_rest(orbits[k], slice, passed[k]), {pixel.x, pixel.y + k},
                     slice);
        }
    }
}

extern "C" __global__ void __launch_bounds__(block_threads)
    mr_mandelbrot_deferred(const mr_slice slice, const bool in_pairs)
{
    deferred(in_set<false>(slice), in_pairs);
}

extern "C" __global__ void __launch_bounds__(block_threads)
    mr_julia_deferred(const mr_slice slice, const bool in_pairs)
{
    deferred(in_set<true>(slice), in_pairs);
}

static bool card_gains_by_pairs()
{
    int card = 0;
    int major = 0;
    int fp32_to_fp64 = 0;
    cudaGetDevice(&card);
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, card);
    cudaDeviceGetAttribute(&fp32_to_fp64, cudaDevAttrSingleToDoublePrecisionPerfRatio, card);
    return major >= 8 && fp32_to_fp64 == 2;
}

static void enqueue(const void *argument, void *stream)
{
    const mr_slice &slice = *static_cast<const mr_slice *>(argument);
    /* A row must share its ci. A Julia set's rows always do, but a real c has no quick update. */
    bool rows_suit = slice.plane.julia.is_set ? slice.plane.julia.im != 0 : slice.plane.b == 0;
    bool in_pairs = rows_suit && slice.plane.bailout >= 4 && slice.last - slice.first > opening &&
                    card_gains_by_pairs();
    dim3 grid(MR_DIVIDE_UP(slice.tile.width, in_pairs ? 32 : MR_BLOCK_COLUMNS),
              MR_DIVIDE_UP(slice.tile.height, MR_BLOCK_ROWS));
    dim3 block(warp_columns, MR_BLOCK_ROWS, MR_BLOCK_COLUMNS / warp_columns);
    auto kernel = slice.plane.julia.is_set ? mr_julia_deferred : mr_mandelbrot_deferred;
    kernel<<<grid, block, in_pairs ? pair_shared_bytes : 0, static_cast<cudaStream_t>(stream)>>>(
        slice, in_pairs);
}

MR_DEFINE_TWO_SETS(deferred, enqueue);
