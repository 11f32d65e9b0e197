/* Renders a view to a PNG or to memory, and to an array of counts. */
#ifndef MR_RENDER_PICTURE_IMAGE_H
#define MR_RENDER_PICTURE_IMAGE_H

#include "render/formats/png_writer.h"
#include "render/picture/strip_renderer.h"

struct mr_image {
    const struct mr_view *view;
    struct mr_size size;
    const struct mr_variant *variant;
    const struct mr_palette *palette;
    uint32_t samples;
    struct mr_output *png, *counts; /* open, or NULL; the caller commits them */
    uint32_t *pixels;               /* with no PNG, room for the whole picture as RGBA; or NULL */
};

struct mr_image_result {
    double kernel_ms; /* in the iteration passes */
    bool any_escaped;
};

bool mr_image_render(const struct mr_image *image, struct mr_renderer *renderer,
                     const struct mr_monitor *monitor, struct mr_image_result *result,
                     struct mr_error *error);

/*
 * Begins `image->png` with the text chunks that let it be opened as a location. At most `threads`
 * threads will compress its pixels; 0 means every core.
 */
bool mr_image_begin_png(const struct mr_image *image, struct mr_png_writer *writer,
                        unsigned threads, struct mr_error *error);

#endif
