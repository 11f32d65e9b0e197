#include "kernels/cholesky/cusolver.h"

struct mr_cusolver *mr_cusolver_open(struct mr_device *device, struct mr_error *error)
{
    (void)device;
    mr_error_set(error, "this build was made without cuSOLVER's header");
    return NULL;
}

void mr_cusolver_close(struct mr_cusolver *cusolver)
{
    (void)cusolver;
}

bool mr_cusolver_check(struct mr_cusolver *cusolver, struct mr_error *error)
{
    (void)cusolver;
    return mr_cusolver_open(NULL, error) != NULL;
}
