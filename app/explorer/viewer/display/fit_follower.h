/* Measures each new picture, and eases the palette's fit towards it. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_FIT_FOLLOWER_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_FIT_FOLLOWER_H

#include "app/explorer/viewer/display/layers.h"
#include "app/explorer/viewer/state/state.h"

/* Zeroed, it is ready. */
struct mr_fit_follower {
    struct mr_buffer scratch;
    uint64_t scene_id; /* of the field that was measured last */
    size_t pixels;     /* in that field */
    double fresh_ms;   /* when there last was a new field to colour */
    double colour_ms;  /* the latest colouring's duration, which the caller sets */
};

void mr_fit_follower_destroy(struct mr_fit_follower *follower, struct mr_device *device);

/* Call this before the layers are coloured. Adds its own duration to `colour_ms`. */
bool mr_fit_follower_update(struct mr_fit_follower *follower, struct mr_device *device,
                            const struct mr_layers *layers, struct mr_state *state,
                            double *colour_ms, struct mr_error *error);

#endif
