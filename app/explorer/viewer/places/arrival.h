/* Takes the window to a location that has been read, and back again. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_PLACES_ARRIVAL_H
#define MR_APP_EXPLORER_VIEWER_PLACES_ARRIVAL_H

#include "app/explorer/viewer/state/state.h"

/* No flight leads from one set to another, so that arrival is always at once. */
enum mr_arrival { MR_ARRIVE_AT_ONCE, MR_ARRIVE_BY_FLIGHT };

/* Takes the location's view and colours, closes the "Go to" box and the grid, and says so. */
void mr_arrival_open(struct mr_state *state, struct mr_location *location, const char *source,
                     enum mr_arrival how);

/* Opens the grid of places, filled with `entries`: the names in a .par file, one a line. */
bool mr_arrival_offer(struct mr_state *state, const char *entries, struct mr_entry_source source,
                      struct mr_error *error);

/* Applies a place's own colouring when a flight lands, and resumes fitting when the user leaves. */
void mr_arrival_update(struct mr_state *state);

/* Ends a flight at its target, at once. */
void mr_arrival_land(struct mr_state *state);

/* Takes a step in the history: back if `direction` is negative, and otherwise forward. */
void mr_arrival_step(struct mr_state *state, int direction);

#endif
