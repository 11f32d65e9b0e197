/* Perturbation in CUDA: how a warp orders its pixels' moves (see deep/perturbation.h), watches the
 * clock, and stores its results. */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PERTURBATION_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PERTURBATION_CUH

#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"
#include "kernels/mandelbrot/deep/perturbation.h"

/* The blocks that must fit on one SM. An SM of sm_75 holds only 1024 threads. */
#if __CUDA_ARCH__ == 750
constexpr int least_blocks = 1024 / block_threads;
#else
constexpr int least_blocks = sizeof(mr_real) == 4 ? 12 : 10; /* 40 or 48 registers */
#endif
constexpr uint32_t whole_warp = ~0U;
constexpr uint32_t rounds_between_clocks = 8;
constexpr uint32_t most_repeats = 8;

static __device__ __forceinline__ unsigned long long now_ns()
{
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

static __device__ __forceinline__ uint32_t least_in_warp(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(whole_warp, value);
#else
    for (int distance = 16; distance > 0; distance /= 2) {
        value = min(value, __shfl_xor_sync(whole_warp, value, distance));
    }
    return value;
#endif
}

/* Whether the launch has time left. The first warp here starts the clock, so it is in time. */
static __device__ __forceinline__ bool starts_in_time(const mr_deep_slice &slice, bool leads,
                                                      uint32_t budget_ns, uint32_t &start_ns)
{
    unsigned long long now = now_ns();
    unsigned long long start = 0;
    if (leads) {
        start = *static_cast<volatile unsigned long long *>(&slice.record->start_ns);
        start = start ? start : atomicCAS(&slice.record->start_ns, 0, now);
        start = start ? start : now;
    }
    start_ns = __shfl_sync(whole_warp, static_cast<uint32_t>(start), 0);
    return __any_sync(whole_warp, leads && now <= start + budget_ns);
}

/*
 * Repeats a move while all `peers` would make the same kind again. No tests are needed in between:
 * a pixel that qualifies for the next move is too near the reference orbit to rebase or escape.
 */
template <bool Wide, bool Skips, class Move>
static __device__ __forceinline__ void repeat(mr_pixel &pixel, const mr_deep_slice &slice,
                                              mr_move kind, uint32_t peers, Move move)
{
#pragma unroll 1
    for (uint32_t left = most_repeats;;) {
        move();
        if (--left == 0 ||
            !__all_sync(peers, mr_pixel_next_move(&pixel, &slice, Wide, Skips) == kind)) {
            return;
        }
        if (Wide) {
            mr_pixel_set(&pixel, &slice, mr_pixel_z(&pixel));
        }
    }
}

/*
 * With `Skips`, the warp makes the kind of move that its pixel with the fewest iterations needs,
 * and other pixels join in if they need the same. That keeps neighbours at one point of the orbit,
 * sharing loads. Without `Skips`, every pixel makes its own move.
 */
template <bool Wide, bool Skips>
static __device__ __forceinline__ void make_round(mr_pixel &pixel, const mr_deep_slice &slice,
                                                  bool goes_on)
{
    mr_move move = goes_on ? mr_pixel_next_move(&pixel, &slice, Wide, Skips) : MR_MOVE_RUN;
    if (Skips) {
        uint32_t least = least_in_warp(goes_on ? pixel.state.n : UINT32_MAX);
        goes_on &= move == least_in_warp(goes_on && pixel.state.n == least ? move : MR_MOVE_RUN);
    }
    uint32_t peers = __ballot_sync(whole_warp, goes_on && move != MR_MOVE_RUN);
    if (!goes_on) {
        return;
    }
    if (Skips && move == MR_MOVE_BLA_STEP) {
        repeat<Wide, Skips>(pixel, slice, move, peers,
                            [&] { mr_pixel_bla_step(&pixel, &slice, Wide); });
    } else if (move == MR_MOVE_CROSS) {
        repeat<Wide, Skips>(pixel, slice, move, peers,
                            [&] { mr_pixel_cross(&pixel, &slice, Wide); });
    } else {
        mr_pixel_run(&pixel, &slice, Wide);
    }
    mr_pixel_land(&pixel, &slice, Wide, Skips);
}

template <bool Wide, bool Skips>
static __device__ __forceinline__ void run_perturbation(const mr_deep_slice &slice)
{
    const mr_tile &tile = slice.base.tile;
    auto [column, row] = own_pixel();
    bool leads = (threadIdx.y * warp_columns + threadIdx.x) % 32 == 0;
    uint32_t in_tile = row * tile.width + column;
    uint32_t in_field = (tile.y + row) * slice.base.pitch + tile.x + column;
    float status = column < tile.width && row < tile.height ? mr_pixel_status(&slice, in_field) : 0;
    bool mine = status < 0;
    if (!__any_sync(whole_warp, mine)) {
        return;
    }
    auto budget_ns = static_cast<uint32_t>(slice.budget_ms * 1e6F);
    uint32_t start_ns = 0;
    if (!starts_in_time(slice, leads, budget_ns, start_ns)) {
        if (status == MR_UNSTARTED) {
            slice.base.field[in_field] = {0, MR_UNSTARTED};
        }
        return;
    }

    mr_pixel pixel = mr_pixel_begin(&slice, tile.x + column, tile.y + row, status, in_tile, Skips);
    pixel.result = mine ? pixel.result : MR_INSIDE;
    bool goes_on = mr_pixel_goes_on(&pixel, &slice);
#pragma unroll 1
    for (uint32_t round = 1; __any_sync(whole_warp, goes_on); round++) {
        make_round<Wide, Skips>(pixel, slice, goes_on);
        goes_on = mr_pixel_goes_on(&pixel, &slice);
        if (round % rounds_between_clocks == 0 &&
            __any_sync(whole_warp, static_cast<uint32_t>(now_ns()) - start_ns > budget_ns)) {
            break;
        }
    }

    if (mine) {
        mr_pixel_store(&pixel, &slice, goes_on, in_field, in_tile);
    }
    uint32_t finished = __popc(__ballot_sync(whole_warp, mine && !goes_on));
    uint32_t furthest = ~least_in_warp(goes_on ? ~pixel.state.n : UINT32_MAX);
    if (leads && finished > 0) {
        atomicAdd(&slice.record->finished, finished);
    }
    if (leads && furthest > 0) {
        atomicMax(&slice.record->furthest, furthest);
    }
}

template <void Plain(mr_deep_slice), void Wide(mr_deep_slice)>
static void enqueue_perturbation(const void *argument, void *stream)
{
    const mr_deep_slice &slice = *static_cast<const mr_deep_slice *>(argument);
    launch_over_tile(slice.exponent ? Wide : Plain, slice, slice.base.tile, stream);
}

/* Makes the kernels mr_mandelbrot_NAME and mr_mandelbrot_NAME_wide, and their mr_cuda_NAME. */
#define MR_PERTURBATION_KERNEL(name, skips)                                                        \
    extern "C" __global__ void __launch_bounds__(block_threads, least_blocks)                      \
        mr_mandelbrot_##name(const mr_deep_slice slice)                                            \
    {                                                                                              \
        run_perturbation<false, skips>(slice);                                                     \
    }                                                                                              \
    extern "C" __global__ void __launch_bounds__(block_threads, least_blocks)                      \
        mr_mandelbrot_##name##_wide(const mr_deep_slice slice)                                     \
    {                                                                                              \
        run_perturbation<true, skips>(slice);                                                      \
    }                                                                                              \
    extern "C" const mr_cuda_kernel mr_cuda_##name = {                                             \
        enqueue_perturbation<mr_mandelbrot_##name, mr_mandelbrot_##name##_wide>,                   \
        {MR_CUDA_FUNCTION(mr_mandelbrot_##name), MR_CUDA_FUNCTION(mr_mandelbrot_##name##_wide)}}

#endif
