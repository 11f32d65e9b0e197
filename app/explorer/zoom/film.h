/* A zoom film's settings. It owns nothing that it points to, and any thread may read it. */
#ifndef MR_APP_EXPLORER_ZOOM_FILM_H
#define MR_APP_EXPLORER_ZOOM_FILM_H

#include "kernels/mandelbrot/variants.h"
#include "render/colour/palette.h"
#include "render/place/dive.h"
#include "render/place/flight.h"

/* Frames' file names have six digits. */
#define MR_MAX_FRAMES 999999U

#define MR_USUAL_FILM_SIZE ((struct mr_size){1920, 1080})

struct mr_film {
    const struct mr_view *start, *target;
    bool starts_at_home;
    bool auto_limit;                /* the program chooses the iteration limit */
    uint32_t least_limit;           /* the automatic limit is no lower than this */
    const struct mr_flight *flight; /* from start to target; NULL if the film is a dive */
    struct mr_size size;
    uint32_t samples;
    uint32_t frames;       /* not counting the held frames */
    uint32_t eased_frames; /* how many speed up at the start, and slow down at the end */
    uint32_t held_frames;  /* copies of the last frame, which follow the moving ones */
    double fps;
    const struct mr_variant *variant; /* NULL is auto */
    const struct mr_palette *palette;
};

/* What the user has asked for. Zeroed, it is the usual pace. */
struct mr_film_pace {
    double seconds, fps, hold_seconds;
    bool eases;
};

/* Sets the rate and the numbers of frames of a film whose path is set. */
bool mr_film_set_pace(struct mr_film *film, struct mr_film_pace pace, struct mr_error *error);

/*
 * Gives the first view the target's limit, bailout and mirroring, so that colours stay put and the
 * picture never flips.
 */
void mr_film_match_start(struct mr_view *start, const struct mr_view *target);

/* The length of the film's path, in doublings of the zoom. */
double mr_film_doublings(const struct mr_film *film);

/* How far along the path a frame is, from 0 to 1. Frames are numbered from 1. */
double mr_film_share(const struct mr_film *film, uint32_t frame);

/* The start or the target, whichever has the reference orbit for the view at that share. */
const struct mr_view *mr_film_anchor(const struct mr_film *film, double share);

/* The view at a share of the path, where 1 gives the target. `view` must be initialized. */
void mr_film_view_at(const struct mr_film *film, double share, struct mr_view *view);

static inline void mr_film_view(const struct mr_film *film, uint32_t frame, struct mr_view *view)
{
    mr_film_view_at(film, mr_film_share(film, frame), view);
}

#endif
