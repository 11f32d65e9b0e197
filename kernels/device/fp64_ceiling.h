/* Measures a device's "ceilings": the most FP64, or FP32, instructions that it does in a second. */
#ifndef MR_KERNELS_DEVICE_FP64_CEILING_H
#define MR_KERNELS_DEVICE_FP64_CEILING_H

#include "kernels/device/device.h"

/* An instruction counts once for each lane of its vector or warp. Takes about 0.1 s. */
bool mr_ceiling_fp64(struct mr_device *device, double *per_second, struct mr_error *error);

/* FP32's ceiling over FP64's. Takes a few milliseconds. */
bool mr_ceiling_ratio(struct mr_device *device, double *ratio, struct mr_error *error);

/* Processors and cards such as the H100 have a ratio of about 2, and GeForces one of 32 or 64. */
static inline bool mr_ceiling_fp64_is_slow(double ratio)
{
    return ratio >= 8;
}

#endif
