/*
 * Computes the field for a frame: coarse previews first, and then the full size, which
 * is checked against other kernels' fields. While the view moves, fp32 may stand in for a double
 * kernel that is too slow. A newer job stops the work early. Worker thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_FRAME_PASSES_H
#define MR_APP_EXPLORER_VIEWER_WORKER_FRAME_PASSES_H

#include "app/explorer/viewer/worker/live_check.h"
#include "app/explorer/viewer/worker/orbit_job.h"
#include "app/explorer/viewer/worker/stand_in.h"

struct mr_frame_passes {
    struct mr_renderer *renderer; /* borrowed, as is the mailbox */
    struct mr_mailbox *mailbox;
    struct mr_orbit_job orbit_job;
    struct mr_shared_field_pool pool;
    double pixel_ms[MR_MAX_VARIANTS]; /* what a pixel has cost of late; 0 if unknown */
    struct mr_live_check check;
    struct mr_stand_in stand_in;
    uint64_t shown_id; /* the latest scene of which a whole field was posted */
};

void mr_frame_passes_init(struct mr_frame_passes *passes, struct mr_renderer *renderer,
                          struct mr_mailbox *mailbox);
void mr_frame_passes_destroy(struct mr_frame_passes *passes);

/* Posts the pictures and the result, unless a newer job comes first. False if the device fails. */
bool mr_frame_passes_run(struct mr_frame_passes *passes, const struct mr_job *job,
                         struct mr_error *error);

#endif
