#include "app/tools/sweep/trial_parent.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/tools/sweep/trial_child.h"
#include "kernels/clock.h"

#define POLL_MS 5

typedef bool child_work(const struct mr_sweep_trial *sweep_trial, struct mr_trial_status *status,
                        struct mr_error *error);

static struct mr_trial_status *open_status(struct mr_error *error)
{
    void *memory = mmap(NULL, sizeof(struct mr_trial_status), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        mr_error_set(error, "cannot share memory with a child process: %s", strerror(errno));
        return NULL;
    }
    return memory;
}

static _Noreturn void be_child(child_work *work, const struct mr_sweep_trial *sweep_trial,
                               struct mr_trial_status *status)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A kernel's printf would repeat with every sample, in the middle of the report. */
    status->done = freopen("/dev/null", "w", stdout)
                       ? work(sweep_trial, status, &status->error)
                       : MR_FAIL(&status->error, "cannot open /dev/null: %s", strerror(errno));
    _exit(0);
}

/* False if it was cancelled or could not start. Otherwise the status says how the child ended. */
static bool supervise(child_work *work, const struct mr_sweep_trial *sweep_trial,
                      struct mr_trial_status *status, const struct mr_monitor *monitor,
                      struct mr_error *error)
{
    status->running = MR_NOBODY;
    status->deadline_ms = HUGE_VAL;
    mr_error_set(&status->error, "the process that runs the kernel ended early");
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) {
        return MR_FAIL(error, "cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        be_child(work, sweep_trial, status);
    }
    int exit_status = 0;
    bool proceeds = true;
    bool late = false;
    while (waitpid(child, &exit_status, WNOHANG) == 0) {
        double now_ms = mr_now_ms();
        late = late || now_ms > status->deadline_ms;
        proceeds = proceeds && mr_monitor_check(monitor, status->progress, error);
        if (late || !proceeds) {
            kill(child, SIGKILL);
        }
        poll(NULL, 0, POLL_MS);
    }
    if (late) {
        mr_error_set(&status->error, "it ran past the limit of %g s, which --time-limit sets",
                     sweep_trial->time_limit_ms / 1e3);
    } else if (WIFSIGNALED(exit_status)) {
        mr_error_set(&status->error, "the process that runs the kernel ended: %s",
                     strsignal(WTERMSIG(exit_status)));
    }
    return proceeds;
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
    struct mr_trial_status *status = open_status(error);
    if (!status) {
        return false;
    }
    bool ok = true;
    while (ok && !status->done && any_left(sweep_trial, status)) {
        ok = supervise(mr_trial_child_run, sweep_trial, status, monitor, error);
        if (ok && !status->done && status->running == MR_NOBODY) {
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
    struct mr_trial_status *status = open_status(error);
    if (!status) {
        return false;
    }
    bool ok = supervise(describe_device, &(struct mr_sweep_trial){.device = *spec}, status, NULL,
                        error) &&
              (status->done || MR_FAIL(error, "%s", status->error.message));
    *description = status->description;
    munmap(status, sizeof *status);
    return ok;
}
