/*
 * Linked with --wrap into mandelroll_faulty. MR_FAULT="CALL CODE N" makes that call of the CUDA
 * runtime fail with that code from its Nth use on.
 */
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static cudaError_t fault(const char *call)
{
    static atomic_long uses;
    const char *plan = getenv("MR_FAULT");
    if (!plan || strncmp(plan, call, strlen(call)) != 0) {
        return cudaSuccess;
    }
    char *rest = NULL;
    long code = strtol(plan + strlen(call), &rest, 10);
    return ++uses >= strtol(rest, NULL, 10) ? (cudaError_t)code : cudaSuccess;
}

/* NOLINTBEGIN(bugprone-*, cert-dcl*): the linker sets these names */
#define WRAP(call, parameters, arguments)                                                          \
    cudaError_t __real_##call parameters;                                                          \
    cudaError_t __wrap_##call parameters;                                                          \
    cudaError_t __wrap_##call parameters                                                           \
    {                                                                                              \
        cudaError_t code = fault(#call);                                                           \
        return code ? code : __real_##call arguments;                                              \
    }

WRAP(cudaGLGetDevices, (unsigned *count, int *cards, unsigned most, unsigned which),
     (count, cards, most, which))
WRAP(cudaGraphicsGLRegisterBuffer, (cudaGraphicsResource_t * out, unsigned buffer, unsigned flags),
     (out, buffer, flags))
WRAP(cudaGraphicsMapResources, (int count, cudaGraphicsResource_t *resources, cudaStream_t stream),
     (count, resources, stream))
WRAP(cudaEventElapsedTime, (float *time_ms, cudaEvent_t start, cudaEvent_t stop),
     (time_ms, start, stop))
/* NOLINTEND(bugprone-*, cert-dcl*) */
