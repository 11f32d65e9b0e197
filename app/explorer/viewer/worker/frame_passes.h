/*
 * Computes a frame's or a timing's field: coarse previews first, then the full size, checked
 * against the other kernels of its family. While the view moves, fp32 may stand in for a double
 * kernel that is too slow. It stops early for a newer job. Worker thread only.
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

/* Posts the pictures and result, unless a newer job cuts it off. False if the device fails. */
bool mr_frame_passes_run(struct mr_frame_passes *passes, const struct mr_job *job,
                         struct mr_error *error);

#endif
