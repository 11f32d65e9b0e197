#include "app/explorer/user_loop/user_code.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/tools/user_compile/user_compile.h"
#include "kernels/shared_library.h"

#define WARP_COLUMNS 8U

static void *open_library(int descriptor, int flags)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return dlopen(path, RTLD_NOW | flags);
}

/* Loads the library from memory, since the temporary folder may be mounted noexec. */
static bool load_cpu(struct mr_user_code *code, const struct mr_user_version *version,
                     struct mr_error *error)
{
    code->descriptor = memfd_create("loop", MFD_CLOEXEC);
    if (write(code->descriptor, version->image, version->image_size) !=
        (ssize_t)version->image_size) {
        return MR_FAIL(error, "cannot load the loop: %s", strerror(errno));
    }
    code->library = open_library(code->descriptor, 0);
    return (code->library &&
            mr_library_bind(code->library, MR_USER_KERNEL_SYMBOL, (void *)&code->task)) ||
           MR_FAIL(error, "cannot load the loop: %s", dlerror());
}

bool mr_user_code_load(struct mr_user_code *code, const struct mr_user_version *version,
                       struct mr_device *device, struct mr_error *error)
{
    /* The kernel takes the slice in two parts: see SliceRest in pixel_kernel.cuh. */
    *code = (struct mr_user_code){.arguments = {&code->slice.plane, &code->slice.bailout_squared}};
    struct mr_loader_program program = {.image = version->image, .entry = MR_USER_KERNEL_SYMBOL};
    struct mr_launch_shape shape = {
        .block = {WARP_COLUMNS, MR_BLOCK_ROWS, MR_BLOCK_COLUMNS / WARP_COLUMNS}};
    return device->spec.kind == MR_DEVICE_CPU
               ? load_cpu(code, version, error)
               : mr_cuda_loader.load(device, &program, &shape, code->arguments, &code->loaded,
                                     error);
}

void mr_user_code_unload(struct mr_user_code *code, struct mr_device *device)
{
    if (code->loaded.module) {
        mr_cuda_loader.unload(device, &code->loaded);
    }
    if (code->library) {
        dlclose(code->library);
    }
    /*
     * If the library stays loaded, its descriptor stays open. If it were closed, a later version
     * could get the same descriptor number, and dlopen would return this old library for it.
     */
    if (code->descriptor > 0 && !open_library(code->descriptor, RTLD_NOLOAD)) {
        close(code->descriptor);
    }
    *code = (struct mr_user_code){0};
}

bool mr_user_code_run(struct mr_user_code *code, struct mr_device *device,
                      const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error)
{
    struct mr_tile tile = slice->tile;
    if (code->task) {
        struct mr_kernel kernel = {.cpu = MR_SAME_CPU_TASK(code->task)};
        struct mr_cpu_slice work = {*slice, device->spec.threads};
        struct mr_launch launch = {&kernel, &work, mr_task_pixels_task_count(tile, work.team)};
        return mr_device_run(device, &launch, elapsed_ms, error);
    }
    code->slice = *slice;
    mr_cuda_loader_set_grid(&code->loaded,
                            (struct mr_extent){MR_DIVIDE_UP(tile.width, MR_BLOCK_COLUMNS),
                                               MR_DIVIDE_UP(tile.height, MR_BLOCK_ROWS), 1});
    return mr_cuda_loader.run(device, &code->loaded, elapsed_ms, error);
}
