/*
 * Checks the fields of the panel's live rows against each other. A family's first field of a scene
 * is its reference, which each other kernel's first is compared with. Worker thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_LIVE_CHECK_H
#define MR_APP_EXPLORER_VIEWER_WORKER_LIVE_CHECK_H

#include "app/explorer/viewer/worker/job.h"
#include "app/explorer/viewer/worker/shared_field.h"

/* Zeroed but for the first two, which are borrowed, it is ready. */
struct mr_live_check {
    struct mr_renderer *renderer;
    struct mr_shared_field_pool *pool;
    struct mr_shared_field *references[MR_FAMILY_COUNT];
    struct mr_tally tallies[MR_FAMILY_COUNT]; /* of those */
    bool passed[MR_MAX_VARIANTS];
};

/* The field that this kernel's would be compared with; NULL if there is none, or it has passed. */
const struct mr_shared_field *mr_live_check_rival(const struct mr_live_check *check,
                                                  const struct mr_variant *variant,
                                                  uint64_t scene_id);

/*
 * Takes a whole field of the staged `scene`, and fills in the result's findings and iterations.
 * Between fp32 and a double kernel that takes a pass of the latter, which the monitor can cancel.
 */
bool mr_live_check_run(struct mr_live_check *check, struct mr_shared_field *shared,
                       const struct mr_scene *scene, const struct mr_monitor *monitor,
                       struct mr_job_result *result, struct mr_error *error);

#endif
