/*
 * The palette's fit along a film. The fit is measured at key views, half a doubling apart, and
 * follows a spline between them. So colours change smoothly, and no frame depends on an earlier
 * one.
 */
#ifndef MR_APP_EXPLORER_ZOOM_FILM_FIT_H
#define MR_APP_EXPLORER_ZOOM_FILM_FIT_H

#include "app/explorer/zoom/film.h"

struct mr_film_fit {
    const struct mr_film *film;
    /* Measures the fit of the view at a share of the film's path. */
    bool (*measure)(void *context, double share, struct mr_fit *fit, struct mr_error *error);
    void *context;

    struct mr_fit_key {
        uint32_t number;
        struct mr_fit fit;
    } recent[3]; /* zeroed at first */
};

/*
 * The result is unset unless the film's palette is fitted. The last frame keeps any fit that the
 * palette already has, unless mr_palette_choose_fit prefers a measured one.
 */
bool mr_film_fit_of_frame(struct mr_film_fit *film_fit, uint32_t frame, struct mr_fit *fit,
                          struct mr_error *error);

/* About how many points are iterated to fit the whole film. */
double mr_film_fit_points(const struct mr_film *film);

#endif
