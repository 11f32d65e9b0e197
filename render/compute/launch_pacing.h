/*
 * How much work fits in one launch. Plans assume the worst, that every pixel runs the slowest
 * loop to the end, so that no view can freeze the desktop or delay an answer to input.
 */
#ifndef MR_RENDER_COMPUTE_LAUNCH_PACING_H
#define MR_RENDER_COMPUTE_LAUNCH_PACING_H

#include "kernels/device/device.h"

/* The planned worst time of a launch. The deep kernels watch the clock, and stop after this. */
#define MR_SLICE_MS 12.0

/* A picture that has just taken no longer than this is computed in one launch the next time. That
 * is quicker, since every launch ends with a few slow pixels on an otherwise idle device. */
#define MR_WHOLE_MS 25.0

struct mr_launch_pacing {
    double iteration_ms; /* one iteration of one lane, with all lanes busy */
    bool is_current;
};

/* Times the device, unless `is_current`. It begins with launches that are short on any device. */
bool mr_launch_pacing_refresh(struct mr_launch_pacing *pacing, struct mr_device *device,
                              struct mr_error *error);

/* Enough pixels that the wait for the slowest of them is a small part of their time. On the largest
 * cards that is a 4K picture. */
static inline size_t mr_launch_pacing_ample_pixels(const struct mr_device *device)
{
    return (size_t)40 * device->info.lanes;
}

/* How many pixels a tile should have, in a picture with this iteration limit. `small` tiles take
 * longer in all, but the first of them are finished sooner. */
size_t mr_launch_pacing_tile_pixels(const struct mr_launch_pacing *pacing,
                                    const struct mr_device *device, uint32_t limit, bool small);

/* How many iterations fit in one launch that keeps this many lanes busy. */
uint32_t mr_launch_pacing_iterations(const struct mr_launch_pacing *pacing,
                                     const struct mr_device *device, size_t lanes);

/* Clears `is_current` if a launch took far longer than planned: the device may have slowed. */
void mr_launch_pacing_observe(struct mr_launch_pacing *pacing, double elapsed_ms);

#endif
