/*
 * The hook as the library that CUDA_INJECTION64_PATH names, which the driver loads as it starts.
 * This copy marks the start and the end of each process that uses CUDA, and times a survey.
 */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "app/tools/tune/hook/kernel_times.h"

__attribute__((visibility("default"))) int InitializeInjection(void);

static pid_t hooked; /* the process that started CUDA; the exit handler ignores its forks */

static void *end_when_stuck(void *unused)
{
    uint64_t ns = mr_record_next(mr_hook.request, NULL, MR_RECORD_PATIENCE)->nanoseconds;
    struct timespec left = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    (void)unused;
    while (nanosleep(&left, &left) != 0) {
    }
    mr_record_append_text(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_STUCK}, "");
    _exit(0);
}

static void on_exit_of_program(void)
{
    pthread_t watchdog;
    if (getpid() != hooked) {
        return;
    }
    if (pthread_create(&watchdog, NULL, end_when_stuck, NULL) == 0) {
        pthread_detach(watchdog);
    }
    if (!mr_hook.target) {
        mr_kernel_times_flush();
    }
    mr_record_append_text(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_END}, "");
}

/* Whatever fails here, the program runs as it would have. */
int InitializeInjection(void)
{
    char executable[PATH_MAX] = "";
    if (hooked || !mr_hook_open()) {
        return 1;
    }
    hooked = getpid();
    ssize_t length = readlink("/proc/self/exe", executable, sizeof executable);
    mr_record_append(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_START}, executable,
                     length > 0 ? (size_t)length : 0);
    if (mr_hook.target || mr_kernel_times_start()) {
        atexit(on_exit_of_program);
    }
    return 1;
}
