#include "app/tools/tune/hook/driver.h"

#include "kernels/shared_library.h"

#define BIND(name) mr_library_bind(library, #name, (void *)&mr_driver.name)

struct mr_hook_driver mr_driver;

bool mr_driver_open(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    return (library && BIND(cuGetErrorString) && BIND(cuCtxGetDevice) && BIND(cuCtxSynchronize) &&
            BIND(cuStreamIsCapturing) && BIND(cuKernelGetFunction) && BIND(cuFuncGetModule) &&
            BIND(cuFuncGetAttribute) && BIND(cuFuncGetParamInfo) && BIND(cuModuleGetGlobal_v2) &&
            BIND(cuMemGetAddressRange_v2) && BIND(cuPointerGetAttributes) &&
            BIND(cuMemcpyDtoH_v2)) ||
           mr_hook_fail("saving a launch needs NVIDIA's driver 550 or later (%s)", dlerror());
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
