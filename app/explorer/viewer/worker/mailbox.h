/*
 * What passes between the main thread and the worker: one slot for a job, and one for an update. A
 * new job replaces one that was not yet taken, and a post by the worker replaces only its own part
 * of the update. The functions do the locking.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_MAILBOX_H
#define MR_APP_EXPLORER_VIEWER_WORKER_MAILBOX_H

#include <pthread.h>

#include "app/explorer/viewer/worker/job.h"
#include "app/explorer/viewer/worker/shared_field.h"

struct mr_antialiased {
    struct mr_job_request request;
    uint32_t samples;
    uint32_t *pixels; /* RGBA in host memory, for whoever takes the update to free; or NULL */
};

/* Advice to change the automatic limit from `from` to `to`. */
struct mr_limit_advice {
    uint32_t from, to;
    bool is_binding; /* no picture can be made until the advice is taken */
};

/* In the order in which the window accepts them. A whole field replaces the other two. */
enum mr_layer { MR_LAYER_WHOLE, MR_LAYER_PREVIEW, MR_LAYER_PARTIAL, MR_LAYER_COUNT };

/* All that the worker has posted since the window last looked. */
struct mr_worker_update {
    struct mr_shared_field *fields[MR_LAYER_COUNT]; /* held for whoever takes the update; or NULL */
    uint32_t rows[MR_LAYER_COUNT];
    bool finished, failed;
    struct mr_limit_advice advice;
    struct mr_antialiased antialiased;
    struct mr_job_result result; /* if `finished`; for whoever takes the update to destroy */
    struct mr_error failure;     /* of the device: the worker does nothing more */
};

struct mr_mailbox {
    pthread_mutex_t mutex;
    pthread_cond_t job_posted, update_posted;
    void (*wake)(void); /* called, on the worker's thread, when there is an update */
    struct mr_job job;
    atomic_bool has_job, next_is_frame;
    bool closed;
    struct mr_worker_update update;
    bool has_update;
    _Atomic double progress;
    atomic_bool on_orbit;   /* `progress` is that of the reference orbit */
    atomic_bool was_shared; /* other work has used the device, so measure its speed again */
};

void mr_mailbox_init(struct mr_mailbox *mailbox, void (*wake)(void));
void mr_mailbox_destroy(struct mr_mailbox *mailbox);

/* For the main thread. Posting copies the job. Posting and closing both cancel the running job. */
void mr_mailbox_post_job(struct mr_mailbox *mailbox, const struct mr_job_request *request,
                         const struct mr_view *view, const struct mr_view *aim,
                         const struct mr_palette *palette);
void mr_mailbox_close(struct mr_mailbox *mailbox);
bool mr_mailbox_take_update(struct mr_mailbox *mailbox, struct mr_worker_update *update);
void mr_mailbox_await_update(struct mr_mailbox *mailbox, double at_most_ms);

/* For the worker. The views in `job` must be initialized. False once the mailbox is closed. */
bool mr_mailbox_await_job(struct mr_mailbox *mailbox, struct mr_job *job);
void mr_mailbox_post_layer(struct mr_mailbox *mailbox, enum mr_layer layer,
                           struct mr_shared_field *shared, uint32_t rows);

/* For a monitor whose context is a mailbox. Notes the progress; false if a newer job waits. */
bool mr_mailbox_proceed(void *context, double progress);

/* Takes over the result's data. `whole` is the finished field of an MR_JOB_FRAME, or NULL. */
void mr_mailbox_post_result(struct mr_mailbox *mailbox, const struct mr_job_result *result,
                            struct mr_shared_field *whole);

void mr_mailbox_post_antialiased(struct mr_mailbox *mailbox,
                                 const struct mr_antialiased *antialiased);
void mr_mailbox_post_advice(struct mr_mailbox *mailbox, struct mr_limit_advice advice);
void mr_mailbox_post_failure(struct mr_mailbox *mailbox, const struct mr_error *failure);

#endif
