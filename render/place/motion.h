/* Moving a view, and relating one view's picture to another's. Positions are in pixels. */
#ifndef MR_RENDER_PLACE_MOTION_H
#define MR_RENDER_PLACE_MOTION_H

#include "render/place/view.h"

/* Moves the centre to the point that is now `right` and `down` of it. */
void mr_view_pan(struct mr_view *view, struct mr_size size, double right, double down);

/* Moves the centre to the point that is now at (x, y), from the top left. */
void mr_view_center_on(struct mr_view *view, struct mr_size size, double x, double y);

/*
 * Magnifies by `factor` about (x, y), from the top left, which keeps its point of the plane.
 * Zooming stops at the least span, and where the whole set has become small.
 */
void mr_view_zoom(struct mr_view *view, struct mr_size size, double x, double y, double factor);

/* The point at a position in the picture, and the reverse. Both are only as exact as doubles. */
struct mr_point mr_view_point_at(const struct mr_view *view, struct mr_size size,
                                 struct mr_point pixel);
struct mr_point mr_view_pixel_of(const struct mr_view *view, struct mr_size size,
                                 struct mr_point point);

/* (a - b) / span, at any depth. */
double mr_view_spans_between(const mpfr_t a, const mpfr_t b, const mpfr_t span);

/* (x, y) in one picture is (xx x + xy y + x0, yx x + yy y + y0) in another. */
struct mr_placement {
    double xx, xy, x0, yx, yy, y0;
};

/* From the picture of `from` to that of `to`; false if they are too far apart to be of use. */
bool mr_view_placement(const struct mr_view *from, struct mr_size from_size,
                       const struct mr_view *to, struct mr_size to_size,
                       struct mr_placement *placement);

#endif
