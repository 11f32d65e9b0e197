/*
 * Renders a picture, or a film of the dive to a view, into a new file. A job has its own copy of
 * the view and its own device handle, so it can run on a background thread. Other threads may use
 * its atomic members meanwhile.
 */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_JOB_H
#define MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_JOB_H

#include <stdatomic.h>

#include "app/explorer/viewer/save/export_plan.h"
#include "render/compute/renderer.h"

struct mr_export_job {
    struct mr_export_plan plan;
    struct mr_device_spec spec;
    struct mr_renderer renderer;
    char *path; /* of the file or folder that was last begun */

    atomic_bool cancelled, done;
    _Atomic double progress;
    const char *_Atomic step; /* as in mr_export_state */
};

/* The job takes over the plan. */
void mr_export_job_init(struct mr_export_job *job, const struct mr_export_plan *plan,
                        const struct mr_device_spec *spec);
void mr_export_job_destroy(struct mr_export_job *job);

/* Opens the device, chooses a film's limit, and computes the reference orbit. */
bool mr_export_job_prepare(struct mr_export_job *job, struct mr_error *error);

/* Renders the plan as it now stands, under a name that is new in the folder. */
bool mr_export_job_write(struct mr_export_job *job, const char *folder, struct mr_error *error);

/* Closes the device, even if preparing failed, and tells the main thread that the job is done. */
void mr_export_job_end(struct mr_export_job *job);

#endif
