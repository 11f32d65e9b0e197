/*
 * A task's pixels as packed arrays that advance together, for `deferred` and `tuned`. A finished
 * pixel's slot is refilled from the last slot, so the vectors stay full.
 */
#ifndef MR_KERNELS_MANDELBROT_CPU_VECTOR_BATCH_H
#define MR_KERNELS_MANDELBROT_CPU_VECTOR_BATCH_H

#include "kernels/device/simd.h"
#include "kernels/mandelbrot/common/interior.h"
#include "kernels/mandelbrot/cpu/replay.h"

/* Vectors updated together: enough to hide the latency of FMA, and few enough for the registers. */
#define MR_WIDE_GROUP 6
#define MR_NARROW_GROUP 2

#define MR_BATCH_SLOTS (MR_TASK_PIXELS + MR_WIDE_GROUP * MR_LANES)

struct mr_batch {
    _Alignas(64) double cr[MR_BATCH_SLOTS];
    double ci[MR_BATCH_SLOTS], x[MR_BATCH_SLOTS], y[MR_BATCH_SLOTS];
    double mark_x[MR_BATCH_SLOTS], gap[MR_BATCH_SLOTS]; /* for tuned.c, if `searching` */
    struct mr_pixel_index place[MR_BATCH_SLOTS];
    uint32_t live, n;
    bool searching;
    struct mr_task_pixels share;
    struct mr_replay replay;
};

static inline void mr_batch_begin(struct mr_batch *batch, struct mr_task_pixels share)
{
    batch->share = share;
    batch->live = 0;
    batch->n = share.slice->first;
    batch->searching = false;
    batch->replay.count = 0;
}

/* Adds a pixel to the batch, or finishes it with tested steps if its tests cannot be put off. */
MR_INLINE void mr_batch_add(struct mr_batch *batch, struct mr_orbit *orbit,
                            struct mr_pixel_index place)
{
    const struct mr_slice *slice = batch->share.slice;
    if (!mr_escape_is_final(orbit, slice->plane.bailout)) {
        enum mr_result result = mr_finish(orbit, slice->last, slice->bailout_squared);
        mr_task_pixels_store(&batch->share, place, orbit, result);
        return;
    }
    uint32_t slot = batch->live++;
    batch->cr[slot] = orbit->cr;
    batch->ci[slot] = orbit->ci;
    batch->x[slot] = orbit->x;
    batch->y[slot] = orbit->y;
    batch->place[slot] = place;
}

MR_INLINE void mr_batch_fill_set(struct mr_batch *batch, bool is_julia, bool skips_cardioid)
{
    /* In these copies the kind of set is a constant, and no store can change anything else. */
    struct mr_slice slice = *batch->share.slice;
    struct mr_task_pixels share = batch->share;
    slice.plane.julia.is_set = is_julia;
    share.slice = &slice;
    struct mr_orbit orbit;
    struct mr_pixel_index place;
    while (mr_task_pixels_next(&share, &orbit, &place)) {
        if (skips_cardioid && mr_in_cardioid_or_bulb(orbit.cr, orbit.ci)) {
            mr_task_pixels_store(&batch->share, place, &orbit, MR_INSIDE);
        } else {
            mr_batch_add(batch, &orbit, place);
        }
    }
}

/* Adds the task's pixels. Each kind of set has its own copy of the loop, so no pixel has to ask. */
MR_INLINE void mr_batch_fill(struct mr_batch *batch, bool skips_cardioid)
{
    if (batch->share.slice->plane.julia.is_set) {
        mr_batch_fill_set(batch, true, false);
    } else {
        mr_batch_fill_set(batch, false, skips_cardioid);
    }
}

MR_INLINE struct mr_orbit mr_batch_orbit(const struct mr_batch *batch, size_t slot)
{
    return (struct mr_orbit){batch->cr[slot], batch->ci[slot], batch->x[slot], batch->y[slot],
                             batch->n};
}

MR_INLINE void mr_batch_remove(struct mr_batch *batch, size_t slot)
{
    uint32_t last = --batch->live;
    batch->cr[slot] = batch->cr[last];
    batch->ci[slot] = batch->ci[last];
    batch->x[slot] = batch->x[last];
    batch->y[slot] = batch->y[last];
    batch->place[slot] = batch->place[last];
    if (batch->searching) {
        batch->mark_x[slot] = batch->mark_x[last];
        batch->gap[slot] = batch->gap[last];
    }
}

/* Untested updates of the vectors from `start`. Pixels that escape go to the queue of replay.h. */
MR_INLINE void mr_batch_advance_group(struct mr_batch *batch, size_t start, size_t vectors,
                                      uint32_t updates)
{
    const mr_vector *cr = (const mr_vector *)(batch->cr + start);
    const mr_vector *ci = (const mr_vector *)(batch->ci + start);
    mr_vector *saved_x = (mr_vector *)(batch->x + start);
    mr_vector *saved_y = (mr_vector *)(batch->y + start);
    mr_vector x[MR_WIDE_GROUP];
    mr_vector y[MR_WIDE_GROUP];
#pragma GCC unroll 6
    for (size_t v = 0; v < vectors; v++) {
        x[v] = saved_x[v];
        y[v] = saved_y[v];
    }
    for (uint32_t i = 0; i < updates; i++) {
#pragma GCC unroll 6
        for (size_t v = 0; v < vectors; v++) {
            mr_vector_update(&x[v], &y[v], cr[v], ci[v]);
        }
    }
    uint64_t bounded = 0; /* a lane that overflowed to NaN counts as escaped */
#pragma GCC unroll 6
    for (size_t v = 0; v < vectors; v++) {
        mr_vector magnitude = mr_vector_fma(x[v], x[v], y[v] * y[v]);
        bounded |= (uint64_t)mr_mask_bits(magnitude <= batch->share.slice->bailout_squared)
                   << v * MR_LANES;
    }
    uint64_t escaped = ~bounded & ((UINT64_C(1) << vectors * MR_LANES) - 1);
    for (uint64_t left = escaped; left; left &= left - 1) {
        size_t slot = start + (size_t)__builtin_ctzll(left);
        mr_replay_add(&batch->replay, mr_batch_orbit(batch, slot), batch->place[slot]);
    }
#pragma GCC unroll 6
    for (size_t v = 0; v < vectors; v++) {
        saved_x[v] = x[v];
        saved_y[v] = y[v];
    }
    while (escaped) {
        unsigned lane = 63 - (unsigned)__builtin_clzll(escaped);
        mr_batch_remove(batch, start + lane);
        escaped ^= UINT64_C(1) << lane;
    }
    mr_replay_drain(&batch->replay, &batch->share, false);
}

/*
 * Gives every pixel a block of `length` untested updates; false if the slice is over. The groups
 * run last first, so that a pixel which moves down into a free slot has already been updated.
 */
static inline bool mr_batch_advance_by(struct mr_batch *batch, uint32_t length)
{
    uint32_t updates = MR_MIN(length, batch->share.slice->last - batch->n);
    if (batch->live == 0 || updates == 0) {
        return false;
    }
    const size_t wide = MR_WIDE_GROUP * MR_LANES;
    const size_t narrow = MR_NARROW_GROUP * MR_LANES;
    size_t start = batch->live / wide * wide;
    size_t rest = batch->live - start;
    size_t end = start + (rest > narrow ? wide : narrow);
    for (size_t slot = batch->live; slot < end; slot++) { /* idle lanes sit at c = 0 */
        batch->cr[slot] = batch->ci[slot] = batch->x[slot] = batch->y[slot] = 0;
    }
    if (rest > narrow) {
        start += wide;
    } else if (rest > 0) {
        mr_batch_advance_group(batch, start, MR_NARROW_GROUP, updates);
    }
    while (start > 0) {
        start -= wide;
        mr_batch_advance_group(batch, start, MR_WIDE_GROUP, updates);
    }
    batch->n += updates;
    return true;
}

/* Blocks start short, since most pixels of a zoomed-out view escape at once. */
static inline bool mr_batch_advance(struct mr_batch *batch)
{
    return mr_batch_advance_by(batch, batch->n < 24 ? 8 : batch->n < 240 ? 24 : 36);
}

static inline void mr_batch_end(struct mr_batch *batch)
{
    mr_replay_drain(&batch->replay, &batch->share, true);
    for (size_t slot = 0; slot < batch->live; slot++) {
        struct mr_orbit orbit = mr_batch_orbit(batch, slot);
        mr_task_pixels_store(&batch->share, batch->place[slot], &orbit, MR_BOUNDED);
    }
    mr_task_pixels_end(&batch->share);
}

#endif
