#include "render/gl/cuda_interop.h"

#include <epoxy/gl.h> /* before CUDA's header, which would bring in another gl.h */

#include <cuda_gl_interop.h>

#include "kernels/device/cuda_call.h"

bool mr_cuda_interop_find_card(int *index, struct mr_error *error)
{
    unsigned count = 0;
    return mr_cuda_check(cudaGLGetDevices(&count, index, 1, cudaGLDeviceListAll),
                         "looking for the card that draws the window", error) &&
           (count > 0 || MR_FAIL(error, "no CUDA card draws the window"));
}

void *mr_cuda_interop_register(struct mr_device *device, unsigned buffer, struct mr_error *error)
{
    cudaGraphicsResource_t resource = NULL;
    mr_cuda_enter(device);
    cudaError_t code =
        cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard);
    return mr_cuda_check(code, "registering the pixel buffer", error) ? resource : NULL;
}

void mr_cuda_interop_release(struct mr_device *device, void *registration)
{
    mr_cuda_enter(device);
    cudaGraphicsUnregisterResource(registration);
    cudaGetLastError();
}

bool mr_cuda_interop_colour(struct mr_device *device, void *registration,
                            struct mr_colouring colouring, double *elapsed_ms,
                            struct mr_error *error)
{
    cudaGraphicsResource_t resource = registration;
    cudaStream_t stream = mr_cuda_enter(device);
    if (!mr_cuda_check(cudaGraphicsMapResources(1, &resource, stream), "mapping the pixel buffer",
                       error)) {
        return false;
    }
    void *pixels = NULL;
    size_t bytes = 0;
    bool ok = mr_cuda_check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource),
                            "mapping the pixel buffer", error) &&
              (bytes >= colouring.count * sizeof *colouring.pixels ||
               MR_FAIL(error, "the mapped pixel buffer is smaller than the picture"));
    colouring.pixels = pixels;
    ok = ok && mr_field_colour(device, &colouring, elapsed_ms, error);
    cudaError_t code = cudaGraphicsUnmapResources(1, &resource, stream);
    if (!ok) {
        cudaGetLastError();
        return false;
    }
    return mr_cuda_check(code, "unmapping the pixel buffer", error);
}

bool mr_cuda_interop_pin(struct mr_device *device, void *memory, size_t bytes)
{
    mr_cuda_enter(device);
    cudaError_t code = cudaHostRegister(memory, bytes, cudaHostRegisterDefault);
    cudaGetLastError();
    return code == cudaSuccess;
}

void mr_cuda_interop_unpin(struct mr_device *device, void *memory)
{
    mr_cuda_enter(device);
    cudaHostUnregister(memory);
    cudaGetLastError();
}
