/* Draws the picture and the panels, into the window or a screenshot. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_SCREEN_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_SCREEN_H

#include "app/explorer/viewer/display/back_end.h"
#include "app/explorer/viewer/display/mask_overlay.h"
#include "app/explorer/viewer/save/screenshot.h"
#include "app/explorer/viewer/window/window.h"
#include "render/gl/overlay.h"

/* The three pointers are borrowed. It is safe to destroy a zeroed struct. */
struct mr_screen {
    const struct mr_window *window;
    const struct mr_back_end *back_end;
    struct mr_state *state;
    struct mr_overlay overlay;
    struct mr_mask_overlay masks;
    struct mr_draw_list list;
    struct mr_screenshot screenshot;
};

bool mr_screen_init(struct mr_screen *screen, const struct mr_window *window,
                    const struct mr_back_end *back_end, struct mr_state *state,
                    struct mr_error *error);
void mr_screen_destroy(struct mr_screen *screen);

/* Draws, and swaps buffers. `finished_ms` is when drawing ended, before any wait for vsync. */
bool mr_screen_present(struct mr_screen *screen, double *finished_ms, struct mr_error *error);

/*
 * Reports a screenshot or location that has been saved, and begins the next that is wanted. With
 * `all`, waits until none is left. Returns true if there is a new notice.
 */
bool mr_screen_save_screenshots(struct mr_screen *screen, bool all);

#endif
