/* The replay queue holds pixels that escaped somewhere in a block of untested updates. They repeat
 * that block with tests, a few vectors at once, to find their exact counts. */
#ifndef MR_KERNELS_MANDELBROT_CPU_REPLAY_H
#define MR_KERNELS_MANDELBROT_CPU_REPLAY_H

#include "kernels/device/simd.h"
#include "kernels/mandelbrot/cpu/task_pixels.h"

#define MR_REPLAY_VECTORS 4
#define MR_REPLAY_LANES (MR_REPLAY_VECTORS * MR_LANES)
/* Room for an incomplete group, and for the six vectors of pixels that may be added at once. */
#define MR_REPLAY_SLOTS (MR_REPLAY_LANES + 6 * MR_LANES)

struct mr_replay {
    _Alignas(64) double cr[MR_REPLAY_SLOTS];
    double ci[MR_REPLAY_SLOTS], x[MR_REPLAY_SLOTS], y[MR_REPLAY_SLOTS];
    uint32_t n[MR_REPLAY_SLOTS];
    struct mr_pixel_index place[MR_REPLAY_SLOTS];
    size_t count;
};

/* mr_update, on vectors. */
MR_INLINE void mr_vector_update(mr_vector *x, mr_vector *y, mr_vector cr, mr_vector ci)
{
    mr_vector t = mr_vector_fma(-*y, *y, cr);
    *y = mr_vector_fma(*x + *x, *y, ci);
    *x = mr_vector_fma(*x, *x, t);
}

MR_INLINE void mr_replay_add(struct mr_replay *replay, struct mr_orbit orbit,
                             struct mr_pixel_index place)
{
    size_t slot = replay->count++;
    replay->cr[slot] = orbit.cr;
    replay->ci[slot] = orbit.ci;
    replay->x[slot] = orbit.x;
    replay->y[slot] = orbit.y;
    replay->n[slot] = orbit.n;
    replay->place[slot] = place;
}

MR_INLINE struct mr_orbit mr_replay_orbit(const struct mr_replay *replay, size_t slot)
{
    return (struct mr_orbit){replay->cr[slot], replay->ci[slot], replay->x[slot], replay->y[slot],
                             replay->n[slot]};
}

/* Replays the group at `start`. The loop ends because each of its pixels escapes within a block. */
MR_INLINE void mr_replay_group(const struct mr_replay *replay, size_t start,
                               const struct mr_slice *slice)
{
    mr_vector x[MR_REPLAY_VECTORS];
    mr_vector y[MR_REPLAY_VECTORS];
    mr_vector magnitude[MR_REPLAY_VECTORS] = {0}; /* stops changing once it is past the bailout */
    mr_mask steps[MR_REPLAY_VECTORS] = {0};
    for (size_t v = 0; v < MR_REPLAY_VECTORS; v++) {
        x[v] = ((const mr_vector *)(replay->x + start))[v];
        y[v] = ((const mr_vector *)(replay->y + start))[v];
    }
    for (mr_mask any = ~(mr_mask){0}; mr_mask_bits(any);) {
        any = (mr_mask){0};
#pragma GCC unroll 4
        for (size_t v = 0; v < MR_REPLAY_VECTORS; v++) {
            mr_mask bounded = magnitude[v] <= slice->bailout_squared;
            mr_vector_update(&x[v], &y[v], ((const mr_vector *)(replay->cr + start))[v],
                             ((const mr_vector *)(replay->ci + start))[v]);
            magnitude[v] =
                mr_vector_select(bounded, mr_vector_fma(x[v], x[v], y[v] * y[v]), magnitude[v]);
            steps[v] -= bounded;
            any |= bounded;
        }
    }
    for (size_t i = 0; i < MR_REPLAY_LANES; i++) {
        slice->field[replay->place[start + i].in_field] =
            (struct mr_sample){replay->n[start + i] + (uint32_t)steps[i / MR_LANES][i % MR_LANES],
                               (float)magnitude[i / MR_LANES][i % MR_LANES]};
    }
}

/* Replays and stores every full group of pixels, and with `all` the remaining pixels too. */
static inline void mr_replay_drain(struct mr_replay *replay, struct mr_task_pixels *share, bool all)
{
    const struct mr_slice *slice = share->slice;
    bool one_by_one =
        slice->bailout_squared < (double)MR_SMOOTH_MAGNITUDE; /* smoothing then needs z */
    while (!one_by_one && replay->count >= MR_REPLAY_LANES) {
        size_t start = (replay->count / MR_REPLAY_LANES - 1) * MR_REPLAY_LANES;
        mr_replay_group(replay, start, slice);
        size_t end = replay->count;
        replay->count = start;
        for (size_t slot = start + MR_REPLAY_LANES; slot < end; slot++) {
            mr_replay_add(replay, mr_replay_orbit(replay, slot), replay->place[slot]);
        }
    }
    while ((one_by_one || all) && replay->count > 0) {
        size_t slot = --replay->count;
        struct mr_orbit orbit = mr_replay_orbit(replay, slot);
        enum mr_result result = mr_finish(&orbit, slice->last, slice->bailout_squared);
        mr_task_pixels_store(share, replay->place[slot], &orbit, result);
    }
}

#endif
