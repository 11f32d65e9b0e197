#include "app/explorer/user_loop/user_version.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/process.h"
#include "app/support/shared_memory.h"
#include "app/tools/source/source_file.h"
#include "render/support/file_name.h"

#define BUILD_LIMIT_S 300

bool mr_user_is_file(const char *name)
{
    return mr_file_name_ends_in(name, ".cu");
}

bool mr_user_check_file(const char *path, struct mr_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        return MR_FAIL(error, "%.300s: %s", path, strerror(errno));
    }
    return S_ISREG(status.st_mode) || MR_FAIL(error, "%.300s: this is not an ordinary file", path);
}

static bool fill(struct mr_user_version *version, const struct mr_user_request *request,
                 struct mr_error *error)
{
    const char *path = request->path;
    version->device = request->device;
    version->scene_count = request->scene_count;
    memcpy(version->scenes, request->scenes, sizeof version->scenes);
    g_autofree char *text =
        mr_user_check_file(path, error) ? mr_source_file_read(path, error) : NULL;
    return text &&
           (realpath(path, version->path) || MR_FAIL(error, "%.300s: %s", path, strerror(errno))) &&
           (memccpy(version->text, text, '\0', sizeof version->text) ||
            MR_FAIL(error, "%.300s: a loop's file must be under 1 MB", path));
}

bool mr_user_version_fault(const struct mr_user_version *version, int number,
                           struct mr_error *fault)
{
    const char *deed = number == SIGSEGV || number == SIGBUS   ? "used an illegal address"
                       : number == SIGABRT                     ? "failed an assertion"
                       : number == SIGILL || number == SIGTRAP ? "trapped"
                                                               : NULL;
    bool is_endless = number == SIGALRM || number == SIGPROF;
    if (is_endless) {
        mr_error_set(fault, "an endless loop: with steps = %u, it had not returned after %g s",
                     version->steps, MR_USER_LAUNCH_LIMIT_S);
    } else if (deed) {
        mr_error_set(fault, "it %s, with steps = %u", deed, version->steps);
    }
    return version->compiled && (is_endless || deed);
}

/* For a child that did not live to say what went wrong. */
static void explain_end(struct mr_user_version *version, const struct mr_process *process)
{
    struct mr_error *problem = &version->problem;
    if (process->timed_out) {
        mr_error_set(problem, "compiling and trying it took more than %d s", BUILD_LIMIT_S);
    } else if (!process->signal) {
        mr_error_set(problem, "its trial ended early, with status %d", process->status);
    } else if (!mr_user_version_fault(version, process->signal, problem)) {
        mr_error_set(problem, "its trial was ended by a signal: %s", strsignal(process->signal));
    }
}

static bool run_child(struct mr_user_version *version, int memory, const struct mr_monitor *monitor,
                      struct mr_error *error)
{
    struct mr_process_request request = {.role =
                                             &(struct mr_process_role){.name = MR_USER_CHILD_ROLE},
                                         .input = &memory,
                                         .output = MR_KEEP_ERROR_TAIL};
    g_auto(mr_process) process = {0};
    bool ok = mr_process_start(&process, &request, error) &&
              mr_process_finish(&process, BUILD_LIMIT_S, monitor, error);
    if (ok && !version->passed && !version->problem.message[0]) {
        explain_end(version, &process);
    }
    return ok;
}

struct mr_user_version *mr_user_version_build(const struct mr_user_request *request,
                                              const struct mr_monitor *monitor,
                                              struct mr_error *error)
{
    int memory = -1;
    struct mr_user_version *version = mr_shared_memory_create(sizeof *version, &memory, error);
    if (version && fill(version, request, error) && run_child(version, memory, monitor, error)) {
        version->holders = 1;
        version->loop = mr_user_changes_find_loop(version->text);
    } else if (version) {
        munmap(version, sizeof *version);
        version = NULL;
    }
    close(memory);
    return version;
}

struct mr_user_version *mr_user_version_hold(struct mr_user_version *version)
{
    if (version) {
        version->holders++;
    }
    return version;
}

void mr_user_version_release(struct mr_user_version *version)
{
    if (version && --version->holders == 0) {
        munmap(version, sizeof *version);
    }
}

/*
 * gcc ignores an unroll pragma if its factor is missing or is a name, or if its loop has a compound
 * condition.
 */
static bool ignores_a_pragma(const char *log)
{
    return strstr(log, "ignoring loop annotation") ||
           (strstr(log, "-Wunknown-pragmas") && strstr(log, "#pragma unroll"));
}

struct mr_error mr_user_version_remarks(const struct mr_user_version *version)
{
    const struct mr_user_findings *findings = &version->findings;
    struct mr_error remarks = {""};
    if (!findings->fault.message[0]) {
        mr_error_set(
            &remarks, "%s%s%s%s%s",
            ignores_a_pragma(version->log) ? " The CPU's compiler ignores an unroll pragma here, "
                                             "so this time says nothing of it."
                                           : "",
            findings->rounding == MR_ROUNDS_TO_FLOATS ? " It rounds to single precision." : "",
            findings->skips ? " It stops early on points inside the set." : "",
            findings->misdraws_julia ? " " MR_USER_JULIA_REMARK : "",
            findings->loses_escape
                ? " It does not leave the z that escaped in *x and *y, so its colours are off."
                : "");
        mr_error_set(&remarks, "%s", remarks.message + (remarks.message[0] == ' '));
    }
    return remarks;
}
