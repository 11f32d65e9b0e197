/* The user's loop in a screenshot's JSON. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_USER_JSON_H
#define MR_APP_EXPLORER_VIEWER_SAVE_USER_JSON_H

#include "app/explorer/viewer/state/state.h"

/* Adds "user_loop", if there is a file. Nothing ever reads it back. */
void mr_user_json_add(json_t *document, const struct mr_state *state);

#endif
