/*
 * Pictures that are small enough to hold whole, such as thumbnails. Each is RGBA rows from the top,
 * for the caller to free; or NULL. Any thread may make them.
 */
#ifndef MR_RENDER_PICTURE_SMALL_PICTURE_H
#define MR_RENDER_PICTURE_SMALL_PICTURE_H

#include "render/colour/palette.h"
#include "render/place/view.h"
#include "render/support/progress_monitor.h"

/* Opens its own handle on the device. */
uint32_t *mr_small_picture_render(const struct mr_view *view, const struct mr_palette *palette,
                                  struct mr_size size, uint32_t samples,
                                  const struct mr_device_spec *spec,
                                  const struct mr_monitor *monitor, struct mr_error *error);

/* The middle of a PNG, scaled to fill this size. A PNG too large to hold in memory is refused. */
uint32_t *mr_small_picture_read(const char *path, struct mr_size size, struct mr_error *error);

#endif
