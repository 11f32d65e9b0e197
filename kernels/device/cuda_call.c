#include "kernels/device/cuda_call.h"

bool mr_cuda_check(cudaError_t code, const char *doing, struct mr_error *error)
{
    if (code == cudaSuccess) {
        return true;
    }
    cudaGetLastError();
    return MR_FAIL(error, "CUDA error %d while %s: %s", (int)code, doing, cudaGetErrorString(code));
}

void mr_cuda_explain(cudaError_t code, int driver_version, struct mr_error *error)
{
    if (driver_version == 0) {
        mr_error_set(error, "no NVIDIA driver is installed");
    } else if (code == cudaErrorInsufficientDriver || code == cudaErrorUnsupportedPtxVersion) {
        mr_error_set(error,
                     "the NVIDIA driver is too old: it supports CUDA %d.%d, and this build needs "
                     "%d.%d",
                     driver_version / 1000, driver_version % 1000 / 10, CUDART_VERSION / 1000,
                     CUDART_VERSION % 1000 / 10);
    } else if (code == cudaErrorNoDevice) {
        mr_error_set(error, "the NVIDIA driver sees no card (is CUDA_VISIBLE_DEVICES set?)");
    } else if (code == cudaErrorNoKernelImageForDevice || code == cudaErrorInvalidDeviceFunction) {
        mr_error_set(
            error, "this build has no kernels for this card: rebuild with "
                   "-DCMAKE_CUDA_ARCHITECTURES=native, and with CUDA 12 if it is older than sm_75");
    } else {
        mr_cuda_check(code, "starting", error);
    }
}
