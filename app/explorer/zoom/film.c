#include "app/explorer/zoom/film.h"

#define USUAL_FPS 30.0
#define DOUBLINGS_A_SECOND 2.0
#define LEAST_USUAL_SECONDS 4.0
#define EASE_SECONDS 2.0 /* to speed up at the start, and again to slow down at the end */

bool mr_film_set_pace(struct mr_film *film, struct mr_film_pace pace, struct mr_error *error)
{
    double usual_seconds =
        ceil(mr_film_doublings(film) / DOUBLINGS_A_SECOND) + (pace.eases ? EASE_SECONDS : 0);
    double seconds = pace.seconds > 0 ? pace.seconds : fmax(usual_seconds, LEAST_USUAL_SECONDS);
    film->fps = pace.fps > 0 ? pace.fps : USUAL_FPS;
    double frames = round(seconds * film->fps);
    if (frames < 1 || frames > MR_MAX_FRAMES) {
        return MR_FAIL(error, "--seconds %g at --fps %g makes %.0f frames; a film has 1 to %u",
                       seconds, film->fps, frames, MR_MAX_FRAMES);
    }
    double held = round(pace.hold_seconds * film->fps);
    if (frames + held > MR_MAX_FRAMES) {
        return MR_FAIL(error, "--hold %g makes %.0f frames in all; a film has 1 to %u",
                       pace.hold_seconds, frames + held, MR_MAX_FRAMES);
    }
    film->frames = (uint32_t)frames;
    film->held_frames = (uint32_t)held;
    film->eased_frames =
        pace.eases ? (uint32_t)fmin(EASE_SECONDS * film->fps, (frames - 1) / 2) : 0;
    return true;
}

void mr_film_match_start(struct mr_view *start, const struct mr_view *target)
{
    start->iterations = target->iterations;
    start->bailout = target->bailout;
    start->mirror = target->mirror;
}

double mr_film_doublings(const struct mr_film *film)
{
    return film->flight ? film->flight->last - film->flight->first
                        : mr_dive_doublings(film->start, film->target);
}

double mr_film_share(const struct mr_film *film, uint32_t frame)
{
    return frame < film->frames ? mr_flight_ease((frame - 1.0) / (film->frames - 1),
                                                 film->eased_frames / (film->frames - 1.0))
                                : 1;
}

void mr_film_view_at(const struct mr_film *film, double share, struct mr_view *view)
{
    if (film->flight) {
        mr_flight_view(film->flight, mr_flight_position(film->flight, share), view);
    } else {
        mr_dive_view(view, film->start, film->target, share);
    }
}

const struct mr_view *mr_film_anchor(const struct mr_film *film, double share)
{
    return film->flight && share < 1
               ? mr_flight_anchor(film->flight, mr_flight_position(film->flight, share))
               : film->target;
}
