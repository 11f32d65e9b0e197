#include "render/image.h"

#include <stdlib.h>

#include "render/formats/npy_writer.h"
#include "render/formats/png_writer.h"

#define STRIP_PIXELS (1U << 21)

struct strips {
    const struct mr_image *image;
    struct mr_renderer *renderer;
    struct mr_buffer field, pixels, palette;
    void *host; /* a strip's samples, or its pixels */
    struct mr_png_writer png;
};

static bool begin(struct strips *strips, size_t count, struct mr_error *error)
{
    const struct mr_image *image = strips->image;
    struct mr_device *device = strips->renderer->device;
    strips->host = mr_allocate(count, sizeof(struct mr_sample), error);
    if (!strips->host ||
        !mr_buffer_reserve(&strips->field, device, count * sizeof(struct mr_sample), error) ||
        (image->counts && !mr_npy_begin(image->counts, image->scene.size, error))) {
        return false;
    }
    return !image->png ||
           (mr_buffer_reserve(&strips->pixels, device, count * sizeof(uint32_t), error) &&
            mr_palette_upload(image->palette, &strips->palette, device, error) &&
            mr_png_writer_init(&strips->png, image->png, image->scene.size, NULL, 0, error));
}

static bool write_strip(struct strips *strips, struct mr_size size, struct mr_error *error)
{
    struct mr_device *device = strips->renderer->device;
    struct mr_colouring work = {strips->field.memory, strips->pixels.memory, mr_size_pixels(size),
                                strips->palette.memory};
    if (strips->image->counts &&
        !(mr_device_copy(device, strips->host, work.samples, work.count * sizeof *work.samples,
                         error) &&
          mr_npy_add(strips->image->counts, strips->host, work.count, error))) {
        return false;
    }
    return !strips->image->png ||
           (mr_field_colour(device, &work, NULL, error) &&
            mr_device_copy(device, strips->host, work.pixels, work.count * sizeof *work.pixels,
                           error) &&
            mr_png_writer_add(&strips->png, strips->host, size.height, error));
}

bool mr_image_render(const struct mr_image *image, struct mr_renderer *renderer,
                     const struct mr_watch *watch, double *kernel_ms, struct mr_error *error)
{
    struct mr_size size = image->scene.size;
    uint32_t rows = MR_MIN(STRIP_PIXELS / size.width / 8 * 8, size.height);
    struct strips strips = {.image = image, .renderer = renderer};
    bool ok = begin(&strips, (size_t)rows * size.width, error);
    for (uint32_t row = 0; ok && row < size.height; row += rows) {
        struct mr_scene strip = mr_scene_rows(&image->scene, row, MR_MIN(rows, size.height - row));
        struct mr_watch_part part = {watch, (double)row / size.height,
                                     (double)strip.size.height / size.height};
        struct mr_pass pass;
        mr_pass_begin(&pass, renderer, image->variant, &strip, strips.field.memory);
        ok = mr_pass_finish(&pass, &(struct mr_watch){mr_watch_part_proceed, &part}, error) &&
             write_strip(&strips, strip.size, error);
        *kernel_ms += pass.kernel_ms;
    }
    mr_png_writer_destroy(&strips.png);
    mr_buffer_destroy(&strips.palette, renderer->device);
    mr_buffer_destroy(&strips.pixels, renderer->device);
    mr_buffer_destroy(&strips.field, renderer->device);
    free(strips.host);
    return ok;
}
