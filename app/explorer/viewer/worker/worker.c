#include "app/explorer/viewer/worker/worker.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/explorer/user_loop/user_kernel.h"

/* On the CPU the window shares the cores with the iterating, and must get them first. */
#define CPU_NICENESS 12

void mr_worker_give_way(const struct mr_device_spec *spec)
{
    if (spec->kind == MR_DEVICE_CPU) {
        id_t self = (id_t)gettid();
        setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + CPU_NICENESS);
    }
}

/* False if the device is lost. Only a failed frame counts, as other jobs may just lack memory. */
static bool run_job(struct mr_job_context *context, const struct mr_job *job,
                    struct mr_error *error)
{
    context->renderer.pacing.is_current &= !atomic_exchange(&context->mailbox->was_shared, false);
    const struct mr_job_type *type = mr_job_types[job->request.kind];
    if (!type->run || type->posts_itself) {
        return !type->run || type->run(context, job, NULL, error);
    }
    struct mr_job_result result = {.request = job->request};
    result.data = g_malloc0(type->data_bytes);
    bool done = type->run(context, job, result.data, error);
    if (!done) {
        mr_job_result_destroy(&result);
        result.refusal = *error;
    }
    if (done || !context->mailbox->has_job) {
        mr_mailbox_post_result(context->mailbox, &result, NULL);
    }
    return true;
}

static bool work(void *argument, struct mr_error *error)
{
    struct mr_worker *worker = argument;
    mr_worker_give_way(&worker->spec);
    struct mr_job job;
    mr_view_init(&job.view);
    mr_view_init(&job.aim);
    worker->device = mr_device_open(&worker->spec, error);
    bool ok = worker->device && mr_renderer_init(&worker->context.renderer, worker->device, error);
    while (ok && mr_mailbox_await_job(&worker->mailbox, &job)) {
        ok = mr_user_kernel_take_up(&worker->context.renderer, error) &&
             run_job(&worker->context, &job, error);
    }
    if (!ok) {
        mr_mailbox_post_failure(&worker->mailbox, error);
    }
    mr_view_destroy(&job.view);
    mr_view_destroy(&job.aim);
    return true;
}

static void destroy(struct mr_worker *worker)
{
    for (size_t kind = 0; kind < MR_JOB_COUNT; kind++) {
        void *kept = worker->context.kept[kind];
        if (kept && mr_job_types[kind]->destroy_kept) {
            mr_job_types[kind]->destroy_kept(kept);
        }
        free(kept);
    }
    mr_user_kernel_unload(worker->device);
    mr_renderer_destroy(&worker->context.renderer);
    mr_device_close(worker->device);
    mr_mailbox_destroy(&worker->mailbox);
}

bool mr_worker_start(struct mr_worker *worker, const struct mr_device_spec *spec,
                     void (*wake)(void), struct mr_error *error)
{
    worker->spec = *spec;
    worker->spec.urgent = false;
    worker->device = NULL;
    mr_mailbox_init(&worker->mailbox, wake);
    worker->context = (struct mr_job_context){.mailbox = &worker->mailbox,
                                              .monitor = {mr_mailbox_proceed, &worker->mailbox}};
    if (!mr_background_task_start(&worker->task, work, worker, error)) {
        destroy(worker);
        return false;
    }
    return true;
}

void mr_worker_stop(struct mr_worker *worker)
{
    mr_mailbox_close(&worker->mailbox);
    mr_background_task_await(&worker->task, &(struct mr_error){""});
    destroy(worker);
}
