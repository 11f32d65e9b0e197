/* The picture as docs/kernels.md defines it, in plain code that the kernels do not share. */
#ifndef MR_TESTS_ORACLE_H
#define MR_TESTS_ORACLE_H

#include "render/compute/renderer.h"

struct oracle_view {
    double re, im, span, angle_degrees, bailout;
    bool mirror;
    uint32_t width, height, limit;
};

/* Returns every pixel's count, row by row, for the caller to free. */
uint32_t *oracle_counts(const struct oracle_view *view);

/* The count of one c, in 256-bit arithmetic. */
uint32_t oracle_exact_count(double cr, double ci, double bailout, uint32_t limit);

/* The count at (x, y), which may lie between pixels, with ample precision for the depth. */
uint32_t oracle_precise_count(const struct mr_view *view, struct mr_size size, double x, double y);

/* The product's scene for the same view. */
struct mr_scene oracle_scene(const struct oracle_view *view);

/* Fails the test unless the field, on the device, has these counts. */
void oracle_compare(struct mr_device *device, const struct mr_sample *field, const uint32_t *counts,
                    const struct oracle_view *view, const char *kernel);

#endif
