#include "app/tools/sweep/trial_parent.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/support/console.h"
#include "app/support/process.h"
#include "app/support/shared_memory.h"
#include "app/tools/sweep/trial_child.h"
#include "kernels/clock.h"

/* One run of a child process. */
struct attempt {
    bool (*work)(const struct mr_sweep_trial *sweep_trial, struct mr_trial_status *status,
                 struct mr_error *error);
    const struct mr_sweep_trial *sweep_trial;
    struct mr_trial_status *status;
    const struct mr_monitor *monitor;
    bool is_late;
};

static int do_work(void *context)
{
    const struct attempt *attempt = context;
    struct mr_trial_status *status = attempt->status;
    status->done = attempt->work(attempt->sweep_trial, status, &status->error);
    return 0;
}

/* Passes on the child's progress, and stops the child when a launch is past its deadline. */
static bool follow_child(void *context, double unused)
{
    (void)unused;
    struct attempt *attempt = context;
    struct mr_error cancelled;
    double now_ms = mr_now_ms();
    attempt->is_late = now_ms > attempt->status->deadline_ms;
    return !attempt->is_late &&
           mr_monitor_check(attempt->monitor, attempt->status->progress, &cancelled);
}

/* False if it was cancelled or could not start. Otherwise the status says how the child ended. */
static bool supervise(struct attempt attempt, struct mr_error *error)
{
    struct mr_trial_status *status = attempt.status;
    status->running = MR_NO_CANDIDATE;
    status->deadline_ms = HUGE_VAL;
    mr_error_set(&status->error, "the process that runs the kernel ended early");
    /* A kernel's printf would repeat with every sample, so only failed assertions are shown. */
    struct mr_process_request request = {
        .function = do_work, .context = &attempt, .output = MR_KEEP_ERROR_TAIL};
    g_auto(mr_process) process = {0};
    bool ended =
        mr_process_start(&process, &request, error) &&
        mr_process_finish(&process, HUGE_VAL, &(struct mr_monitor){follow_child, &attempt}, error);
    fputs(ended ? process.err : "", stderr);
    if (attempt.is_late) {
        mr_error_set(&status->error, "it ran past the limit of %g s, which --time-limit sets",
                     attempt.sweep_trial->time_limit_ms / 1e3);
    } else if (process.signal) {
        mr_error_set(&status->error, "the process that runs the kernel ended: %s",
                     strsignal(process.signal));
    }
    return ended || attempt.is_late;
}

static bool any_left(const struct mr_sweep_trial *sweep_trial, const struct mr_trial_status *status)
{
    bool left = false;
    for (size_t i = 0; i < sweep_trial->count; i++) {
        left |= !status->result.outcomes[i].failed;
    }
    return left && !(sweep_trial->needs_control && status->result.outcomes[0].failed);
}

bool mr_trial_parent_run(const struct mr_sweep_trial *sweep_trial, const struct mr_monitor *monitor,
                         struct mr_sweep_trial_result *result, struct mr_error *error)
{
    struct mr_trial_status *status = mr_shared_memory_create(sizeof *status, NULL, error);
    if (!status) {
        return false;
    }
    bool ok = true;
    while (ok && !status->done && any_left(sweep_trial, status)) {
        ok = supervise((struct attempt){mr_trial_child_run, sweep_trial, status, monitor, false},
                       error);
        if (ok && !status->done && status->running == MR_NO_CANDIDATE) {
            ok = MR_FAIL(error, "%s", status->error.message);
        } else if (ok && !status->done) {
            status->result.outcomes[status->running].failed = true;
            status->result.outcomes[status->running].note = status->error;
        }
    }
    *result = status->result;
    munmap(status, sizeof *status);
    return ok;
}

static bool describe_device(const struct mr_sweep_trial *sweep_trial,
                            struct mr_trial_status *status, struct mr_error *error)
{
    const struct mr_device *device = mr_device_open(&sweep_trial->device, error);
    if (device) {
        status->description = (struct mr_device){.spec = device->spec, .info = device->info};
    }
    return device != NULL;
}

bool mr_trial_parent_probe(const struct mr_device_spec *spec, struct mr_device *description,
                           struct mr_error *error)
{
    struct mr_trial_status *status = mr_shared_memory_create(sizeof *status, NULL, error);
    if (!status) {
        return false;
    }
    struct mr_sweep_trial sweep_trial = {.device = *spec};
    bool ok = supervise((struct attempt){describe_device, &sweep_trial, status, &mr_console_monitor,
                                         false},
                        error) &&
              (status->done || MR_FAIL(error, "%s", status->error.message));
    *description = status->description;
    munmap(status, sizeof *status);
    return ok;
}
