/*
 * The steps before and after a field: makes the reference orbit that a deep kernel needs, and
 * advises the window on the automatic iteration limit. Worker thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_ORBIT_JOB_H
#define MR_APP_EXPLORER_VIEWER_WORKER_ORBIT_JOB_H

#include "app/explorer/viewer/worker/mailbox.h"

struct mr_orbit_job {
    struct mr_renderer *renderer; /* borrowed, as is the mailbox */
    struct mr_mailbox *mailbox;
    size_t most_bytes;   /* of memory, for the orbit under an automatic limit */
    uint64_t scene_id;   /* of the latest job */
    bool probed_in_vain; /* a higher limit showed nothing new in that scene, so don't retry */
};

void mr_orbit_job_init(struct mr_orbit_job *orbit_job, struct mr_renderer *renderer,
                       struct mr_mailbox *mailbox);

/*
 * Makes the orbit that the job's kernel needs, where the camera is heading (`aim`) if it is zooming
 * in, and frees an orbit that a new scene does not need. `ready` is false if a newer job has come,
 * or if a refusal or a lower limit was posted. Returns false if the device has failed.
 */
bool mr_orbit_job_prepare(struct mr_orbit_job *orbit_job, const struct mr_job *job, bool *ready,
                          struct mr_error *error);

/*
 * For a prepared job with an automatic limit: posts a better limit, if the field's tally suggests
 * one. The job must be prepared again before any further pass.
 */
void mr_orbit_job_advise(struct mr_orbit_job *orbit_job, const struct mr_job *job,
                         const struct mr_tally *tally, struct mr_size size);

#endif
