#include "app/explorer/zoom/film.h"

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
