#include "app/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/support/console.h"
#include "app/support/scratch_folder.h"
#include "kernels/clock.h"
#include "kernels/portable.h"

#define POLL_MS 2

static int execute(const void *argument)
{
    char *const *arguments = argument;
    execvp(arguments[0], arguments);
    const char *cause = strerrordesc_np(errno); /* which, unlike strerror, takes no lock */
    (void)!write(STDERR_FILENO, cause, strlen(cause));
    return MR_CANNOT_RUN;
}

/*
 * The child leads a process group, so that one signal ends all that it starts. That also hides it
 * from Ctrl+C, so a guard in the group ends it once the parent has gone, however that happened.
 */
static _Noreturn void be_child(int (*function)(const void *), const void *argument, int input,
                               const int files[2], pid_t parent)
{
    setpgid(0, 0);
    dup2(files[0], STDOUT_FILENO);
    dup2(files[1], STDERR_FILENO);
    dup2(input >= 0 ? input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    pid_t worker = fork();
    if (worker == 0) {
        _exit(function(argument));
    }
    int status = 0;
    while (worker > 0 && waitpid(worker, &status, WNOHANG) == 0) {
        if (getppid() != parent) {
            kill(0, SIGKILL);
        }
        poll(NULL, 0, POLL_MS);
    }
    if (worker < 0) {
        _exit(MR_CANNOT_RUN);
    }
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

static void await(struct mr_process *process, pid_t child, double limit_s,
                  const struct mr_monitor *monitor)
{
    double start_ms = mr_now_ms();
    int status = 0;
    setpgid(child, child); /* whichever of the two gets there first */
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (!process->timed_out && (mr_now_ms() - start_ms > limit_s * 1e3 ||
                                    (monitor && !monitor->proceed(monitor->context, 1)))) {
            process->timed_out = true;
            kill(-child, SIGKILL);
        }
        poll(NULL, 0, POLL_MS);
    }
    process->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    process->elapsed_ms = mr_now_ms() - start_ms;
}

static void close_files(struct mr_child *child)
{
    for (size_t i = 0; i < MR_COUNT(child->files); i++) {
        if (child->files[i] >= 0) {
            close(child->files[i]);
        }
    }
    *child = (struct mr_child){0};
}

static bool start(struct mr_child *child, int (*function)(const void *argument),
                  const void *argument, int input, struct mr_error *error)
{
    /* Files in memory, unlike pipes, never fill up, and no other thread's child holds them open. */
    *child = (struct mr_child){
        .files = {memfd_create("out", MFD_CLOEXEC), memfd_create("err", MFD_CLOEXEC)}};
    pid_t parent = getpid();
    fflush(stdout); /* or the child could write it again */
    child->pid = child->files[0] >= 0 && child->files[1] >= 0 ? fork() : -1;
    if (child->pid == 0) {
        be_child(function, argument, input, child->files, parent);
    }
    if (child->pid < 0) {
        mr_error_set(error, "cannot start a process: %s", strerror(errno));
        close_files(child);
    }
    return child->pid > 0;
}

bool mr_child_start(struct mr_child *child, const char *const *arguments, int input,
                    struct mr_error *error)
{
    return start(child, execute, arguments, input, error);
}

bool mr_child_finish(struct mr_child *child, struct mr_process *process, double limit_s,
                     const struct mr_monitor *monitor, struct mr_error *error)
{
    *process = (struct mr_process){0};
    await(process, child->pid, limit_s, monitor);
    process->out = mr_read_descriptor(child->files[0], &process->out_size, error);
    process->err = mr_read_descriptor(child->files[1], &process->err_size, error);
    close_files(child);
    return process->out && process->err;
}

bool mr_process_call(struct mr_process *process, int (*function)(const void *argument),
                     const void *argument, double limit_s, struct mr_error *error)
{
    *process = (struct mr_process){0};
    struct mr_child child;
    return start(&child, function, argument, -1, error) &&
           mr_child_finish(&child, process, limit_s, &mr_console_monitor, error) &&
           mr_monitor_check(&mr_console_monitor, 1, error);
}

bool mr_process_try(struct mr_process *process, const char *const *arguments, double limit_s,
                    struct mr_error *error)
{
    return mr_process_call(process, execute, arguments, limit_s, error);
}

bool mr_process_run(struct mr_process *process, const char *const *arguments, double limit_s,
                    struct mr_error *error)
{
    return mr_process_try(process, arguments, limit_s, error) &&
           (process->status != MR_CANNOT_RUN ||
            MR_FAIL(error, "cannot run %s: %.200s", arguments[0], process->err));
}

void mr_process_destroy(struct mr_process *process)
{
    free(process->out);
    free(process->err);
    *process = (struct mr_process){0};
}
