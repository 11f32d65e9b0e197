/* A zoom film's settings. It owns nothing that it points to, and any thread may read it. */
#ifndef MR_APP_EXPLORER_ZOOM_FILM_H
#define MR_APP_EXPLORER_ZOOM_FILM_H

#include "kernels/mandelbrot/variants.h"
#include "render/colour/palette.h"
#include "render/place/dive.h"
#include "render/place/flight.h"

/* Their numbers have six digits. */
#define MR_MAX_FRAMES 999999U

struct mr_film {
    const struct mr_view *start, *target;
    bool starts_at_home;
    bool auto_limit;                /* the program chooses the limit, */
    uint32_t least_limit;           /* but none below what an end has of its own */
    const struct mr_flight *flight; /* between the two; NULL if the film is a dive */
    struct mr_size size;
    uint32_t frames, samples; /* the frames that move, */
    uint32_t eased_frames;    /* of which so many gather pace, and as many lose it */
    uint32_t held_frames;     /* follow them, and repeat the last */
    double fps;
    const struct mr_variant *variant; /* NULL is auto */
    const struct mr_palette *palette;
};

/* The length of the way. */
double mr_film_doublings(const struct mr_film *film);

/* How much of the way a frame has come, from 0 to 1. Frames are numbered from 1. */
double mr_film_share(const struct mr_film *film, uint32_t frame);

/* The end whose reference orbit serves the view at that share. */
const struct mr_view *mr_film_anchor(const struct mr_film *film, double share);

/* The last is the target. `view` has been initialized. */
void mr_film_view_at(const struct mr_film *film, double share, struct mr_view *view);

static inline void mr_film_view(const struct mr_film *film, uint32_t frame, struct mr_view *view)
{
    mr_film_view_at(film, mr_film_share(film, frame), view);
}

#endif
