/*
 * The thread that runs the jobs, so that the window never waits for any iterating. The main thread
 * starts and stops it, and talks to it only through the mailbox.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_WORKER_H
#define MR_APP_EXPLORER_VIEWER_WORKER_WORKER_H

#include "app/explorer/viewer/worker/mailbox.h"
#include "render/support/background_task.h"

struct mr_worker {
    struct mr_background_task task;
    struct mr_device_spec spec;
    struct mr_mailbox mailbox;
    struct mr_device *device; /* these two are the thread's until it has ended */
    struct mr_job_context context;
};

/* The worker opens its own handle on the device. If that fails, the failure comes as an update. */
bool mr_worker_start(struct mr_worker *worker, const struct mr_device_spec *spec,
                     void (*wake)(void), struct mr_error *error);

/* Waits for the launch under way. No shared field may be used afterwards. */
void mr_worker_stop(struct mr_worker *worker);

/* On the CPU, lowers the priority of this thread and its children, to keep the window quick. */
void mr_worker_give_way(const struct mr_device_spec *spec);

#endif
