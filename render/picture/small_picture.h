/*
 * Pictures that are small enough to hold whole, such as thumbnails. Each is RGBA rows from the top,
 * for the caller to free; or NULL. Any thread may make them.
 */
#ifndef MR_RENDER_PICTURE_SMALL_PICTURE_H
#define MR_RENDER_PICTURE_SMALL_PICTURE_H

#include "render/picture/supersampler.h"

struct mr_small_picture {
    const struct mr_view *view;
    const struct mr_palette *palette;
    struct mr_size size;
    uint32_t samples;
};

/*
 * A handle on the device, and its memory. Keeping them makes the next picture quick. Zeroed, it is
 * closed. It must not move while it is open, and one thread at a time uses it.
 */
struct mr_small_picture_device {
    struct mr_device *handle;
    struct mr_renderer renderer;
    struct mr_supersampler supersampler;
};

/* Opens the device, unless it is open already. */
uint32_t *mr_small_picture_render(const struct mr_small_picture *picture,
                                  struct mr_small_picture_device *device,
                                  const struct mr_device_spec *spec,
                                  const struct mr_monitor *monitor, struct mr_error *error);
void mr_small_picture_close(struct mr_small_picture_device *device);

/* The middle of a PNG, scaled to fill this size. A PNG too large to hold in memory is refused. */
uint32_t *mr_small_picture_read(const char *path, struct mr_size size, struct mr_error *error);

#endif
