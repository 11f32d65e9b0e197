#include "app/explorer/user_loop/user_child.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/explorer/user_loop/first_error.h"
#include "app/explorer/user_loop/user_trial.h"
#include "app/support/shared_memory.h"
#include "app/tools/toolchain/built_in_cubin.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/user_compile/user_compile.h"
#include "kernels/clock.h"

static bool keep_code(struct mr_user_version *version, const struct mr_compiled *compiled,
                      struct mr_error *error)
{
    if (compiled->cubin_size > sizeof version->image) {
        return MR_FAIL(error, "its code and data must be under %zu MB",
                       sizeof version->image >> 20);
    }
    version->image_size = compiled->cubin_size;
    memcpy(version->image, compiled->cubin, compiled->cubin_size);
    snprintf(version->ptx, sizeof version->ptx, "%s", compiled->ptx ? compiled->ptx : "");
    struct mr_built_in_facts facts = {.registers = -1};
    struct mr_bytes cubin = {compiled->cubin, compiled->cubin_size};
    bool ok =
        !compiled->ptx || mr_built_in_facts_read(&facts, cubin, MR_USER_KERNEL_SYMBOL, NULL, error);
    version->registers = facts.registers;
    return ok;
}

static int compile(void *context)
{
    struct mr_user_version *version = context;
    const struct mr_device *device = &version->device;
    struct mr_user_source source = {version->path, version->text};
    struct mr_compiled compiled;
    struct mr_error error = {""};
    double start_ms = mr_now_ms();
    bool ok =
        device->spec.kind == MR_DEVICE_CPU
            ? mr_user_compile_cpu(&compiled, source, device->info.isa, version->compiler, &error)
            : mr_user_compile_cuda(&compiled, source, mr_gpu_arch(device), version->compiler,
                                   &error);
    version->compile_ms = mr_now_ms() - start_ms;
    snprintf(version->log, sizeof version->log, "%s", compiled.log ? compiled.log : "");
    version->line =
        compiled.rejected ? mr_first_error_read(version->log, version->path, &error) : 0;
    version->compiled = ok && keep_code(version, &compiled, &error);
    if (!version->compiled) {
        version->problem = error;
    }
    mr_compiled_destroy(&compiled);
    return 0;
}

/*
 * A rehearsal puts a loop that is meant for a card through the same trial on the CPU first. A fault
 * costs nothing there, while a fault on a card can hang the driver's OpenGL. Wrong results are
 * ignored here, and a loop that does not compile for the CPU is not rehearsed.
 */
static int rehearse(void *context)
{
    struct mr_user_version *copy = context;
    struct mr_error ignored;
    struct mr_device_spec spec = {.kind = MR_DEVICE_CPU, .threads = 1};
    struct mr_device *device = mr_device_open(&spec, &ignored);
    if (device) {
        copy->device = *device;
        compile(copy);
    }
    return copy->compiled && mr_user_trial_run(copy, device, &ignored) ? 0 : 1;
}

/* Returns the copy of the version that the rehearsal works on, or NULL on failure. */
static struct mr_user_version *start_rehearsal(struct mr_process *rehearsal,
                                               struct mr_user_version *version)
{
    struct mr_user_version *copy = mr_shared_memory_create(sizeof *copy, NULL, &version->problem);
    if (!copy) {
        return NULL;
    }
    copy->scene_count = version->scene_count;
    memcpy(copy->scenes, version->scenes, sizeof copy->scenes);
    g_strlcpy(copy->path, version->path, sizeof copy->path);
    g_strlcpy(copy->text, version->text, sizeof copy->text);
    struct mr_process_request request = {
        .function = rehearse, .context = copy, .output = MR_KEEP_ERROR_TAIL};
    return mr_process_start(rehearsal, &request, &version->problem) ? copy : NULL;
}

/* A loop that depends on the warp or grid may trap or hang on the CPU, yet be right on a card. */
static bool asks_about_the_card(const char *text)
{
    return g_regex_match_simple(
        "__CUDA_ARCH__|warpSize|blockDim|gridDim|__activemask|__ballot_sync", text, G_REGEX_RAW, 0);
}

/* False, with the version's problem set, if the loop did what would fault on a card too. */
static bool finish_rehearsal(struct mr_process *rehearsal, const struct mr_user_version *copy,
                             struct mr_user_version *version)
{
    struct mr_error fault;
    if (!mr_process_finish(rehearsal, INFINITY, NULL, &version->problem)) {
        return false;
    }
    int number = rehearsal->signal;
    bool faulted = (number == SIGSEGV || number == SIGBUS || !asks_about_the_card(version->text)) &&
                   mr_user_version_fault(copy, number, &fault);
    return !faulted ||
           MR_FAIL(&version->problem, "%s (on the CPU, before the card)", fault.message);
}

/* The compile and the rehearsal are forked before CUDA starts here, and run while it starts. */
static void compile_and_try(struct mr_user_version *version)
{
    g_auto(mr_process) rehearsal = {0};
    g_auto(mr_process) compiler = {0};
    bool is_for_card = version->device.spec.kind != MR_DEVICE_CPU;
    const struct mr_user_version *copy = is_for_card ? start_rehearsal(&rehearsal, version) : NULL;
    struct mr_process_request request = {.function = compile, .context = version};
    if ((is_for_card && !copy) || !mr_process_start(&compiler, &request, &version->problem)) {
        return;
    }
    struct mr_error error;
    struct mr_device_spec spec = version->device.spec;
    spec.threads = 1;
    struct mr_device *device = mr_device_open(&spec, &error);
    if (!mr_process_finish(&compiler, INFINITY, NULL, &version->problem) || !version->compiled ||
        (is_for_card && !finish_rehearsal(&rehearsal, copy, version))) {
        return;
    }
    version->passed = device && mr_user_trial_run(version, device, &error);
    if (!device) {
        mr_error_set(&version->problem, "a second process cannot try it: %s", error.message);
    } else if (!version->passed && strstr(error.message, "illegal memory access")) {
        mr_error_set(&version->problem, "it used an illegal address, with steps = %u",
                     version->steps);
    } else if (!version->passed) {
        version->problem = error;
    }
}

static int run(char **arguments)
{
    (void)arguments;
    struct mr_user_version *version = mr_shared_memory_map(STDIN_FILENO, sizeof *version);
    if (!version) {
        return 1;
    }
    /* The parent learns of a fault from the signal, so nothing may catch or block it. */
    static const int fatal[] = {SIGALRM, SIGPROF, SIGSEGV, SIGBUS, SIGFPE};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < MR_COUNT(fatal); i++) {
        signal(fatal[i], SIG_DFL);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    compile_and_try(version);
    return 0;
}

const struct mr_process_role mr_user_child_role = {MR_USER_CHILD_ROLE, run};
