#include "app/explorer/user_loop/cpu_rehearsal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/explorer/user_loop/user_trial.h"

static void rehearse(struct mr_user_version *copy, const struct mr_user_version *version,
                     void (*compile)(struct mr_user_version *))
{
    struct mr_error ignored; /* the card's trial judges all but faults */
    struct mr_device_spec spec = {.kind = MR_DEVICE_CPU, .threads = 1};
    struct mr_device *device = mr_device_open(&spec, &ignored);
    if (!device) {
        return;
    }
    copy->device = *device;
    copy->scene_count = version->scene_count;
    memcpy(copy->scenes, version->scenes, sizeof copy->scenes);
    memccpy(copy->path, version->path, '\0', sizeof copy->path);
    memccpy(copy->text, version->text, '\0', sizeof copy->text);
    compile(copy);
    if (copy->compiled) {
        mr_user_trial_run(copy, device, &ignored);
    }
}

bool mr_cpu_rehearsal_start(struct mr_cpu_rehearsal *rehearsal,
                            const struct mr_user_version *version,
                            void (*compile)(struct mr_user_version *), struct mr_error *error)
{
    rehearsal->copy =
        mmap(NULL, sizeof *version, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    rehearsal->pid = rehearsal->copy == MAP_FAILED ? -1 : fork();
    if (rehearsal->pid == 0) {
        rehearse(rehearsal->copy, version, compile);
        _exit(0);
    }
    return rehearsal->pid > 0 || MR_FAIL(error, "cannot start a process: %s", strerror(errno));
}

/* The CPU's warp has one thread, so such a loop may trap or wait here, and be right on a card. */
static bool asks_about_the_card(const char *text)
{
    static const char *const words[] = {"__CUDA_ARCH__", "warpSize",     "blockDim",
                                        "gridDim",       "__activemask", "__ballot_sync"};
    for (size_t i = 0; i < MR_COUNT(words); i++) {
        if (strstr(text, words[i])) {
            return true;
        }
    }
    return false;
}

bool mr_cpu_rehearsal_finish(struct mr_cpu_rehearsal *rehearsal, struct mr_user_version *version)
{
    if (rehearsal->pid <= 0) {
        return true;
    }
    if (!version->compiled) {
        kill(rehearsal->pid, SIGKILL);
    }
    int status = 0;
    while (waitpid(rehearsal->pid, &status, 0) < 0 && errno == EINTR) {
    }
    struct mr_error fault;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool faulted = version->compiled &&
                   (number == SIGSEGV || number == SIGBUS || !asks_about_the_card(version->text)) &&
                   mr_user_version_fault(rehearsal->copy, number, &fault);
    if (faulted) {
        mr_error_set(&version->problem, "%s (on the CPU, before the card)", fault.message);
    }
    munmap(rehearsal->copy, sizeof *version);
    *rehearsal = (struct mr_cpu_rehearsal){0};
    return !faulted;
}
