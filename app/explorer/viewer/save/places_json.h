/* The line and the grid, as a screenshot's JSON has them while they are open. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_PLACES_JSON_H
#define MR_APP_EXPLORER_VIEWER_SAVE_PLACES_JSON_H

#include "app/explorer/viewer/state/state.h"

void mr_places_json_add(json_t *document, const struct mr_state *state);

#endif
