#include "kernels/device/cuda.h"

int mr_cuda_count(struct mr_error *error)
{
    mr_error_set(error, "this build has no CUDA (it was made without nvcc)");
    return 0;
}

const char *mr_cuda_build(void)
{
    return NULL;
}

struct mr_device *mr_cuda_open(const struct mr_device_spec *spec, struct mr_error *error)
{
    (void)spec;
    mr_cuda_count(error);
    return NULL;
}
