/*
 * Checks the kernels that draw a scene against each other. The direct kernels are one family, and
 * the deep ones another. A family's first field of a scene is its reference, until a more trusted
 * kernel replaces it. Each other kernel is compared with the reference until it passes. Worker
 * thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_LIVE_CHECK_H
#define MR_APP_EXPLORER_VIEWER_WORKER_LIVE_CHECK_H

#include "app/explorer/viewer/worker/job.h"
#include "app/explorer/viewer/worker/shared_field.h"

/* Set `renderer` and `pool`, which are borrowed, and zero the rest. */
struct mr_live_check {
    struct mr_renderer *renderer;
    struct mr_shared_field_pool *pool;
    struct mr_shared_field *references[MR_FAMILY_COUNT];
    struct mr_tally tallies[MR_FAMILY_COUNT]; /* of the references */
    bool passed[MR_MAX_VARIANTS];
};

/* The reference for this kernel; NULL if there is none yet, or the kernel has already passed. */
const struct mr_shared_field *mr_live_check_reference(const struct mr_live_check *check,
                                                      const struct mr_variant *variant,
                                                      uint64_t scene_id);

/*
 * Checks a whole field of the staged `scene`, and fills in the result's findings and iterations.
 * Comparing fp32 with a double kernel needs another pass in double, which the monitor can cancel.
 */
bool mr_live_check_run(struct mr_live_check *check, struct mr_shared_field *shared,
                       const struct mr_scene *scene, const struct mr_monitor *monitor,
                       struct mr_job_result *result, struct mr_error *error);

#endif
