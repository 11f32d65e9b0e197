/* Renders a scene to files, in strips, so that memory does not grow with its height. */
#ifndef MR_RENDER_IMAGE_H
#define MR_RENDER_IMAGE_H

#include "render/output.h"
#include "render/palette.h"
#include "render/pass.h"

struct mr_image {
    struct mr_scene scene;
    const struct mr_variant *variant;
    const struct mr_palette *palette;
    struct mr_output *png, *counts; /* open, or NULL; the caller commits them */
};

/* Adds the time of the iteration pass to `kernel_ms`. */
bool mr_image_render(const struct mr_image *image, struct mr_renderer *renderer,
                     const struct mr_watch *watch, double *kernel_ms, struct mr_error *error);

#endif
