/* The SDL window and its GL context. Main thread only, except mr_window_wake. */
#ifndef MR_APP_EXPLORER_VIEWER_WINDOW_WINDOW_H
#define MR_APP_EXPLORER_VIEWER_WINDOW_WINDOW_H

#include <SDL.h>

#include "render/place/view.h"

#define MR_MAX_WINDOW_SIDE 16384U

struct mr_window {
    SDL_Window *sdl;
    SDL_GLContext context;
    bool vsync, fullscreen;
    struct mr_size size;     /* in drawable pixels, and no larger than GL can draw */
    struct mr_size drawable; /* the true size, which may be larger */
    uint32_t most_side;
    double text_scale;       /* what an X11 desktop asks for; otherwise 1 */
    double scale_x, scale_y; /* drawable pixels to one of the window system's units */
    double refresh_hz;
};

/* The name of the window system that a window would open on; or NULL, with the reason. */
const char *mr_window_probe(struct mr_error *error);

/* A size of 0 means the default, which is larger on a dense screen. */
bool mr_window_open(struct mr_window *window, struct mr_size size, bool vsync,
                    struct mr_error *error);
void mr_window_close(struct mr_window *window);

/* Enters or leaves full screen if need be, and reads the size and refresh rate again. */
void mr_window_refresh(struct mr_window *window, bool fullscreen);

/* The size in pixels of the screen that the window is on. */
struct mr_size mr_window_screen_size(const struct mr_window *window);

/* Ends the main thread's wait for events. Any thread may call it. */
void mr_window_wake(void);

#endif
