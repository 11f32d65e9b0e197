/* A version's machine code, loaded on a device and launched like a kernel. Not thread-safe. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_CODE_H
#define MR_APP_EXPLORER_USER_LOOP_USER_CODE_H

#include "app/explorer/user_loop/user_version.h"
#include "app/tools/toolchain/loader.h"
#include "kernels/mandelbrot/cpu/task_pixels.h"

/* Zeroed, nothing is loaded. The struct must not move while code is loaded. */
struct mr_user_code {
    struct mr_loaded loaded; /* CUDA */
    struct mr_slice slice;
    void *arguments[2];

    void *library; /* the CPU */
    int descriptor;
    mr_cpu_task *task;
};

/* Unload the code even if loading failed, and on the same device. */
bool mr_user_code_load(struct mr_user_code *code, const struct mr_user_version *version,
                       struct mr_device *device, struct mr_error *error);
void mr_user_code_unload(struct mr_user_code *code, struct mr_device *device);

bool mr_user_code_run(struct mr_user_code *code, struct mr_device *device,
                      const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error);

#endif
