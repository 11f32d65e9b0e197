/* The window's icon, which is also the desktop entry's. */
#ifndef MR_APP_EXPLORER_VIEWER_WINDOW_ICON_H
#define MR_APP_EXPLORER_VIEWER_WINDOW_ICON_H

#include <SDL_video.h>

/* If this fails, the window does without. */
void mr_icon_set(SDL_Window *window);

#endif
