/* The pixels that a warp of `tuned` has begun and not finished, packed together in shared memory.
 */
#ifndef MR_KERNELS_MANDELBROT_CUDA_PIXEL_QUEUE_CUH
#define MR_KERNELS_MANDELBROT_CUDA_PIXEL_QUEUE_CUH

#include "kernels/mandelbrot/common/step.h"

/* The whole warp must call the functions that combine its lanes. */
constexpr uint32_t whole_warp = ~0U;

static __device__ __forceinline__ uint32_t own_lane()
{
    return threadIdx.x % 32;
}

static __device__ __forceinline__ uint32_t from_first_lane(uint32_t value)
{
    return __shfl_sync(whole_warp, value, 0);
}

static __device__ __forceinline__ uint32_t count_lanes(bool condition)
{
    return __popc(__ballot_sync(whole_warp, condition));
}

static __device__ __forceinline__ uint32_t warp_sum(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(whole_warp, value);
#else
    for (int distance = 1; distance < 32; distance *= 2) {
        value += __shfl_xor_sync(whole_warp, value, distance);
    }
    return value;
#endif
}

static __device__ __forceinline__ uint32_t warp_min(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(whole_warp, value);
#else
    for (int distance = 1; distance < 32; distance *= 2) {
        value = min(value, __shfl_xor_sync(whole_warp, value, distance));
    }
    return value;
#endif
}

/* A warp works on a "batch" of two pixels for each lane. A queue has room for a new batch on top of
 * an incomplete one. */
constexpr uint32_t batch = 64;
constexpr uint32_t queue_slots = 2 * batch;

struct Pixel {
    uint32_t column, row; /* from the tile's corner */
    mr_orbit orbit;
};

/* A pixel before its first update. */
static __device__ __forceinline__ Pixel pixel_at(uint32_t column, uint32_t row,
                                                 const mr_slice &slice)
{
    return {column, row, mr_orbit_start(&slice.plane, slice.tile.x + column, slice.tile.y + row)};
}

/* There is no c here, since it follows from the place. */
struct Slots {
    double x[queue_slots], y[queue_slots];
    uint32_t n[queue_slots];
    uint32_t place[queue_slots]; /* the row in the upper 16 bits, and the column in the lower */
};

/* Each warp has two queues. The first queues of all the warps come first. */
extern __shared__ Slots slots_of_warp[];

/* Pixels join and leave at the top. Each lane has a copy of this object, with the same values. */
class Queue
{
  public:
    explicit __device__ __forceinline__ Queue(uint32_t which)
        : warp(from_first_lane(threadIdx.x / 32)),
          slots(slots_of_warp[which * (blockDim.x / 32) + warp])
    {
    }

    __device__ __forceinline__ Pixel read(uint32_t slot, const mr_slice &slice) const
    {
        Pixel pixel = pixel_at(slots.place[slot] & 0xFFFF, slots.place[slot] >> 16, slice);
        pixel.orbit.x = slots.x[slot];
        pixel.orbit.y = slots.y[slot];
        pixel.orbit.n = slots.n[slot];
        return pixel;
    }

    /* For the whole warp. Removes up to `most` pixels, and returns this lane's first slot among
     * them. A removed pixel stays in its slot until a push reaches it. */
    __device__ __forceinline__ uint32_t pop(uint32_t most)
    {
        __syncwarp();
        count -= min(count, most);
        return count + own_lane();
    }

    /* For the whole warp. Adds the pixel of each lane that `has_one`, leaving no gaps. */
    __device__ __forceinline__ void push(const Pixel &pixel, bool has_one)
    {
        __syncwarp();
        uint32_t lanes = __ballot_sync(whole_warp, has_one);
        if (has_one) {
            uint32_t slot = count + __popc(lanes & ((1U << own_lane()) - 1));
            slots.x[slot] = pixel.orbit.x;
            slots.y[slot] = pixel.orbit.y;
            slots.n[slot] = pixel.orbit.n;
            slots.place[slot] = pixel.row << 16 | pixel.column;
        }
        count += __popc(lanes);
    }

    /*
     * For the whole block, on each warp's first queue. Moves the pixels to the lowest warps: 32 to
     * each if they fit, which keeps most warps at work, or else 64 or 128. Returns false if there
     * are no pixels.
     */
    __device__ __forceinline__ bool pool()
    {
        __shared__ uint32_t count_of_warp[32];
        const uint32_t lane = own_lane();
        const uint32_t warps = blockDim.x / 32;
        struct {
            double x, y;
            uint32_t n, place;
        } held[queue_slots / 32] = {};
        __syncwarp();
#pragma unroll
        for (uint32_t k = 0, slot = lane; k < queue_slots / 32; k++, slot += 32) {
            if (slot < count) {
                held[k] = {slots.x[slot], slots.y[slot], slots.n[slot], slots.place[slot]};
            }
        }
        if (lane == 0) {
            count_of_warp[warp] = count;
        }
        __syncthreads();
        const uint32_t others = lane < warps ? count_of_warp[lane] : 0;
        const uint32_t before = warp_sum(lane < warp ? others : 0);
        const uint32_t total = warp_sum(others);
        const uint32_t each = total <= warps * 32      ? 32
                              : total <= warps * batch ? batch
                                                       : queue_slots;
        const uint32_t shift = __ffs(each) - 1;
#pragma unroll
        for (uint32_t k = 0, slot = lane; k < queue_slots / 32; k++, slot += 32) {
            if (slot < count) {
                Slots &to = slots_of_warp[(before + slot) >> shift];
                uint32_t i = (before + slot) & (each - 1);
                to.x[i] = held[k].x;
                to.y[i] = held[k].y;
                to.n[i] = held[k].n;
                to.place[i] = held[k].place;
            }
        }
        __syncthreads();
        count = min(total - min(total, warp * each), each);
        return total > 0;
    }

    const uint32_t warp;
    Slots &slots;
    uint32_t count = 0;
};

#endif
