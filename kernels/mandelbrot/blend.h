/* The pass that averages the colours of a pixel's samples. */
#ifndef MR_KERNELS_MANDELBROT_BLEND_H
#define MR_KERNELS_MANDELBROT_BLEND_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/common/blending.h"

/* Converts an sRGB value to linear light. Both run from 0 to 1. */
double mr_light_of_srgb(double encoded);

/* Uploads the table for mr_blending's `light`, unless the buffer already holds it. */
bool mr_blend_upload_light(struct mr_buffer *light, struct mr_device *device,
                           struct mr_error *error);

bool mr_blend(struct mr_device *device, const struct mr_blending *blending, struct mr_error *error);

#endif
