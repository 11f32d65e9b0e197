/*
 * Copies the location, and opens one that is pasted or dropped on the window. Each function reports
 * in a notice. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_CLIPBOARD_H
#define MR_APP_EXPLORER_VIEWER_SAVE_CLIPBOARD_H

#include "app/explorer/viewer/state/state.h"

/*
 * A location moves the view, and its colours replace the palette. A failure changes neither. A .par
 * file with several entries opens the grid of places, for the user to choose one.
 */
void mr_clipboard_open_file(struct mr_state *state, const char *path);

/* Opens pasted text: a file's content, or its path or URI, as file managers copy it. */
void mr_clipboard_open_text(struct mr_state *state, const char *text);

void mr_clipboard_paste(struct mr_state *state);
void mr_clipboard_copy(struct mr_state *state);

#endif
