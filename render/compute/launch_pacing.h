/*
 * How much work fits in one launch. Plans assume the worst, that every pixel runs the slowest
 * loop to the end, so that no view can freeze the desktop or delay an answer to input.
 */
#ifndef MR_RENDER_COMPUTE_LAUNCH_PACING_H
#define MR_RENDER_COMPUTE_LAUNCH_PACING_H

#include "kernels/device/device.h"

/* What a launch is planned to take at worst, and when one that watches the clock stops. */
#define MR_SLICE_MS 12.0

/* A picture that has just been seen to take no longer than this is one launch the next time. Every
 * slice ends with a few slow pixels on an idle device, so the one launch is quicker than their sum.
 */
#define MR_WHOLE_MS 25.0

struct mr_launch_pacing {
    double iteration_ms; /* one iteration of one lane, with all lanes busy */
    bool is_current;
};

/* Measures the device if that is due, starting from launches that are tiny on any device. */
bool mr_launch_pacing_refresh(struct mr_launch_pacing *pacing, struct mr_device *device,
                              struct mr_error *error);

/* The pixels of a tile, for a picture with this limit. */
size_t mr_launch_pacing_tile_pixels(const struct mr_launch_pacing *pacing,
                                    const struct mr_device *device, uint32_t limit);

/* The iterations of a slice that keeps this many lanes busy. */
uint32_t mr_launch_pacing_iterations(const struct mr_launch_pacing *pacing,
                                     const struct mr_device *device, size_t lanes);

/*
 * A launch that ran over its plan makes a new measurement due, since the device may have slowed.
 */
void mr_launch_pacing_observe(struct mr_launch_pacing *pacing, double elapsed_ms);

#endif
