/* A fit is a few percentiles of a view's escape counts, over which a palette is spread. */
#ifndef MR_RENDER_COLOUR_FIT_H
#define MR_RENDER_COLOUR_FIT_H

#include "kernels/mandelbrot/field_passes.h"

/* A field is measured on a grid of this many pixels across and down, whatever its shape. */
#define MR_FIT_COLUMNS 96U
#define MR_FIT_ROWS 54U

enum { MR_FIT_LOW, MR_FIT_MEDIAN, MR_FIT_UPPER, MR_FIT_HIGH, MR_FIT_COUNTS };

/* Plain data. A zeroed struct means that there is no fit. */
struct mr_fit {
    double counts[MR_FIT_COUNTS]; /* the smooth counts at the percentiles 1, 50, 75 and 99 */
};

bool mr_fit_is_set(const struct mr_fit *fit);
bool mr_fit_equal(const struct mr_fit *a, const struct mr_fit *b);

/* Checks a fit that was read from a file. */
bool mr_fit_check(const struct mr_fit *fit, struct mr_error *error);

/* The fit of these counts, which are reordered. It is zeroed if there are too few counts. */
struct mr_fit mr_fit_of_counts(double *counts, size_t count);

/* The fit for a view in which too few pixels escape. It assumes counts near the limit. */
struct mr_fit mr_fit_of_limit(uint32_t limit);

/* Measures the fit from the escaped pixels of a field in device memory. */
bool mr_fit_measure(struct mr_fit *fit, struct mr_device *device, const struct mr_sample *field,
                    uint32_t width, uint32_t height, struct mr_buffer *scratch,
                    struct mr_error *error);

/* Moves the fit a share of the way, from 0 to 1, towards the other fit. */
void mr_fit_approach(struct mr_fit *fit, const struct mr_fit *other, double share);

struct mr_fit_curve mr_fit_to_curve(const struct mr_fit *fit, double stretch);

#endif
