/* Renders some or all of a film's frames into a sink. */
#ifndef MR_APP_EXPLORER_ZOOM_FILM_RENDERER_H
#define MR_APP_EXPLORER_ZOOM_FILM_RENDERER_H

#include "app/explorer/zoom/film.h"
#include "render/picture/strip_renderer.h"

struct mr_film_renderer {
    const struct mr_film *film;
    const uint32_t *frames; /* their numbers */
    size_t frame_count;
    struct mr_sink sink;

    const struct mr_view *pinned; /* the start or the target, if the renderer has its orbit */
    double pinning_ms;

    double orbit_ms;     /* for the reference orbits; 0 if no frame needs one */
    double producing_ms; /* from each frame's view to its colours in host memory */
    double kernel_ms;    /* the part of that in the iteration passes */

    size_t blank_count;   /* frames in which nothing escaped, unless known to be inside the set */
    uint32_t first_blank; /* the number of the first such frame */
};

/*
 * A frame comes out the same whichever other frames are rendered with it. `renderer` must not have
 * drawn anything yet, but may already have the target's orbit.
 */
bool mr_film_renderer_run(struct mr_film_renderer *film_renderer, struct mr_renderer *renderer,
                          const struct mr_monitor *monitor, struct mr_error *error);

#endif
