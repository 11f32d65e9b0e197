/* The R panel as JSON, for a screenshot. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_DIAL_JSON_H
#define MR_APP_EXPLORER_VIEWER_SAVE_DIAL_JSON_H

#include "app/explorer/viewer/state/state.h"

json_t *mr_dial_json(const struct mr_state *state);

#endif
