/*
 * The dial is the panel on the key R, which charts speed against the unroll factor. This holds its
 * curves for one scene, complete or partly measured. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_DIAL_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_DIAL_STATE_H

#include "app/measure/unroll_curves.h"

struct mr_dial_state {
    uint64_t scene_id; /* 0 for none */
    struct mr_unroll_curves curves;
    bool is_done;
    double progress, elapsed_ms;
    struct mr_error failure; /* may be empty */
};

#endif
