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

    const struct mr_view *pinned; /* the end whose orbit the renderer has, or NULL */
    double pinning_ms;

    double orbit_ms;     /* for the reference orbit of each deep end; 0 if no frame needs one */
    double producing_ms; /* from each frame's view to its colours in host memory */
    double kernel_ms;    /* the part of that in the iteration passes */

    size_t blank_count;   /* of frames in which nothing escaped, and that may not be inside */
    uint32_t first_blank; /* its number */
};

/* A frame is the same whichever others are rendered with it. The renderer is new, but may have the
 * target's orbit. */
bool mr_film_renderer_run(struct mr_film_renderer *film_renderer, struct mr_renderer *renderer,
                          const struct mr_monitor *monitor, struct mr_error *error);

#endif
