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

/* Prints the first card's architecture. Unlike opening a device, this makes no CUDA context. */
static int ask_driver(void *unused)
{
    (void)unused;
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
    g_auto(mr_process) process = {0};
    bool asked =
        mr_process_start(&process, &(struct mr_process_request){.function = ask_driver}, &error) &&
        mr_process_finish(&process, 20, NULL, &error);
    return asked ? (int)strtol(process.out, NULL, 10) : 0;
}
