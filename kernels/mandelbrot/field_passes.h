/* The passes that read a finished field. */
#ifndef MR_KERNELS_MANDELBROT_FIELD_PASSES_H
#define MR_KERNELS_MANDELBROT_FIELD_PASSES_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/common/colouring.h"
#include "kernels/mandelbrot/common/tally.h"

/* The most pixels in one launch of these passes: a 4K picture, which is quick on any card. */
#define MR_FIELD_PIECE ((size_t)1 << 23)

/* Loads the colouring kernels, so that their first timed launches do not. */
void mr_field_prepare(struct mr_device *device);

/* `elapsed_ms` may be NULL. */
bool mr_field_colour(struct mr_device *device, const struct mr_colouring *colouring,
                     double *elapsed_ms, struct mr_error *error);

/* `surveying->grid` is scratch memory on the device; the result goes to `grid`. */
bool mr_field_survey(struct mr_device *device, const struct mr_surveying *surveying,
                     struct mr_smooth_count *grid, struct mr_error *error);

/* `tallying->total` is scratch memory on the device; the result goes to `tally`. */
bool mr_field_tally(struct mr_device *device, const struct mr_tallying *tallying,
                    struct mr_tally *tally, struct mr_error *error);

#endif
