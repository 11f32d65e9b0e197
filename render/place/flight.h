/*
 * The path between any two views, however far apart or deep: it zooms out until both are in sight,
 * pans, and zooms in. It is van Wijk and Nuij's path, on which the picture seems to move evenly.
 */
#ifndef MR_RENDER_PLACE_FLIGHT_H
#define MR_RENDER_PLACE_FLIGHT_H

#include "render/place/view.h"

/*
 * Borrows both views. A "position" is about the number of zoom doublings from the path's widest
 * view: negative while zooming out, positive while zooming in. A flight need not pass through 0.
 */
struct mr_flight {
    const struct mr_view *start, *target;
    double first, last; /* the positions of `start` and `target` */
    double re, im;      /* the direction of travel */
};

struct mr_flight mr_flight_between(const struct mr_view *start, const struct mr_view *target);

/* The position at `share` of the way, from 0 to 1. */
double mr_flight_position(const struct mr_flight *flight, double share);

/*
 * The same for a shortened flight, which skips the middle of a long zoom and slows down near the
 * widest view. Its length is its duration, where one doubling at full pace takes 1.
 */
double mr_flight_short_position(const struct mr_flight *flight, double share);
double mr_flight_short_length(const struct mr_flight *flight);

/* The start or the target, whichever is in sight at `position`. Draw with its reference orbit. */
const struct mr_view *mr_flight_anchor(const struct mr_flight *flight, double position);

/* The view at `position`, with the anchor's limit, bailout and mirror. Initialize `view` first. */
void mr_flight_view(const struct mr_flight *flight, double position, struct mr_view *view);

/* Maps a share of the time to a share of the way. The pace rises during the first `ramp` of the
 * time, which is at most 0.5, and falls during the last. */
double mr_flight_ease(double share, double ramp);

#endif
