/* The colourings that Backspace restores, and the colouring to apply when a flight lands. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_COLOUR_TRAIL_H
#define MR_APP_EXPLORER_VIEWER_STATE_COLOUR_TRAIL_H

#include "app/explorer/viewer/state/camera.h"
#include "render/colour/palette.h"

struct mr_left_colouring {
    struct mr_palette palette;
    bool is_held;
    size_t history_depth; /* the camera's history depth when it had this colouring */
};

/* Kept by places/arrival.c. Zeroed, it is empty. */
struct mr_colour_trail {
    struct mr_left_colouring left[MR_HISTORY_LENGTH]; /* the newest is last */
    size_t count;
    bool awaits_landing;
    struct mr_palette landing;
};

#endif
