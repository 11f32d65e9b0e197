/*
 * A small watcher process stands between this process and each child. The child leads a process
 * group, so that one signal ends everything that it starts. That also hides it from Ctrl+C, so the
 * watcher kills the group once this process has gone.
 *
 * Other threads may hold locks at the fork. The watcher, and the child until its exec, therefore
 * make only system calls: they use no stdio, no GLib and no allocator.
 */
#include "app/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/support/console.h"
#include "app/support/shared_memory.h"
#include "kernels/clock.h"

#define THIS_PROGRAM "/proc/self/exe" /* even if the file has been replaced meanwhile */
#define ROLE_FLAG "--child"
#define POLL_MS 2
#define TAIL_BYTES 8192

/* Memory that the parent, the watcher and the child share. */
struct mr_process_link {
    pid_t parent;
    int out, err; /* files in memory, which unlike pipes never fill up */
    bool keeps_tails;
    char program[200];
    double start_ms;
    atomic_bool must_stop;       /* from the parent */
    int wait_status, exec_errno; /* for the parent, once the watcher has ended */
};

static off_t size_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? status.st_size : 0;
}

/* Gives back the memory of all but the file's tail. */
static void drop_head(int file)
{
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              MAX(size_of(file) - TAIL_BYTES, 0));
}

static _Noreturn void be_child(const struct mr_process_request *request, char *const *arguments,
                               struct mr_process_link *link)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the watcher itself is killed */
    if (request->passed) {
        int second = fcntl(request->passed[1], F_DUPFD_CLOEXEC, 10); /* either may be 8 or 9 now */
        dup2(fcntl(request->passed[0], F_DUPFD_CLOEXEC, 10), 8);
        dup2(second, 9);
    }
    if (request->function) {
        _exit(request->function(request->context));
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a program has a name. */
    execvpe(arguments[0], arguments, request->environment ? request->environment : environ);
    link->exec_errno = errno;
    _exit(1);
}

static _Noreturn void be_cleaner(const struct mr_process_request *request,
                                 const struct mr_process_link *link)
{
    closefrom(STDIN_FILENO);
    while (!link->must_stop && getppid() == link->parent) {
        poll(NULL, 0, POLL_MS);
    }
    _exit(link->must_stop ? 0 : request->function(request->context));
}

/* The watcher waits even for a child that it has killed, so that the GPU is free afterwards. */
static _Noreturn void be_watcher(const struct mr_process_request *request, char *const *arguments,
                                 struct mr_process_link *link)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(request->input ? *request->input : null, STDIN_FILENO);
    dup2(request->output == MR_KEEP_ERROR_TAIL ? null : link->out, STDOUT_FILENO);
    dup2(link->err, STDERR_FILENO);
    fcntl(link->out, F_SETFL, O_APPEND); /* or a script's `>/dev/stderr` leaves a gap of NULs */
    fcntl(link->err, F_SETFL, O_APPEND);
    signal(SIGCHLD, SIG_DFL); /* while it is ignored, exit statuses are lost */
    pid_t child = fork();
    if (child == 0) {
        be_child(request, arguments, link);
    }
    if (child < 0) {
        link->exec_errno = errno;
        _exit(0);
    }
    closefrom(STDERR_FILENO + 1);
    while (waitpid(child, &link->wait_status, WNOHANG) == 0) {
        if (link->must_stop || getppid() != link->parent) {
            kill(child, SIGKILL); /* the child may not be in its own group */
            kill(-child, SIGKILL);
        }
        if (link->keeps_tails) {
            drop_head(STDOUT_FILENO);
            drop_head(STDERR_FILENO);
        }
        poll(NULL, 0, POLL_MS);
    }
    kill(-child, SIGKILL); /* whatever the child left running */
    _exit(0);
}

static char **make_arguments(const struct mr_process_request *request)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (request->role) {
        g_strv_builder_add_many(words, THIS_PROGRAM, ROLE_FLAG, request->role->name, NULL);
    }
    if (request->arguments) {
        g_strv_builder_addv(words, (const char **)request->arguments);
    }
    return g_strv_builder_end(words);
}

bool mr_process_start(struct mr_process *process, const struct mr_process_request *request,
                      struct mr_error *error)
{
    struct mr_process_link *link = mr_shared_memory_create(sizeof *link, NULL, error);
    *process = (struct mr_process){.link = link};
    if (!link) {
        return false;
    }
    g_auto(GStrv) arguments = make_arguments(request);
    *link = (struct mr_process_link){.parent = getpid(),
                                     .out = memfd_create("out", MFD_CLOEXEC),
                                     .err = memfd_create("err", MFD_CLOEXEC),
                                     .keeps_tails = request->output != MR_KEEP_ALL_OUTPUT,
                                     .start_ms = mr_now_ms(),
                                     .wait_status = SIGKILL}; /* stays if the watcher is killed */
    g_strlcpy(link->program, arguments[0] ? arguments[0] : "a process", sizeof link->program);
    if (request->function && !request->is_cleanup) {
        fflush(NULL); /* or the copy could write the same bytes again */
    }
    pid_t watcher = link->out >= 0 && link->err >= 0 ? fork() : -1;
    if (watcher < 0) {
        return MR_FAIL(error, "cannot start a process: %s", strerror(errno));
    }
    /* The watcher must outlive a signal to our group. Both call setpgid, as either may be first. */
    setpgid(watcher, watcher);
    if (watcher == 0 && request->is_cleanup) {
        be_cleaner(request, link);
    } else if (watcher == 0) {
        be_watcher(request, arguments, link);
    }
    process->watcher = watcher;
    return true;
}

static bool has_ended(struct mr_process *process)
{
    if (waitpid(process->watcher, NULL, WNOHANG) != 0) {
        process->watcher = 0;
    }
    return process->watcher == 0;
}

static char *read_output(int file, bool only_tail, size_t *size, struct mr_error *error)
{
    off_t end = size_of(file);
    *size = (size_t)(only_tail ? MIN(end, TAIL_BYTES) : end);
    char *text = mr_allocate(*size + 1, 1, error);
    if (text && pread(file, text, *size, end - (off_t)*size) != (ssize_t)*size) {
        mr_error_set(error, "cannot read the %zu bytes that a child process wrote", *size);
        g_clear_pointer(&text, free);
    }
    return text;
}

bool mr_process_finish(struct mr_process *process, double limit_s, const struct mr_monitor *monitor,
                       struct mr_error *error)
{
    struct mr_process_link *link = process->link;
    double deadline_ms = mr_now_ms() + limit_s * 1e3;
    bool proceeds = true;
    for (bool ended = false; !ended;) {
        poll(NULL, 0, 1);
        ended = has_ended(process);
        proceeds = proceeds && mr_monitor_check(monitor ? monitor : &mr_console_monitor, 1, error);
        process->timed_out |= !ended && mr_now_ms() > deadline_ms;
        link->must_stop = process->timed_out || !proceeds;
    }
    process->elapsed_ms = mr_now_ms() - link->start_ms;
    process->signal = WIFSIGNALED(link->wait_status) ? WTERMSIG(link->wait_status) : 0;
    process->status = process->signal ? 128 + process->signal : WEXITSTATUS(link->wait_status);
    process->exec_errno = link->exec_errno;
    process->out = read_output(link->out, link->keeps_tails, &process->out_size, error);
    process->err = read_output(link->err, link->keeps_tails, &process->err_size, error);
    return proceeds && process->out && process->err &&
           (!link->exec_errno ||
            MR_FAIL(error, "cannot run %s: %s", link->program, strerror(link->exec_errno)));
}

bool mr_process_run(struct mr_process *process, const char *const *arguments, double limit_s,
                    struct mr_error *error)
{
    return mr_process_start(process, &(struct mr_process_request){.arguments = arguments}, error) &&
           mr_process_finish(process, limit_s, NULL, error);
}

void mr_process_destroy(struct mr_process *process)
{
    struct mr_process_link *link = process->link;
    if (link) {
        link->must_stop = true;
        while (process->watcher && !has_ended(process)) {
            poll(NULL, 0, 1);
        }
        close(link->out);
        close(link->err);
        munmap(link, sizeof *link);
    }
    free(process->out);
    free(process->err);
    *process = (struct mr_process){0};
}

void mr_process_take_role(char **argv, const struct mr_process_role *role)
{
    if (argv[0] && g_strcmp0(argv[1], ROLE_FLAG) == 0 && g_strcmp0(argv[2], role->name) == 0) {
        _exit(role->run(argv + 3));
    }
}
