#include "app/tools/toolchain/gpu_arch.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/process.h"
#include "kernels/shared_library.h"

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

int mr_gpu_arch_from_name(const char *name)
{
    return (int)strtol(name + strlen("sm_"), NULL, 10);
}

bool mr_gpu_arch_runs_on(int arch, int card)
{
    return arch / 10 == card / 10 && arch <= card;
}

int mr_gpu_arch_distance(int arch, int card)
{
    return abs(arch - card) + (mr_gpu_arch_runs_on(arch, card) ? 0 : MR_ARCH_FAR);
}

int mr_gpu_arch(const struct mr_device *device)
{
    bool is_card = device && device->spec.kind == MR_DEVICE_CUDA;
    return is_card ? mr_gpu_arch_from_name(device->info.detail) : 0;
}

/* The driver answers this without the context that opening a device would make. */
static int ask_driver(const void *argument)
{
    (void)argument;
    int (*start)(unsigned flags) = NULL;
    int (*ask)(int *value, int attribute, int card) = NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int major = 0;
    int minor = 0;
    if (driver && mr_library_bind(driver, "cuInit", &start) &&
        mr_library_bind(driver, "cuDeviceGetAttribute", &ask) && start(0) == 0 &&
        ask(&major, CAPABILITY_MAJOR, 0) == 0 && ask(&minor, CAPABILITY_MINOR, 0) == 0) {
        dprintf(STDOUT_FILENO, "%d%d", major, minor);
    }
    return 0;
}

int mr_gpu_arch_of_first_card(void)
{
    struct mr_error error;
    struct mr_process process;
    bool asked = mr_process_call(&process, ask_driver, NULL, 20, &error);
    int arch = asked ? (int)strtol(process.out, NULL, 10) : 0;
    mr_process_destroy(&process);
    return arch;
}
