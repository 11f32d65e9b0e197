/* Turns SDL's mouse, key, drop and window events into changes of the state. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_INPUT_INPUT_H
#define MR_APP_EXPLORER_VIEWER_INPUT_INPUT_H

#include <SDL_events.h>

#include "app/explorer/viewer/state/state.h"
#include "render/picture/draw_list.h"

struct mr_input {
    double scale_x, scale_y; /* drawable pixels to a unit of the pointer's position */
    double x, y;             /* the pointer, in drawable pixels */
    bool dragging, boxing;   /* the left button is down, to pan or to draw a box */
    bool marking;            /* or to move c on the inset's map */
    bool opened_julia;       /* the click before opened a Julia set */
    bool zooming, shifted;
    double press_x, press_y; /* where the left button went down */
    bool has_panned;         /* since that press */
    bool clicks_picture;     /* that press was on the picture, and the pointer has stayed near */
    bool clicked_picture;    /* the press before was such a click, so this may be a double click */
    struct mr_draw_target pointed; /* the panel's target that is under the pointer */
    bool clicking;                 /* the left button went down on `pointed`, with no drag since */
    SDL_KeyboardEvent key;         /* the last to be pressed */
    bool key_acted;
    bool awaits_text; /* `key` has done nothing yet */
};

/* True if the window should be drawn again. */
bool mr_input_handle(struct mr_input *input, struct mr_state *state, const SDL_Event *event);

#endif
