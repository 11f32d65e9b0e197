#include "kernels/device/cuda.h"
#include "render/gl/cuda_interop.h"

bool mr_cuda_interop_find_card(int *index, struct mr_error *error)
{
    *index = mr_cuda_count(error);
    return false;
}

void *mr_cuda_interop_register(struct mr_device *device, unsigned buffer, struct mr_error *error)
{
    (void)device;
    (void)buffer;
    mr_cuda_count(error);
    return NULL;
}

void mr_cuda_interop_release(struct mr_device *device, void *registration)
{
    (void)device;
    (void)registration;
}

bool mr_cuda_interop_colour(struct mr_device *device, void *registration,
                            struct mr_colouring colouring, double *elapsed_ms,
                            struct mr_error *error)
{
    (void)device;
    (void)registration;
    (void)colouring;
    *elapsed_ms = 0;
    return mr_cuda_count(error) > 0;
}

bool mr_cuda_interop_pin(struct mr_device *device, void *memory, size_t bytes)
{
    (void)device;
    (void)memory;
    (void)bytes;
    return false;
}

void mr_cuda_interop_unpin(struct mr_device *device, void *memory)
{
    (void)device;
    (void)memory;
}
