#include "app/explorer/user_loop/user_child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/explorer/user_loop/cpu_rehearsal.h"
#include "app/explorer/user_loop/first_error.h"
#include "app/explorer/user_loop/user_compile.h"
#include "app/explorer/user_loop/user_trial.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/gpu_arch.h"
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
    struct mr_cubin cubin = {0};
    const struct mr_cubin_kernel *kernel =
        compiled->ptx && mr_cubin_read(&cubin, compiled->cubin, compiled->cubin_size, error)
            ? mr_cubin_find(&cubin, MR_USER_KERNEL_SYMBOL, error)
            : NULL;
    version->registers = kernel ? kernel->registers : -1;
    mr_cubin_destroy(&cubin);
    return kernel || !compiled->ptx;
}

static void compile(struct mr_user_version *version)
{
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
}

/* The compile and the rehearsal have processes of their own, so that CUDA can start meanwhile. */
static void compile_and_try(struct mr_user_version *version)
{
    struct mr_cpu_rehearsal rehearsal = {0};
    if (version->device.spec.kind != MR_DEVICE_CPU &&
        !mr_cpu_rehearsal_start(&rehearsal, version, compile, &version->problem)) {
        return;
    }
    pid_t compiler = fork();
    if (compiler == 0) {
        compile(version);
        _exit(0);
    }
    if (compiler < 0) {
        mr_error_set(&version->problem, "cannot start a process: %s", strerror(errno));
        return;
    }
    struct mr_error error;
    struct mr_device_spec spec = version->device.spec;
    spec.threads = 1;
    struct mr_device *device = mr_device_open(&spec, &error);
    while (waitpid(compiler, NULL, 0) < 0 && errno == EINTR) {
    }
    if (!mr_cpu_rehearsal_finish(&rehearsal, version) || !version->compiled) {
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

void mr_user_child_run_if_called(int argc, char **argv)
{
    struct mr_user_version *version = NULL;
    struct stat status;
    if (argc != 2 || strcmp(argv[1], MR_USER_CHILD_FLAG) != 0 ||
        fstat(STDIN_FILENO, &status) != 0 || status.st_size != sizeof *version) {
        return;
    }
    version = mmap(NULL, sizeof *version, PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0);
    /* The parent reads the signal, which nothing may catch; and the loop may print without end. */
    static const int fatal[] = {SIGALRM, SIGPROF, SIGSEGV, SIGBUS, SIGFPE};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < MR_COUNT(fatal); i++) {
        signal(fatal[i], SIG_DFL);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (version == MAP_FAILED || !freopen("/dev/null", "w", stdout) ||
        !freopen("/dev/null", "w", stderr)) {
        _exit(1);
    }
    compile_and_try(version);
    _exit(0);
}
