/*
 * The unfair benchmark (key U): two kernels that a forum thread timed against each other, though
 * they did unequal work. It borrows the camera to show that thread's view. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_PAIR_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_PAIR_STATE_H

#include "app/explorer/viewer/state/camera.h"
#include "app/tools/lab/unequal_pair.h"

struct mr_pair_state {
    struct mr_unequal_pair result; /* it has no mask until it has been run */
    struct mr_view view;           /* the view that the result's mask covers */
    struct mr_view user_view;      /* these two restore the camera when the panel closes */
    bool user_auto_limit, is_open;
};

void mr_pair_state_init(struct mr_pair_state *pair);
void mr_pair_state_destroy(struct mr_pair_state *pair);

/* Forgets the result. */
void mr_pair_state_clear(struct mr_pair_state *pair);

/* Another bailout than the pair's means that the user has opened another place meanwhile. */
static inline bool mr_pair_state_has_camera(const struct mr_pair_state *pair,
                                            const struct mr_camera *camera)
{
    return pair->is_open && camera->view.bailout == pair->view.bailout;
}

/* Moves the camera to the pair's view, and back to where the user had it. */
void mr_pair_state_open(struct mr_pair_state *pair, struct mr_camera *camera);
void mr_pair_state_close(struct mr_pair_state *pair, struct mr_camera *camera);

#endif
