/*
 * Where the user last quit: a location file, $XDG_STATE_HOME/mandelroll/last-place.json. It is
 * replaced whole, so of several windows the last to quit wins. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_PLACES_LAST_PLACE_H
#define MR_APP_EXPLORER_VIEWER_PLACES_LAST_PLACE_H

#include "app/explorer/viewer/state/state.h"

/* Makes Backspace lead there, and says so. A missing or damaged file is ignored. */
void mr_last_place_offer(struct mr_state *state);

/*
 * Writes nothing if the user never moved. It first ends any flight and closes the unfair benchmark,
 * so that the camera has the user's own view.
 */
bool mr_last_place_save(struct mr_state *state, struct mr_error *error);

#endif
