#include "app/explorer/viewer/worker/mailbox.h"

#include <stdlib.h>

#include "kernels/clock.h"

void mr_mailbox_init(struct mr_mailbox *mailbox, void (*wake)(void))
{
    *mailbox = (struct mr_mailbox){.wake = wake};
    mr_view_init(&mailbox->job.view);
    mr_view_init(&mailbox->job.aim);
    pthread_mutex_init(&mailbox->mutex, NULL);
    pthread_cond_init(&mailbox->job_posted, NULL);
    pthread_cond_init(&mailbox->update_posted, NULL);
}

void mr_mailbox_destroy(struct mr_mailbox *mailbox)
{
    pthread_cond_destroy(&mailbox->update_posted);
    pthread_cond_destroy(&mailbox->job_posted);
    pthread_mutex_destroy(&mailbox->mutex);
    mr_job_result_destroy(&mailbox->update.result);
    free(mailbox->update.antialiased.pixels);
    mr_view_destroy(&mailbox->job.view);
    mr_view_destroy(&mailbox->job.aim);
}

void mr_mailbox_post_job(struct mr_mailbox *mailbox, const struct mr_job_request *request,
                         const struct mr_view *view, const struct mr_view *aim,
                         const struct mr_palette *palette)
{
    pthread_mutex_lock(&mailbox->mutex);
    mailbox->job.request = *request;
    mailbox->job.palette = *palette;
    mr_view_copy(&mailbox->job.view, view);
    if (request->aim != MR_AIM_NONE) {
        mr_view_copy(&mailbox->job.aim, aim);
    }
    mailbox->next_is_frame = request->kind == MR_JOB_FRAME;
    mailbox->has_job = true;
    mailbox->progress = mailbox->on_orbit ? mailbox->progress : 0;
    pthread_mutex_unlock(&mailbox->mutex);
    pthread_cond_signal(&mailbox->job_posted);
}

void mr_mailbox_close(struct mr_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->mutex);
    mailbox->next_is_frame = false;
    mailbox->has_job = mailbox->closed = true;
    pthread_mutex_unlock(&mailbox->mutex);
    pthread_cond_signal(&mailbox->job_posted);
}

bool mr_mailbox_take_update(struct mr_mailbox *mailbox, struct mr_worker_update *update)
{
    pthread_mutex_lock(&mailbox->mutex);
    bool has_update = mailbox->has_update;
    if (has_update) {
        *update = mailbox->update;
        mailbox->update = (struct mr_worker_update){0};
        mailbox->has_update = false;
    }
    pthread_mutex_unlock(&mailbox->mutex);
    return has_update;
}

void mr_mailbox_await_update(struct mr_mailbox *mailbox, double at_most_ms)
{
    long long end_ns = (long long)((mr_now_ms() + at_most_ms) * 1e6);
    struct timespec end = {end_ns / 1000000000, end_ns % 1000000000};
    pthread_mutex_lock(&mailbox->mutex);
    while (!mailbox->has_update && pthread_cond_clockwait(&mailbox->update_posted, &mailbox->mutex,
                                                          CLOCK_MONOTONIC, &end) == 0) {
    }
    pthread_mutex_unlock(&mailbox->mutex);
}

bool mr_mailbox_proceed(void *context, double progress)
{
    struct mr_mailbox *mailbox = context;
    mailbox->progress = progress;
    return !mailbox->has_job;
}

bool mr_mailbox_await_job(struct mr_mailbox *mailbox, struct mr_job *job)
{
    pthread_mutex_lock(&mailbox->mutex);
    while (!mailbox->has_job) {
        pthread_cond_wait(&mailbox->job_posted, &mailbox->mutex);
    }
    job->request = mailbox->job.request;
    job->palette = mailbox->job.palette;
    mr_view_copy(&job->view, &mailbox->job.view);
    mr_view_copy(&job->aim, &mailbox->job.aim);
    mailbox->has_job = false;
    bool is_open = !mailbox->closed;
    pthread_mutex_unlock(&mailbox->mutex);
    return is_open;
}

static void unlock_with_update(struct mr_mailbox *mailbox)
{
    bool announced = mailbox->has_update;
    mailbox->has_update = true;
    pthread_mutex_unlock(&mailbox->mutex);
    if (!announced) {
        pthread_cond_signal(&mailbox->update_posted);
        mailbox->wake();
    }
}

static void put(struct mr_worker_update *update, enum mr_layer layer,
                struct mr_shared_field *shared, uint32_t rows)
{
    mr_shared_field_release(update->fields[layer]);
    update->fields[layer] = mr_shared_field_hold(shared);
    update->rows[layer] = rows;
}

void mr_mailbox_post_layer(struct mr_mailbox *mailbox, enum mr_layer layer,
                           struct mr_shared_field *shared, uint32_t rows)
{
    pthread_mutex_lock(&mailbox->mutex);
    put(&mailbox->update, layer, shared, rows);
    unlock_with_update(mailbox);
}

void mr_mailbox_post_result(struct mr_mailbox *mailbox, const struct mr_job_result *result,
                            struct mr_shared_field *whole)
{
    pthread_mutex_lock(&mailbox->mutex);
    if (whole) {
        put(&mailbox->update, MR_LAYER_WHOLE, whole, whole->size.height);
        put(&mailbox->update, MR_LAYER_PREVIEW, NULL, 0);
        put(&mailbox->update, MR_LAYER_PARTIAL, NULL, 0);
    }
    mailbox->update.finished = true;
    mr_job_result_destroy(&mailbox->update.result);
    mailbox->update.result = *result;
    unlock_with_update(mailbox);
}

void mr_mailbox_post_antialiased(struct mr_mailbox *mailbox,
                                 const struct mr_antialiased *antialiased)
{
    pthread_mutex_lock(&mailbox->mutex);
    free(mailbox->update.antialiased.pixels);
    mailbox->update.antialiased = *antialiased;
    unlock_with_update(mailbox);
}

void mr_mailbox_post_advice(struct mr_mailbox *mailbox, struct mr_limit_advice advice)
{
    pthread_mutex_lock(&mailbox->mutex);
    mailbox->update.advice = advice;
    unlock_with_update(mailbox);
}

void mr_mailbox_post_failure(struct mr_mailbox *mailbox, const struct mr_error *failure)
{
    pthread_mutex_lock(&mailbox->mutex);
    mailbox->update.failed = true;
    mailbox->update.failure = *failure;
    unlock_with_update(mailbox);
}
