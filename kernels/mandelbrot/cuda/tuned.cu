/*
 * The step after `deferred`: make fewer updates, and keep every lane busy with them. A pixel that
 * is proven to be inside stops early. That leaves slow pixels scattered along the set's edge, each
 * of which would hold up a warp, so they are queued and packed together. Each warp does this:
 *
 * 1. Open: give new pixels their first updates. Most of them escape, and the rest are queued.
 * 2. Run a round, when a batch is waiting: many updates with few tests, and then a proof for the
 *    orbits that seem to cycle. The pixels that are left go back into the queue.
 * 3. Replay, when 32 pixels have failed a test in the rounds: find their exact counts.
 *
 * When no new pixels are left, a block's warps pool their queues before each round. There is one
 * block for each SM. Blocks never wait for each other, so they need not run at the same time.
 * The kernel is bound by how fast FP64 instructions issue, and at the end by its slowest pixel.
 */
#include "kernels/mandelbrot/common/interior.h"
#include "kernels/mandelbrot/common/pixel.h"
#include "kernels/mandelbrot/cuda/patches.cuh"
#include "kernels/mandelbrot/cuda/tuned.cuh"
#include "kernels/mandelbrot/cuda/two_sets.cuh"

constexpr uint32_t opening_updates = 84;

/* In a close view no pixel ends early. If none has ended before this update, new pixels are first
 * run together, which is quicker than opening them and running rounds. */
constexpr uint32_t least_head_start = 192;

/* A round's "window" is the most updates that it makes. Windows grow with the pixels' age, since an
 * old pixel is less likely to end soon, and a long cycle needs a long window to show. */
constexpr uint32_t least_window = 108;
constexpr uint32_t least_pooled_window = 180;
constexpr uint32_t most_window = 1U << 24;

/* Until the queues are pooled, a round ends as soon as fewer than this are left of its batch. */
constexpr uint32_t fewest_worth_running = 48;

/* A proof is tried if an orbit has come this near to where it began the round. The search for an
 * exact cycle holds up its warp for longer, and pays only after a long window. */
constexpr double promising_gap = 1e-3;
constexpr uint32_t least_cycle_window = 16384;

/* What the host works out for the kernel. */
struct Plan {
    Patches patches;
    uint32_t opening;
    /* A pixel may be quick if `top` of its |ci| is above these. The second is for new pixels. */
    float quick_ci, quick_new_ci;
};

/* The block's totals. `earliest_end` is the least n at which one of its pixels was put down. */
static __shared__ uint32_t patches_taken, pending_lanes, earliest_end;

/* For the whole warp: reads a total that other warps are changing. */
static __device__ __forceinline__ uint32_t read_total(uint32_t &total)
{
    return from_first_lane(own_lane() == 0 ? atomicOr(&total, 0) : 0);
}

class Stages
{
  public:
    __device__ __forceinline__ Stages(const mr_slice &of, const Plan &by) : slice(of), plan(by)
    {
    }

    __device__ __forceinline__ void run()
    {
#pragma unroll 1
        for (bool block_has_pixels = true; block_has_pixels;) {
            if (pooled_window > 0 || !open_batch()) {
                block_has_pixels = waiting.pool();
                pooled_window = max(2 * pooled_window, max(least_pooled_window, slice.first / 2));
                pooled_window = min(pooled_window, most_window);
            }
            if (waiting.count > 0) {
                run_round();
            }
            const bool is_idle = pooled_window > 0 && waiting.count == 0;
#pragma unroll 1
            while (failed.count >= (is_idle ? 1 : 32)) {
                replay();
            }
        }
    }

  private:
    /* Stage 1. Opens patches until a batch is waiting. False once the block has no patches left. */
    __device__ __forceinline__ bool open_batch()
    {
        if (waiting.count >= batch) {
            return Patches::after(read_total(patches_taken)) < plan.patches.count;
        }
        do {
            const uint32_t never = plan.patches.count + 64; /* where atomicInc would wrap round */
            const uint32_t patch = Patches::after(
                from_first_lane(own_lane() == 0 ? atomicInc(&patches_taken, never) : 0));
            if (patch >= plan.patches.count) {
                return false;
            }
            Pixel pair[2] = {plan.patches.pixel(patch, 0, slice),
                             plan.patches.pixel(patch, 1, slice)};
            if (head_start > 0) {
                give_head_start(pair);
            }
#pragma unroll
            for (Pixel &pixel : pair) {
                waiting.push(pixel, pixel.column < slice.tile.width &&
                                        pixel.row < slice.tile.height && open(pixel));
            }
        } while (waiting.count < batch);
        return true;
    }

    /* It is limited to twice the earliest end so far, since it proves no pixel to be inside. */
    __device__ __forceinline__ void give_head_start(Pixel (&pair)[2])
    {
        head_start = read_total(earliest_end);
        if (head_start < least_head_start) {
            head_start = 0;
        } else if (head_start < slice.last &&
                   __all_sync(whole_warp, is_new_and_quick(pair[0]) && is_new_and_quick(pair[1]))) {
            run_together(pair, head_start + min(head_start, slice.last - head_start));
        }
    }

    /* Returns true if the pixel has to be queued. */
    __device__ __forceinline__ bool open(Pixel &pixel)
    {
        mr_orbit &orbit = pixel.orbit;
        if (is_new_and_quick(pixel)) {
            if (is_in_cardioid_or_bulb(orbit)) {
                return goes_on(pixel, MR_INSIDE);
            }
            mr_update(&orbit);
            orbit.n++;
            return goes_on(pixel, find_escape(orbit, orbit.n + plan.opening, true, slice));
        }
        if (!mr_orbit_resume(&orbit, &slice, &sample_of(pixel), place_in_tile(pixel))) {
            return false;
        }
        orbit.n = slice.first > 0 ? sample_of(pixel).count : 0;
        if (is_in_cardioid_or_bulb(orbit)) {
            return goes_on(pixel, MR_INSIDE);
        }
        /* A pixel whose tests cannot be put off runs to the end of the slice here. */
        return goes_on(pixel, mr_escape_is_final(&orbit, slice.plane.bailout)
                                  ? find_escape(orbit, plan.opening, false, slice)
                                  : mr_finish(&orbit, slice.last, slice.bailout_squared));
    }

    /* Stage 2, on the top batch of the queue. */
    __device__ __forceinline__ void run_round()
    {
        const uint32_t end = waiting.count;
        const uint32_t slot = waiting.pop(batch);
        RoundOrbit pair[2];
        uint32_t youngest = ~0U;
        bool are_quick = true;
#pragma unroll
        for (uint32_t k = 0; k < 2; k++) {
            if (slot + 32 * k < end) {
                const Pixel pixel = waiting.read(slot + 32 * k, slice);
                pair[k] = {{pixel.orbit.x, pixel.orbit.y}, pixel.orbit.cr, pixel.orbit.ci};
                youngest = min(youngest, pixel.orbit.n);
                are_quick &= is_quick(pixel);
            }
        }
        youngest = warp_min(youngest);
        const uint32_t by_age = min(max(youngest, least_window), most_window);
        const uint32_t window = min(pooled_window ? pooled_window : by_age, slice.last - youngest);
        const uint32_t fewest = pooled_window ? 1 : fewest_worth_running;
        const double bound = slice.bailout_squared;
        const bool are_two = end > waiting.count + 32;
        const uint32_t done =
            !__all_sync(whole_warp, are_quick)
                ? run_blocks<false, 2>(pair, waiting.slots, slot, window, fewest, bound)
            : are_two ? run_blocks<true, 2>(pair, waiting.slots, slot, window, fewest, bound)
                      : run_blocks<true, 1>(pair, waiting.slots, slot, window, fewest, bound);
#pragma unroll 1
        for (uint32_t k = 0; k <= are_two; k++) {
            requeue(slot + 32 * k, end, pair[0], done);
            pair[0] = pair[1]; /* an index into `pair` would move it from registers to memory */
        }
    }

    /* After a round of `done` updates, puts the slot's pixel down, or into one of the queues. */
    __device__ __forceinline__ void requeue(uint32_t slot, uint32_t end, const RoundOrbit &round,
                                            uint32_t done)
    {
        Pixel pixel = {};
        const bool has_failed = round.passed < done;
        bool waits = false;
        if (slot < end) {
            pixel = waiting.read(slot, slice);
            pixel.orbit.n += round.passed;
            waits = !has_failed && goes_on(pixel, try_proof(pixel.orbit, round.gap_top, done));
        }
        waiting.push(pixel, waits);
        failed.push(pixel, slot < end && has_failed);
    }

    __device__ __forceinline__ mr_result try_proof(const mr_orbit &orbit, float gap_top,
                                                   uint32_t window) const
    {
        if (gap_top >= top(promising_gap) || orbit.n >= slice.limit) {
            return MR_BOUNDED;
        }
        const float gap = __hiloint2double(__float_as_int(gap_top), 0);
        const uint32_t longest_cycle = window >= least_cycle_window ? window / 32 : 0;
        return mr_proves_cycle(&orbit, gap, window, longest_cycle, slice.bailout_squared)
                   ? MR_INSIDE
                   : MR_BOUNDED;
    }

    /* Stage 3. Each of these pixels is at the start of the block whose test it failed. */
    __device__ __forceinline__ void replay()
    {
        const uint32_t end = failed.count;
        const uint32_t slot = failed.pop(32);
        if (slot < end) {
            Pixel pixel = failed.read(slot, slice);
            put_down(pixel, find_escape(pixel.orbit, slice.last, is_quick(pixel), slice));
        }
    }

    /* Puts the pixel down, unless it has more to do in this slice. */
    __device__ __forceinline__ bool goes_on(const Pixel &pixel, mr_result result)
    {
        if (result == MR_BOUNDED && pixel.orbit.n < slice.last) {
            return true;
        }
        put_down(pixel, result);
        return false;
    }

    /* The loops may run a little past `last`. So a count may be over the limit, and a pending pixel
     * has to remember its own n. */
    __device__ __forceinline__ void put_down(const Pixel &pixel, mr_result result)
    {
        const mr_orbit &orbit = pixel.orbit;
        if (orbit.n < head_start) {
            atomicMin(&earliest_end, orbit.n);
        }
        mr_sample sample = {0, 0};
        if (result == MR_ESCAPED && orbit.n <= slice.limit) {
            sample = mr_escaped_sample(orbit);
        } else if (result == MR_BOUNDED && orbit.n < slice.limit) {
            sample = mr_orbit_suspend(&orbit, &slice, place_in_tile(pixel));
            sample.count = orbit.n;
            /* A pixel that is never queued keeps its whole warp busy. */
            atomicAdd(&pending_lanes, mr_escape_is_final(&orbit, slice.plane.bailout) ? 1 : 32);
        }
        sample_of(pixel) = sample;
    }

    /* A box around the two shapes spares most pixels the formulas. */
    __device__ __forceinline__ bool is_in_cardioid_or_bulb(const mr_orbit &orbit) const
    {
        return !slice.plane.julia.is_set && fabsf(top(orbit.ci)) < top(0.66) &&
               top(orbit.cr) > top(-1.26) && top(orbit.cr) < top(0.38) &&
               mr_in_cardioid_or_bulb(orbit.cr, orbit.ci);
    }

    __device__ __forceinline__ bool is_quick(const Pixel &pixel) const
    {
        return fabsf(top(pixel.orbit.ci)) > plan.quick_ci;
    }

    __device__ __forceinline__ bool is_new_and_quick(const Pixel &pixel) const
    {
        return fabsf(top(pixel.orbit.ci)) > plan.quick_new_ci;
    }

    __device__ __forceinline__ uint32_t place_in_tile(const Pixel &pixel) const
    {
        return pixel.row * slice.tile.width + pixel.column;
    }

    __device__ __forceinline__ mr_sample &sample_of(const Pixel &pixel) const
    {
        return slice.field[(slice.tile.y + pixel.row) * slice.pitch + slice.tile.x + pixel.column];
    }

    const mr_slice &slice;
    const Plan &plan;
    Queue waiting{0};
    Queue failed{1};
    uint32_t head_start = ~0U; /* `earliest_end` when it was last read, or 0 if that is too early */
    uint32_t pooled_window = 0; /* 0 until the queues are pooled */
};

static __device__ __forceinline__ void tuned(const mr_slice &slice, const Plan &plan)
{
    if (threadIdx.x == 0) {
        patches_taken = pending_lanes = 0;
        earliest_end = ~0U;
    }
    __syncthreads();
    Stages(slice, plan).run();
    __syncthreads();
    /* The next slice will take as long as if every block had as much to do as the busiest. */
    if (threadIdx.x == 0 && pending_lanes > 0) {
        atomicMax(slice.pending, pending_lanes * gridDim.x);
    }
}

/* There are no launch bounds. With them nvcc 13.0 orders the updates so that fewer operands come
 * from the reuse cache, or adds moves, and a close view takes a tenth longer. */
extern "C" __global__ void mr_mandelbrot_tuned(const mr_slice slice, const Plan plan)
{
    tuned(in_set<false>(slice), plan);
}

extern "C" __global__ void mr_julia_tuned(const mr_slice slice, const Plan plan)
{
    tuned(in_set<true>(slice), plan);
}

static uint32_t attribute(cudaDeviceAttr which)
{
    int card = 0;
    int value = 0;
    cudaGetDevice(&card);
    cudaDeviceGetAttribute(&value, which, card);
    return value;
}

static void enqueue(const void *argument, void *stream)
{
    const mr_slice &slice = *static_cast<const mr_slice *>(argument);
    const mr_julia julia = slice.plane.julia;
    const auto kernel = julia.is_set ? mr_julia_tuned : mr_mandelbrot_tuned;
    const uint32_t blocks = attribute(cudaDevAttrMultiProcessorCount);

    /* A block stays until the launch ends, so it leaves half of its SM's threads to other streams.
     * Its warps are a multiple of an SM's four schedulers, and their queues must fit. */
    cudaFuncAttributes needs = {};
    cudaFuncGetAttributes(&needs, kernel);
    const uint32_t threads = MR_MIN(attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 2,
                                    static_cast<uint32_t>(needs.maxThreadsPerBlock));
    const uint32_t warp_bytes = 2 * sizeof(Slots);
    const uint32_t free_bytes =
        attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - needs.sharedSizeBytes;
    const uint32_t warps = min(threads / 32, free_bytes / warp_bytes) & ~3U;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, warps * warp_bytes);

    /* is_small needs a large bailout and a small c. quick_update needs |ci| > 2^-800, and 0x1p-99F
     * is `top` of twice that. */
    const bool allows_quick =
        slice.plane.bailout >= least_quick_bailout && hypot(julia.re, julia.im) <= 2;
    const float quick_ci = allows_quick ? 0x1p-99F : INFINITY;
    const Plan plan = {Patches(slice, blocks), min(opening_updates, slice.last), quick_ci,
                       slice.first == 0 ? quick_ci : INFINITY};
    kernel<<<blocks, 32 * warps, warps * warp_bytes, static_cast<cudaStream_t>(stream)>>>(slice,
                                                                                          plan);
}

MR_DEFINE_TWO_SETS(tuned, enqueue);
