/* Moves the window between the Mandelbrot set and its Julia sets. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_PLACES_JULIA_H
#define MR_APP_EXPLORER_VIEWER_PLACES_JULIA_H

#include "app/explorer/viewer/state/state.h"

/*
 * Makes the inset the whole view: the Julia set of the point under the pointer or, from a Julia
 * set, the part of the Mandelbrot set that the map shows. The value is unused.
 */
void mr_julia_swap(struct mr_state *state, int value);

/* Takes c from the map, at this pixel of the window. `continues` a drag, which is one step back. */
void mr_julia_move_mark(struct mr_state *state, struct mr_point pointer, bool continues);

/* On a Julia set: drops a deep kernel, and stops the zoom where doubles end. Each says so. */
void mr_julia_keep_to_doubles(struct mr_state *state);

#endif
