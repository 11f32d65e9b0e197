/*
 * Estimates how long an export will take, by timing small trials of it, encoded into a scratch
 * folder. Call it on the main thread; the trials run on a background thread.
 */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_ESTIMATE_H
#define MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_ESTIMATE_H

#include "app/explorer/viewer/save/export_job.h"
#include "render/support/background_task.h"

/* Zeroed, it is ready. */
struct mr_export_estimate {
    bool has_plan;
    struct mr_export_plan plan; /* the export that is being, or has been, estimated */
    struct mr_background_task task;

    /* These belong to the task while it is busy. */
    struct mr_export_job job;
    double result_ms;
};

/*
 * Keeps the state's estimate in step with the export panel, and stops any trial that is no longer
 * wanted. Returns whether the panel needs drawing.
 */
bool mr_export_estimate_update(struct mr_export_estimate *estimate, struct mr_state *state,
                               const struct mr_device_spec *spec);

void mr_export_estimate_destroy(struct mr_export_estimate *estimate);

#endif
