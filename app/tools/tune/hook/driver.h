/* The driver's functions that the hook calls, taken from the program's libcuda. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_DRIVER_H
#define MR_APP_TOOLS_TUNE_HOOK_DRIVER_H

#include "app/tools/tune/hook/hook_state.h"

/* The types are written out, since the cuda.h of older toolkits lacks some of these. */
struct mr_hook_driver {
    CUresult (*cuGetErrorString)(CUresult code, const char **text);
    CUresult (*cuCtxGetDevice)(CUdevice *device);
    CUresult (*cuCtxSynchronize)(void);
    CUresult (*cuStreamIsCapturing)(CUstream stream, CUstreamCaptureStatus *status);
    CUresult (*cuKernelGetFunction)(CUfunction *function, void *kernel);
    CUresult (*cuFuncGetName)(const char **symbol, CUfunction function);
    CUresult (*cuFuncGetModule)(CUmodule *module, CUfunction function);
    CUresult (*cuFuncGetAttribute)(int *value, CUfunction_attribute which, CUfunction function);
    CUresult (*cuFuncGetParamInfo)(CUfunction function, size_t index, size_t *offset, size_t *size);
    CUresult (*cuModuleGetGlobal_v2)(CUdeviceptr *address, size_t *bytes, CUmodule module,
                                     const char *symbol);
    CUresult (*cuMemGetAddressRange_v2)(CUdeviceptr *base, size_t *bytes, CUdeviceptr address);
    CUresult (*cuPointerGetAttributes)(unsigned count, CUpointer_attribute *which, void **values,
                                       CUdeviceptr address);
    CUresult (*cuMemcpyDtoH_v2)(void *to, CUdeviceptr from, size_t bytes);
};

extern struct mr_hook_driver mr_driver;

/* Fills in mr_driver at its first call. */
bool mr_driver_open(void);

struct mr_hooked_launch {
    CUfunction function;
    void **parameters; /* one by one; or NULL */
    const char *block; /* the parameters together, as PyCUDA gives them; or NULL */
    struct mr_launch_shape shape;
    uint64_t number;
};

/* The bytes of a parameter, or NULL after the last. */
const char *mr_driver_parameter(const struct mr_hooked_launch *launch, size_t index, size_t *size);

/* A failure goes into the journal. */
bool mr_driver_check(CUresult code, const char *doing);

#endif
