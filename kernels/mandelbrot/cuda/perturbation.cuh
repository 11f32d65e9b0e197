/*
 * Perturbation in CUDA: how a warp takes pixels, orders their moves (see deep/perturbation.h), and
 * stores them. Some pixels need a hundred times the moves of their neighbours, so lanes that have
 * finished are refilled with the tile's next pixels.
 */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PERTURBATION_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PERTURBATION_CUH

#include "kernels/mandelbrot/cuda/pixel_kernel.cuh"
#include "kernels/mandelbrot/cuda/warp_budget.cuh"
#include "kernels/mandelbrot/deep/perturbation.h"

constexpr int least_blocks = 8; /* on one SM, which leaves a thread 64 registers */
constexpr uint32_t rounds_between_clocks = 4;
constexpr uint32_t most_crossings = 8;

/* In each round the lanes vote for "early" moves (BLA steps and crossings) or for the other kinds.
 * A vote for an early move counts this many times, since such moves soon bring a lane to where the
 * other lanes are. */
constexpr int early_votes = 8;

/*
 * A refill leaves the lanes out of step, and the old pixels wait while the new ones make their
 * early moves. So a warp refills only when its "patience" has run out. Patience starts at the first
 * number, grows by the second for each BLA step, and falls by one for each idle lane in each round.
 */
constexpr int32_t least_patience = 96;
constexpr int32_t patience_per_step = 4;

/* A warp takes new pixels only for the budget divided by this, so that its block ends and an urgent
 * kernel, such as the window's colouring, can get onto the card. Later blocks take the rest. */
constexpr uint32_t lives_per_budget = 4;

/* This many blocks can fill a large card for all those lives. More would only start and end. The
 * last block has no limit on its life, so no pixel is left out whatever the number. */
constexpr uint32_t most_blocks = 5120;

/* A pixel's "turn" is its place in the order in which a tile is handed out. That order goes through
 * groups of 8x4 pixels, whose counts are more alike than a row's. */
constexpr uint32_t group_rows = 32 / warp_columns;

static __host__ __device__ __forceinline__ uint32_t groups_across(mr_tile tile)
{
    return MR_DIVIDE_UP(tile.width, warp_columns);
}

static __host__ __device__ __forceinline__ uint32_t turns_of(mr_tile tile)
{
    return groups_across(tile) * MR_DIVIDE_UP(tile.height, group_rows) * 32;
}

/* Takes the tile's next `count` turns for this warp, and returns the first. */
static __device__ __forceinline__ uint32_t take_turns(const mr_deep_slice &slice, uint32_t count)
{
    uint32_t first = threadIdx.x % 32 == 0 ? atomicAdd(&slice.record->turns, count) : 0;
    return __shfl_sync(whole_warp, first, 0);
}

/* A pixel's column and row, from the tile's corner. */
struct mr_place {
    uint32_t column, row;

    __device__ bool is_in(mr_tile tile) const
    {
        return column < tile.width && row < tile.height;
    }
    __device__ uint32_t in_tile(mr_tile tile) const
    {
        return row * tile.width + column;
    }
    __device__ uint32_t in_field(const mr_slice &base) const
    {
        return (base.tile.y + row) * base.pitch + base.tile.x + column;
    }
};

static __device__ __forceinline__ mr_place place_of(uint32_t turn, mr_tile tile)
{
    return {turn / 32 % groups_across(tile) * warp_columns + turn % warp_columns,
            turn / 32 / groups_across(tile) * group_rows + turn % 32 / warp_columns};
}

/* Once time is up, takes all the turns that are left, and marks new pixels as unstarted. */
static __device__ __forceinline__ void pass_over_rest(const mr_deep_slice &slice)
{
    constexpr uint32_t batch = 512;
    const mr_tile &tile = slice.base.tile;
    for (uint32_t first; (first = take_turns(slice, batch)) < turns_of(tile);) {
#pragma unroll 1
        for (uint32_t i = threadIdx.x % 32; i < batch && slice.base.first == 0; i += 32) {
            mr_place place = place_of(first + i, tile);
            if (place.is_in(tile)) {
                slice.base.field[place.in_field(slice.base)] = {0, MR_UNSTARTED};
            }
        }
    }
}

struct mr_lane {
    mr_pixel pixel;
    mr_move move; /* the next one */
    mr_place place;
    bool holds_pixel, goes_on;
};

template <bool Wide, bool Skips>
static __device__ __forceinline__ void plan(mr_lane &lane, const mr_deep_slice &slice)
{
    lane.goes_on = mr_pixel_goes_on(&lane.pixel, &slice);
    if (lane.goes_on) {
        lane.move = mr_pixel_next_move(&lane.pixel, &slice, Wide, Skips);
    }
}

/* Stores the pixels that are finished, or with `all` every pixel. Returns how many had finished. */
static __device__ __forceinline__ uint32_t store(mr_lane &lane, const mr_deep_slice &slice,
                                                 bool all)
{
    uint32_t finished = __popc(__ballot_sync(whole_warp, lane.holds_pixel && !lane.goes_on));
    if (lane.holds_pixel && (all || !lane.goes_on)) {
        mr_pixel_store(&lane.pixel, &slice, lane.goes_on, lane.place.in_field(slice.base),
                       lane.place.in_tile(slice.base.tile));
        lane.holds_pixel = false;
    }
    return finished;
}

/* Gives each idle lane the tile's next pixel. False if the tile has no more after these. */
template <bool Wide, bool Skips>
static __device__ __forceinline__ bool refill(mr_lane &lane, const mr_deep_slice &slice,
                                              mr_warp_budget &budget)
{
    const mr_tile &tile = slice.base.tile;
    uint32_t idle = __ballot_sync(whole_warp, !lane.goes_on);
    uint32_t first = take_turns(slice, __popc(idle));
    mr_place &place = lane.place;
    float status = 0;
    if (!lane.goes_on) {
        place = place_of(first + __popc(idle & ((1U << threadIdx.x % 32) - 1)), tile);
        status = place.is_in(tile) ? mr_pixel_status(&slice, place.in_field(slice.base)) : 0;
    }
    if (budget.start_ns == 0 && __any_sync(whole_warp, status < 0)) {
        join_budget(budget, slice.record);
    }
    if (status < 0) {
        lane.pixel = mr_pixel_begin(&slice, tile.x + place.column, tile.y + place.row, status,
                                    place.in_tile(tile), Skips);
        lane.holds_pixel = true;
        plan<Wide, Skips>(lane, slice);
    }
    return first + __popc(idle) < turns_of(tile);
}

/*
 * Crosses segments while all `peers` would. No tests are needed in between: a pixel for which the
 * next segment is quiet is too near the reference orbit to rebase or escape.
 */
template <bool Wide, bool Skips>
static __device__ __forceinline__ void cross(mr_pixel &pixel, const mr_deep_slice &slice,
                                             uint32_t peers)
{
#pragma unroll 1
    for (uint32_t left = most_crossings;;) {
        mr_pixel_cross(&pixel, &slice, Wide);
        if (Wide) {
            mr_pixel_set(&pixel, &slice, mr_pixel_z(&pixel, Wide));
        }
        /* mr_pixel_tries_bla can change its answer only in a new block of that level. */
        bool turns_to_bla = Skips && pixel.state.m % (MR_BLOCK << MR_WORTHWHILE_LEVEL) == 1 &&
                            mr_pixel_tries_bla(&pixel, &slice);
        if (--left == 0 ||
            !__all_sync(peers, mr_pixel_is_quiet(&pixel, &slice, Wide) && !turns_to_bla)) {
            return;
        }
    }
}

/* Makes a move in some of the lanes. Returns what that adds to the warp's patience. */
template <bool Wide, bool Skips>
static __device__ __forceinline__ int32_t make_round(mr_lane &lane, const mr_deep_slice &slice)
{
    mr_pixel &pixel = lane.pixel;
    mr_move_kind kind = lane.move.kind;
    bool is_early = kind <= MR_MOVE_CROSS;
    int early = __popc(__ballot_sync(whole_warp, lane.goes_on && is_early));
    int late = __popc(__ballot_sync(whole_warp, lane.goes_on && !is_early));
    bool early_round = early * early_votes >= late;
    bool moves = lane.goes_on && is_early == early_round;
    uint32_t crossers = __ballot_sync(whole_warp, moves && kind == MR_MOVE_CROSS);
    if (moves) {
        if (Skips && kind == MR_MOVE_BLA_STEP) {
            mr_pixel_bla_step(&pixel, &slice, lane.move.steps, Wide);
        } else if (kind == MR_MOVE_CROSS) {
            cross<Wide, Skips>(pixel, slice, crossers);
        } else if (Skips && kind == MR_MOVE_PERIODS) {
            mr_pixel_repeat_period(&pixel, &slice, lane.move.steps, Wide);
        } else {
            mr_pixel_run(&pixel, &slice, lane.move.steps, Wide);
        }
        mr_pixel_land(&pixel, &slice, Wide, Skips);
        plan<Wide, Skips>(lane, slice);
    }
    return early_round ? patience_per_step * (crossers ? most_crossings / 2 : 1) : 0;
}

template <bool Wide, bool Skips>
static __device__ __forceinline__ void run_perturbation(const mr_deep_slice &slice)
{
    volatile mr_launch_record *record = slice.record;
    if (__syncthreads_or(threadIdx.x == 0 && record->turns >= turns_of(slice.base.tile))) {
        return;
    }
    uint32_t born_ns = now_ns();
    mr_warp_budget budget = {static_cast<uint32_t>(slice.budget_ms * 1e6F), 0, false};
    mr_lane lane = {};
    uint32_t round = 0;
    uint32_t finished = 0;
#pragma unroll 1
    for (bool refills = true;;) {
        refills = refills && refill<Wide, Skips>(lane, slice, budget);
        int32_t patience = refills ? least_patience : INT32_MAX / 2;
        uint32_t idle = __popc(__ballot_sync(whole_warp, !lane.goes_on));
#pragma unroll 1
        while (idle < 32 && patience > 0 && !budget.spent) {
            patience += make_round<Wide, Skips>(lane, slice);
            idle = __popc(__ballot_sync(whole_warp, !lane.goes_on));
            patience -= static_cast<int32_t>(idle);
            budget.spent =
                ++round % rounds_between_clocks == 0 && has_passed(budget.start_ns, budget.span_ns);
        }
        bool retires =
            blockIdx.x + 1 < gridDim.x && has_passed(born_ns, budget.span_ns / lives_per_budget);
        refills = refills && !budget.spent && !retires;
        bool ends = budget.spent || (idle == 32 && !refills);
        finished += store(lane, slice, ends);
        if (ends) {
            break;
        }
    }
    if (threadIdx.x % 32 == 0 && finished > 0) {
        atomicAdd(&slice.record->finished, finished);
    }
    if (lane.goes_on && lane.pixel.state.n > record->furthest) {
        atomicMax(&slice.record->furthest, lane.pixel.state.n);
    }
    if (budget.spent) {
        pass_over_rest(slice);
    }
}

template <void Plain(mr_deep_slice), void Wide(mr_deep_slice)>
static void enqueue_perturbation(const void *argument, void *stream)
{
    const mr_deep_slice &slice = *static_cast<const mr_deep_slice *>(argument);
    uint32_t blocks = min(MR_DIVIDE_UP(turns_of(slice.base.tile), block_threads), most_blocks);
    auto kernel = slice.exponent ? Wide : Plain;
    kernel<<<blocks, block_threads, 0, static_cast<cudaStream_t>(stream)>>>(slice);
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
