/*
 * The box that Shift+drag draws, which is the state's `zoom_box`. Its width and height may be
 * negative: it runs from where the drag began to the pointer, in drawable pixels. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_INPUT_ZOOM_BOX_H
#define MR_APP_EXPLORER_VIEWER_INPUT_ZOOM_BOX_H

#include "app/explorer/viewer/state/state.h"

/* Zooms until the box just fits in the window. */
void mr_zoom_box_enter(struct mr_state *state);

/* Draws nothing while the box has no size. `scale` is in pixels to a point. */
void mr_zoom_box_draw(struct mr_draw_list *list, struct mr_box box, double scale);

#endif
