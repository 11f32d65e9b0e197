/*
 * Marks on the picture the pixels in which two kernels differ: the two of the unfair benchmark (key
 * U), or the user's loop and rolled. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_MASK_OVERLAY_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_MASK_OVERLAY_H

#include "app/explorer/viewer/state/state.h"
#include "render/gl/picture_texture.h"

/* Zeroed, it is ready. */
struct mr_mask_overlay {
    struct mr_picture_texture pair, user;
    uint64_t user_scene_id; /* the scene that `user` was made for */
};

void mr_mask_overlay_destroy(struct mr_mask_overlay *overlay);

bool mr_mask_overlay_draw(struct mr_mask_overlay *overlay, const struct mr_picture_painter *painter,
                          const struct mr_state *state, struct mr_error *error);

#endif
