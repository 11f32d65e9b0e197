/*
 * Linked with --wrap into mandelroll_faulty. MR_FAULT="CALL CODE N" makes that call of the CUDA
 * runtime fail with that code from its Nth use on; commas separate several such plans. After 700
 * or 702, which lose the context, all calls fail. Like a real error, each stays the thread's last
 * until it is fetched.
 */
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local cudaError_t last_error;

static cudaError_t fault(const char *call, atomic_long *uses)
{
    static atomic_long lasting;
    const char *plans = getenv("MR_FAULT");
    const char *plan = plans ? strstr(plans, call) : NULL;
    if (!plan || lasting) {
        return (cudaError_t)lasting;
    }
    char *rest = NULL;
    long code = strtol(plan + strlen(call), &rest, 10);
    if (++*uses < strtol(rest, NULL, 10)) {
        return cudaSuccess;
    }
    lasting = code == cudaErrorIllegalAddress || code == cudaErrorLaunchTimeout ? code : 0;
    return (cudaError_t)code;
}

/* NOLINTBEGIN(bugprone-*, cert-dcl*): the linker sets these names */
#define WRAP(call, parameters, arguments)                                                          \
    cudaError_t __real_##call parameters;                                                          \
    cudaError_t __wrap_##call parameters;                                                          \
    cudaError_t __wrap_##call parameters                                                           \
    {                                                                                              \
        static atomic_long uses;                                                                   \
        cudaError_t code = fault(#call, &uses);                                                    \
        last_error = code ? code : last_error;                                                     \
        return code ? code : __real_##call arguments;                                              \
    }

WRAP(cudaGetDeviceCount, (int *count), (count))
WRAP(cudaGLGetDevices, (unsigned *count, int *cards, unsigned most, unsigned which),
     (count, cards, most, which))
WRAP(cudaGraphicsGLRegisterBuffer, (cudaGraphicsResource_t * out, unsigned buffer, unsigned flags),
     (out, buffer, flags))
WRAP(cudaGraphicsMapResources, (int count, cudaGraphicsResource_t *resources, cudaStream_t stream),
     (count, resources, stream))
WRAP(cudaHostRegister, (void *memory, size_t bytes, unsigned flags), (memory, bytes, flags))
WRAP(cudaHostUnregister, (void *memory), (memory))
WRAP(cudaEventElapsedTime, (float *time_ms, cudaEvent_t start, cudaEvent_t stop),
     (time_ms, start, stop))

__typeof__(cudaGetLastError) __real_cudaGetLastError, __wrap_cudaGetLastError;

cudaError_t __wrap_cudaGetLastError(void)
{
    cudaError_t real = __real_cudaGetLastError();
    cudaError_t code = last_error ? last_error : real;
    last_error = cudaSuccess;
    return code;
}
/* NOLINTEND(bugprone-*, cert-dcl*) */
