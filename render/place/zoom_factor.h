/* A magnification in place of a span: span = unit / zoom. */
#ifndef MR_RENDER_PLACE_ZOOM_FACTOR_H
#define MR_RENDER_PLACE_ZOOM_FACTOR_H

#include "render/place/view.h"

/* The unit of a zoom in Mandelroll and in most explorers. Fractint's is 2. */
#define MR_SPAN_AT_ZOOM_1 4

struct mr_zoom_factor_text {
    char text[48];
};

/* Leaves the view as it was if it fails. */
bool mr_zoom_factor_read(struct mr_view *view, unsigned unit, const char *zoom,
                         struct mr_error *error);

/* Reads a zoom as a person types it, such as 10^8 or 2.5 x 10^8. Its unit is MR_SPAN_AT_ZOOM_1. */
bool mr_zoom_factor_read_loose(struct mr_view *view, const char *zoom, struct mr_error *error);

/* The fewest digits that read back as the same span. */
struct mr_zoom_factor_text mr_zoom_factor_text(const struct mr_view *view, unsigned unit);

#endif
