/* The window's state as JSON, which is saved beside a screenshot. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_STATE_JSON_H
#define MR_APP_EXPLORER_VIEWER_SAVE_STATE_JSON_H

#include <jansson.h>

#include "app/explorer/viewer/state/state.h"

json_t *mr_state_json(const struct mr_state *state, const struct mr_device *device);

/* Parts of that JSON: the dial; the "Go to" box and the grid, if open; any user's loop; the inset
 * and the orbit, if shown. */
json_t *mr_dial_json(const struct mr_state *state);
void mr_places_json_add(json_t *document, const struct mr_state *state);
void mr_user_json_add(json_t *document, const struct mr_state *state);
void mr_pointer_json_add(json_t *document, const struct mr_state *state);

#endif
