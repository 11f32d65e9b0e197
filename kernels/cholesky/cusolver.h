/* cuSOLVER as a baseline: cusolver.c, or cusolver_absent.c in a build without it. */
#ifndef MR_KERNELS_CHOLESKY_CUSOLVER_H
#define MR_KERNELS_CHOLESKY_CUSOLVER_H

#include "kernels/device/device.h"

struct mr_cusolver;

/* Loads the library, which is large and is never unloaded. NULL on failure. */
struct mr_cusolver *mr_cusolver_open(struct mr_device *device, struct mr_error *error);

/* Takes NULL. */
void mr_cusolver_close(struct mr_cusolver *cusolver);

/* Fails if cuSOLVER has refused a call since the last check. */
bool mr_cusolver_check(struct mr_cusolver *cusolver, struct mr_error *error);

#endif
