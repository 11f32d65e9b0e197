/* How the worker carries out a job, and when it gives one up for a newer. Worker thread only. */
#ifndef MR_APP_VIEWER_JOBS_H
#define MR_APP_VIEWER_JOBS_H

#include "app/viewer/mailbox.h"
#include "render/exposure.h"

struct mr_jobs {
    struct mr_mailbox *mailbox;
    struct mr_renderer renderer; /* initialized by the owner, before the first job */
    struct mr_shot_pool pool;
    struct mr_exposure exposure;
    struct mr_cholesky_track track;
    double pixel_ms[MR_VARIANT_COUNT]; /* what a pixel has cost of late; 0 if unknown */

    /* The latest scene's first whole field from each family, which its others are checked against.
     */
    struct mr_shot *firsts[MR_FAMILY_COUNT];
    struct mr_tally tallies[MR_FAMILY_COUNT];
    uint64_t shown_id; /* the latest scene of which a whole field was posted */
    bool checked[MR_VARIANT_COUNT];
};

void mr_jobs_init(struct mr_jobs *jobs, struct mr_mailbox *mailbox);
void mr_jobs_destroy(struct mr_jobs *jobs);

/* Posts what comes of the job, unless a newer one cuts it off. False if the device has failed. */
bool mr_jobs_run(struct mr_jobs *jobs, const struct mr_job *job, struct mr_error *error);

#endif
