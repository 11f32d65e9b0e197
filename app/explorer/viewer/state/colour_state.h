/* How the window's palette is fitted, and what a location does to it. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_COLOUR_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_COLOUR_STATE_H

#include "render/place/location.h"

/* Zeroed, it has seen no picture. */
struct mr_colour_state {
    bool is_held;         /* the user has stopped the fitting, so no place or move resumes it */
    struct mr_fit wanted; /* for the newest picture in which anything escaped */
    double stepped_ms, due_ms; /* when the palette last moved towards that, and will be there */
    bool is_easing;
};

/* Takes the location's whole colouring if it has one; or else any colours, and resumes fitting. */
void mr_colour_state_arrive(struct mr_colour_state *colours, struct mr_palette *palette,
                            const struct mr_location *location);

/* `fit` may be no fit. */
void mr_colour_state_want(struct mr_colour_state *colours, const struct mr_fit *fit, double now_ms);

/* Moves the palette's fit towards the wanted one, if it refits. */
void mr_colour_state_ease(struct mr_colour_state *colours, struct mr_palette *palette,
                          double now_ms);

#endif
