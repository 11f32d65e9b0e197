/* How the window's palette is fitted, and what a location does to it. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_COLOUR_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_COLOUR_STATE_H

#include "render/place/location.h"

/* Start it zeroed. */
struct mr_colour_state {
    bool is_held;         /* the user has stopped the fitting, so no place or move resumes it */
    struct mr_fit wanted; /* for the newest picture in which anything escaped */
    double stepped_ms, due_ms; /* when the fit last moved towards `wanted`, and will reach it */
    bool is_easing;
    bool awaits_landing; /* the camera is on its way to a place whose colouring is `landing` */
    struct mr_palette landing;
};

/*
 * Takes the location's palette with its fit, if it has both. Otherwise takes any colours that it
 * has, and resumes fitting if it has a view, unless `is_held`.
 */
void mr_colour_state_arrive(struct mr_colour_state *colours, struct mr_palette *palette,
                            const struct mr_location *location);

/* Sets the fit to ease towards. `fit` may be unset. */
void mr_colour_state_want(struct mr_colour_state *colours, const struct mr_fit *fit, double now_ms);

/* Moves the palette's fit a step towards the wanted fit, unless the palette is frozen. */
void mr_colour_state_ease(struct mr_colour_state *colours, struct mr_palette *palette,
                          double now_ms);

#endif
