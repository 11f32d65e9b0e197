/* What a click does in the "Go to" box and the grid of places. The value indexes a row or tile. */
#ifndef MR_APP_EXPLORER_VIEWER_ACTIONS_PLACE_ACTIONS_H
#define MR_APP_EXPLORER_VIEWER_ACTIONS_PLACE_ACTIONS_H

#include "app/explorer/viewer/actions/actions.h"

/* As an action's value, this stands for the selected row or tile. */
#define MR_SELECTED (-1)

mr_action_function mr_place_actions_go, mr_place_actions_open, mr_place_actions_rename;

/* The first call only asks the user to confirm. */
mr_action_function mr_place_actions_remove;

/* Closes the "Go to" box if it is open, or else the request to confirm, or else the grid. */
mr_action_function mr_place_actions_close;

#endif
