/*
 * The device that computes the pictures, with its worker and its path to the screen. After a
 * failure it falls back: from interop to copying, and from CUDA to the CPU. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_BACK_END_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_BACK_END_H

#include "app/explorer/viewer/display/fit_follower.h"
#include "app/explorer/viewer/display/layers.h"
#include "app/explorer/viewer/state/state.h"
#include "app/explorer/viewer/state/viewer_params.h"
#include "app/explorer/viewer/worker/worker.h"

struct mr_back_end {
    const struct mr_viewer_params *params;
    struct mr_device *device; /* the main thread's handle; NULL while nothing is started */
    struct mr_pixel_buffer pixel_buffer;
    struct mr_worker worker;
    struct mr_layers layers;
    struct mr_palette palette;
    struct mr_fit_follower follower;
    bool restarted; /* on another device, so the worker's job is lost */
};

/* Needs a current GL context. Describes the device and the path in the state. */
bool mr_back_end_init(struct mr_back_end *back_end, const struct mr_viewer_params *params,
                      struct mr_state *state, struct mr_error *error);
void mr_back_end_destroy(struct mr_back_end *back_end);

/* Moves to the CPU after the failure in `error`, unless the user chose the device or the path. */
bool mr_back_end_recover(struct mr_back_end *back_end, struct mr_state *state,
                         struct mr_error *error);

/* Brings the textures up to date with the fields and the state's palette. */
bool mr_back_end_colour(struct mr_back_end *back_end, struct mr_state *state, double *colour_ms,
                        struct mr_error *error);

#endif
