#include "app/cli/head_start.h"

#include "app/support/console.h"

static bool is_wanted(void *context, double progress)
{
    (void)progress;
    const struct mr_head_start *head_start = context;
    return !head_start->called_off;
}

static bool prepare(void *context, struct mr_error *error)
{
    struct mr_head_start *head_start = context;
    return mr_reference_prepare(&head_start->reference, head_start->view, head_start->threads,
                                &(struct mr_monitor){is_wanted, head_start}, error);
}

/* Stops the thread. mr_head_start_finish does the remaining work, and reports any error. */
static void call_off(struct mr_head_start *head_start)
{
    struct mr_error reason;
    head_start->called_off = true;
    mr_background_task_await(&head_start->task, &reason);
}

void mr_head_start_begin(struct mr_head_start *head_start, const struct mr_options *options,
                         const struct mr_view *view, struct mr_size size, bool knows_limit)
{
    *head_start = (struct mr_head_start){.threads = options->device.spec.threads};
    mr_reference_init(&head_start->reference);
    if (mr_variant_is_direct(mr_variant_for(options->variant, view, size))) {
        return;
    }
    head_start->view = view;
    mr_reference_restart(&head_start->reference, view, size);
    if (knows_limit) {
        struct mr_error no_thread;
        mr_background_task_start(&head_start->task, prepare, head_start, &no_thread);
    }
}

bool mr_head_start_finish(struct mr_head_start *head_start, struct mr_renderer *renderer,
                          struct mr_error *error)
{
    if (!head_start->view) {
        return true;
    }
    call_off(head_start);
    struct mr_reference unused = renderer->reference;
    renderer->reference = head_start->reference;
    head_start->reference = unused;
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "reference orbit");
    bool ok = mr_reference_complete(&renderer->reference, renderer->device, head_start->view,
                                    &progress.monitor, error);
    mr_progress_bar_end(&progress);
    return ok;
}

void mr_head_start_destroy(struct mr_head_start *head_start)
{
    call_off(head_start);
    mr_reference_destroy(&head_start->reference, NULL);
}
