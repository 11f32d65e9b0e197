/*
 * Finds a minibrot near a point: first its period, and then by Newton's method its nucleus, the c
 * whose orbit returns exactly to 0. It shares nothing, so any thread may call it.
 */
#ifndef MR_RENDER_DEEP_NUCLEUS_H
#define MR_RENDER_DEEP_NUCLEUS_H

#include "render/place/view.h"
#include "render/support/progress_monitor.h"

/*
 * Looks around the view's centre, out to about its span and for periods up to its limit. On success
 * the view frames the minibrot that was found, with a limit to suit; otherwise the view is
 * unchanged.
 */
bool mr_nucleus_find(struct mr_view *view, uint32_t *period, const struct mr_monitor *monitor,
                     struct mr_error *error);

#endif
