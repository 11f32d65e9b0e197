/* What a click does in G's line and in the grid of places. The value is a row's or tile's index. */
#ifndef MR_APP_EXPLORER_VIEWER_ACTIONS_PLACE_ACTIONS_H
#define MR_APP_EXPLORER_VIEWER_ACTIONS_PLACE_ACTIONS_H

#include "app/explorer/viewer/actions/actions.h"

/* As the value, it stands for the selected one. */
#define MR_SELECTED (-1)

mr_action_function mr_place_actions_go, mr_place_actions_open, mr_place_actions_rename;

/* The first time, it only asks. */
mr_action_function mr_place_actions_remove;

/* Ends the line, or else the question, or else the grid. */
mr_action_function mr_place_actions_close;

#endif
