/*
 * Saves a bookmark for the key M: the window's picture without its panels. It waits a little for an
 * unfinished picture. Call it on the main thread; it writes the file on a background thread.
 */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_BOOKMARK_SAVER_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_BOOKMARK_SAVER_H

#include <stdatomic.h>

#include "app/explorer/viewer/display/back_end.h"
#include "render/formats/png_metadata.h"
#include "render/support/background_task.h"

/* Zeroed, it is ready. */
struct mr_bookmark_saver {
    bool waits; /* for the picture of `view`, until `due_ms` */
    struct mr_view view;
    struct mr_palette palette;
    double due_ms;

    struct mr_background_task task;
    atomic_bool done;

    /* These belong to the task while it is busy. */
    uint32_t *pixels;
    struct mr_size size;
    struct mr_png_metadata metadata;
    struct mr_bookmark bookmark;
};

/*
 * Begins a bookmark that the state asks for, and reports one that has been written. `is_drawn`
 * means that the window shows the current state. On quitting, this waits until all are written.
 * Returns true if there is a new notice.
 */
bool mr_bookmark_saver_update(struct mr_bookmark_saver *saver, struct mr_state *state,
                              const struct mr_back_end *back_end, bool is_drawn);

#endif
