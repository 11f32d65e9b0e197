/* Proofs that a whole picture lies inside the set, so that no limit would show anything in it. */
#ifndef MR_RENDER_COMPUTE_KNOWN_INSIDE_H
#define MR_RENDER_COMPUTE_KNOWN_INSIDE_H

#include "render/compute/renderer.h"

/* Whether the picture lies in the main cardioid or the period-2 bulb. This needs no orbit. */
bool mr_known_inside_by_formula(const struct mr_view *view, struct mr_size size);

/*
 * Whether the formula above or the reference orbit (interior_radius.h) proves the picture inside.
 * It may give the renderer a new, short orbit. False if there is no proof, or on any failure.
 */
bool mr_known_inside(struct mr_renderer *renderer, const struct mr_view *view, struct mr_size size,
                     const struct mr_monitor *monitor);

#endif
