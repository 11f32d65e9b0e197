/* The orbit of the pixel under the pointer (key W). Main thread only, in short turns. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_ORBIT_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_ORBIT_STATE_H

#include "app/explorer/viewer/state/camera.h"
#include "render/compute/traced_orbit.h"

struct mr_orbit_state {
    bool is_shown;
    bool is_busy; /* it wants another turn */
    struct mr_traced_orbit traced;
    double aimed_ms; /* when the pointer came to this pixel */
    double spent_ms; /* on this pixel */
};

/* Follows the orbit for a few milliseconds, and gives up on it after a second's work in all. */
void mr_orbit_state_follow(struct mr_orbit_state *orbit, const struct mr_camera *camera,
                           struct mr_point pointer);

#endif
