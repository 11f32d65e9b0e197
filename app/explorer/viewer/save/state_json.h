/* The window's state as JSON: what goes beside a screenshot. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_STATE_JSON_H
#define MR_APP_EXPLORER_VIEWER_SAVE_STATE_JSON_H

#include <jansson.h>

#include "app/explorer/viewer/state/state.h"

json_t *mr_state_json(const struct mr_state *state, const struct mr_device *device);

#endif
