/* Marks the pixels in which the U panel's two kernels differ. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_PAIR_OVERLAY_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_PAIR_OVERLAY_H

#include "app/explorer/viewer/state/state.h"
#include "render/gl/picture_texture.h"

/* `pair_overlay` starts zeroed, and keeps the texture from one call to the next. */
bool mr_pair_overlay_draw(struct mr_picture_texture *pair_overlay,
                          const struct mr_picture_painter *painter, const struct mr_state *state,
                          struct mr_error *error);

#endif
