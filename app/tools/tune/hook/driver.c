#include "app/tools/tune/hook/driver.h"

#include <pthread.h>

#include "kernels/shared_library.h"

#define BIND(name) mr_library_bind(library, #name, (void *)&mr_driver.name)

struct mr_hook_driver mr_driver;

static bool is_open;

/* A plain dlopen would load a second driver, beside the auditor's own C library. */
static void bind_all(void)
{
    void *library = dlmopen(LM_ID_BASE, "libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    is_open =
        (library && BIND(cuGetErrorString) && BIND(cuCtxGetDevice) && BIND(cuCtxSynchronize) &&
         BIND(cuStreamIsCapturing) && BIND(cuKernelGetFunction) && BIND(cuFuncGetName) &&
         BIND(cuFuncGetModule) && BIND(cuFuncGetAttribute) && BIND(cuFuncGetParamInfo) &&
         BIND(cuModuleGetGlobal_v2) && BIND(cuMemGetAddressRange_v2) &&
         BIND(cuPointerGetAttributes) && BIND(cuMemcpyDtoH_v2)) ||
        mr_hook_fail("saving a launch needs NVIDIA's driver 550 or later");
}

bool mr_driver_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bind_all);
    return is_open;
}

const char *mr_driver_parameter(const struct mr_hooked_launch *launch, size_t index, size_t *size)
{
    size_t offset = 0;
    if ((!launch->parameters && !launch->block) ||
        mr_driver.cuFuncGetParamInfo(launch->function, index, &offset, size) != CUDA_SUCCESS) {
        return NULL;
    }
    return launch->parameters ? launch->parameters[index] : launch->block + offset;
}

bool mr_driver_check(CUresult code, const char *doing)
{
    const char *text = NULL;
    if (code == CUDA_SUCCESS) {
        return true;
    }
    mr_driver.cuGetErrorString(code, &text);
    return mr_hook_fail("CUDA error %d in the program while %s: %s", (int)code, doing,
                        text ? text : "unknown");
}
