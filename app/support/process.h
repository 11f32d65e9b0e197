/*
 * Child processes. No shell is involved. A child, and everything that it starts, is killed at its
 * time limit, when its work is cancelled, and when this process dies, even of SIGKILL. Any thread
 * may call these functions.
 */
#ifndef MR_APP_SUPPORT_PROCESS_H
#define MR_APP_SUPPORT_PROCESS_H

#include <glib.h>
#include <sys/types.h>

#include "render/support/progress_monitor.h"

/*
 * A job that this program does in a child, started afresh from its executable. Unlike a forked
 * copy, such a child can start CUDA after its parent has, and inherits no other thread's locks.
 */
struct mr_process_role {
    const char *name;
    int (*run)(char **arguments); /* returns the exit status */
};

enum mr_process_output {
    MR_KEEP_ALL_OUTPUT,
    MR_KEEP_TAILS,      /* the last few kilobytes of each stream */
    MR_KEEP_ERROR_TAIL, /* the last few kilobytes of standard error only */
};

/* What a child runs: a program, a role or a function. */
struct mr_process_request {
    const char *const *arguments; /* NULL-terminated; with no role, the first is found on PATH */
    const struct mr_process_role *role;

    /*
     * Runs in a forked copy of this process, and returns the exit status. No other thread may be
     * at work, since the copy would wait for ever for a lock which that thread held.
     */
    int (*function)(void *context);
    void *context;

    /* If set, `function` runs only if this process dies before mr_process_destroy is called. */
    bool is_cleanup;

    const int *input;   /* the descriptor for standard input; NULL for none */
    char **environment; /* NULL for that of this process */
    enum mr_process_output output;
    const int *passed; /* NULL, or two descriptors that the child gets as numbers 8 and 9 */
};

/* Zeroed, it is no process. Destroy it whether or not a call succeeds, or use g_auto. */
typedef struct mr_process {
    /* The result of mr_process_finish. */
    char *out, *err; /* each with a zero byte after it */
    size_t out_size, err_size;
    int signal;     /* the signal that ended the child, or 0 if it exited */
    int status;     /* its exit status; after a signal, 128 plus the signal */
    int exec_errno; /* why the program could not be run, or 0 */
    bool timed_out;
    double elapsed_ms;

    pid_t watcher; /* not 0 between start and finish */
    struct mr_process_link *link;
} mr_process;

bool mr_process_start(struct mr_process *process, const struct mr_process_request *request,
                      struct mr_error *error);

/*
 * Waits for the child, and kills it after `limit_s`. False if the program could not be run, or if
 * the monitor cancels; a NULL monitor cancels after Ctrl+C. Otherwise see `status` and `timed_out`.
 */
bool mr_process_finish(struct mr_process *process, double limit_s, const struct mr_monitor *monitor,
                       struct mr_error *error);

/* Starts and finishes a program that has no input, and keeps all its output. */
bool mr_process_run(struct mr_process *process, const char *const *arguments, double limit_s,
                    struct mr_error *error);

/* Kills the child if it still runs. */
void mr_process_destroy(struct mr_process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_process, mr_process_destroy)

/* Call it first in main(), for each role. If this process has that role, it runs it and exits. */
void mr_process_take_role(char **argv, const struct mr_process_role *role);

#endif
