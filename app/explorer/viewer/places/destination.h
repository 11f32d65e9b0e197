/*
 * Works out where the text in the "Go to" box leads: to a name, a file or coordinates. It only ever
 * reads locations, so no text can make it compile or run anything. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_PLACES_DESTINATION_H
#define MR_APP_EXPLORER_VIEWER_PLACES_DESTINATION_H

#include "app/explorer/viewer/state/go_line.h"

/* Call this whenever the text has changed. */
void mr_destination_find(struct mr_go_line *go);

/* Makes one of the matching names the destination. */
void mr_destination_choose(struct mr_go_line *go, size_t match);

#endif
