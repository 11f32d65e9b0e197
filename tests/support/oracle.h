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
uint32_t *oracle_julia_counts(const struct oracle_view *view, struct mr_point c);

/* The count of one point, in 256-bit arithmetic. */
uint32_t oracle_exact_count(double cr, double ci, double bailout, uint32_t limit);
uint32_t oracle_exact_julia_count(struct mr_point start, struct mr_point c, double bailout,
                                  uint32_t limit);

/* The count at (x, y), which may lie between pixels, with ample precision for the depth. */
uint32_t oracle_precise_count(const struct mr_view *view, struct mr_size size, double x, double y);

/* The product's scene for the same view. */
struct mr_scene oracle_scene(const struct oracle_view *view);

/* Runs a direct kernel on two tiles, each in slices of random lengths up to `longest`, or in one
 * slice for 0. */
void oracle_run_in_slices(struct mr_renderer *renderer, const struct mr_variant *variant,
                          const struct mr_scene *scene, struct mr_sample *field,
                          struct mr_point *state, uint32_t longest);

/* Fails the test unless the field, on the device, has these counts. */
void oracle_compare(struct mr_device *device, const struct mr_sample *field, const uint32_t *counts,
                    const struct oracle_view *view, const char *kernel);

#endif
