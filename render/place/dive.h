/* The views between a start and a target, for the frames of a zoom film or of a dive on screen. */
#ifndef MR_RENDER_PLACE_DIVE_H
#define MR_RENDER_PLACE_DIVE_H

#include "render/place/view.h"

/* How many times the magnification doubles on the way, or halves. */
double mr_dive_doublings(const struct mr_view *start, const struct mr_view *target);

/* Whether the target lies deeper than the start and within a span of it, so a dive leads there. */
bool mr_dive_reaches(const struct mr_view *start, const struct mr_view *target);

/*
 * The view at `share` of the way: 0 is the start and 1 the target. Span and angle change at an even
 * pace, and the target drifts to the middle early on. The limit, bailout and mirror are the
 * target's throughout, so a point's count is the same in every view. `view` must be initialized.
 */
void mr_dive_view(struct mr_view *view, const struct mr_view *start, const struct mr_view *target,
                  double share);

#endif
