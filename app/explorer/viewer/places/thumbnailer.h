/*
 * Makes the thumbnails that are in sight in the open grid, and the inset's picture: first a draft
 * of each, and then each at full quality. Call it on the main thread; it makes them one at a time
 * on a background thread, with its own device handle.
 */
#ifndef MR_APP_EXPLORER_VIEWER_PLACES_THUMBNAILER_H
#define MR_APP_EXPLORER_VIEWER_PLACES_THUMBNAILER_H

#include <stdatomic.h>

#include "app/explorer/viewer/state/state.h"
#include "render/picture/small_picture.h"
#include "render/support/background_task.h"

struct mr_thumbnailer {
    struct mr_background_task task;
    atomic_bool done, cancelled;
    bool is_for_inset;

    /* These belong to the task while it is busy. */
    struct mr_device_spec spec;
    struct mr_small_picture_device device; /* kept open only between the inset's pictures */
    struct mr_view inset_view;
    struct mr_gallery_tile tile; /* its thumbnail is the result */
    struct mr_entry_source source;
    struct mr_palette palette;
    double deadline_ms;
};

void mr_thumbnailer_init(struct mr_thumbnailer *thumbnailer);
void mr_thumbnailer_destroy(struct mr_thumbnailer *thumbnailer);

/*
 * Hands a finished thumbnail to the grid, cancels one that has gone out of sight, and begins the
 * next. True if the work on a thumbnail has just ended.
 */
bool mr_thumbnailer_update(struct mr_thumbnailer *thumbnailer, struct mr_state *state,
                           const struct mr_device_spec *spec);

/*
 * The same for the inset, and sets its `is_busy`. Brings `next_ms` forward to when the final
 * picture is due. True if the inset has a new picture.
 */
bool mr_thumbnailer_update_inset(struct mr_thumbnailer *thumbnailer, struct mr_state *state,
                                 const struct mr_device_spec *spec, double *next_ms);

#endif
