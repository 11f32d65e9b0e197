/* What the export panel's buttons do. */
#ifndef MR_APP_EXPLORER_VIEWER_ACTIONS_SAVE_ACTIONS_H
#define MR_APP_EXPLORER_VIEWER_ACTIONS_SAVE_ACTIONS_H

#include "app/explorer/viewer/actions/actions.h"

/* The value is 1 for a film, and 0 for a picture. */
mr_action_function mr_save_actions_choose_film;

/* The value is an mr_save_size. */
mr_action_function mr_save_actions_choose_size;

#endif
