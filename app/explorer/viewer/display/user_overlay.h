/* Marks the pixels in which the user's loop does different work. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_USER_OVERLAY_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_USER_OVERLAY_H

#include "app/explorer/viewer/state/state.h"
#include "render/gl/picture_texture.h"

/* Starts zeroed. */
struct mr_user_overlay {
    struct mr_picture_texture texture;
    uint64_t scene_id; /* that the texture is of */
};

bool mr_user_overlay_draw(struct mr_user_overlay *overlay, const struct mr_picture_painter *painter,
                          const struct mr_state *state, struct mr_error *error);

#endif
