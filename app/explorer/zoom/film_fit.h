/*
 * The palette's fit along a film. It is measured at keys, half a doubling apart, and follows a
 * spline between them. So it moves smoothly, and depends on no frame that was rendered before.
 */
#ifndef MR_APP_EXPLORER_ZOOM_FILM_FIT_H
#define MR_APP_EXPLORER_ZOOM_FILM_FIT_H

#include "app/explorer/zoom/film.h"

struct mr_film_fit {
    const struct mr_film *film;
    /* Of the view at so much of the way. */
    bool (*measure)(void *context, double share, struct mr_fit *fit, struct mr_error *error);
    void *context;

    struct mr_fit_key {
        uint32_t number;
        struct mr_fit fit;
    } recent[3]; /* zeroed at first */
};

/* No fit, unless the film's palette has one or wants one. One that it has is the last frame's. */
bool mr_film_fit_of_frame(struct mr_film_fit *film_fit, uint32_t frame, struct mr_fit *fit,
                          struct mr_error *error);

#endif
