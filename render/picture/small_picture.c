#include "render/picture/small_picture.h"

#include <math.h>
#include <png.h>

#include "render/picture/fit_probe.h"

#define MOST_READ_PIXELS 40000000

void mr_small_picture_close(struct mr_small_picture_device *device)
{
    if (device->renderer.device) {
        mr_supersampler_destroy(&device->supersampler);
        mr_renderer_destroy(&device->renderer);
    }
    mr_device_close(device->handle);
    device->handle = NULL;
}

static bool open_device(struct mr_small_picture_device *device, const struct mr_device_spec *spec,
                        struct mr_error *error)
{
    if (device->renderer.device && device->handle->spec.kind == spec->kind) {
        return true;
    }
    mr_small_picture_close(device);
    device->handle = mr_device_open(spec, error);
    device->supersampler = (struct mr_supersampler){.renderer = &device->renderer};
    return device->handle && mr_renderer_init(&device->renderer, device->handle, error);
}

uint32_t *mr_small_picture_render(const struct mr_small_picture *picture,
                                  struct mr_small_picture_device *device,
                                  const struct mr_device_spec *spec,
                                  const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_view *view = picture->view;
    const struct mr_variant *variant = mr_variant_for(NULL, view, picture->size);
    struct mr_renderer *renderer = &device->renderer;
    struct mr_supersampler *supersampler = &device->supersampler;
    struct mr_palette palette = *picture->palette;
    struct mr_scene scene;
    g_autofree uint32_t *pixels = mr_allocate(mr_size_pixels(picture->size), sizeof *pixels, error);
    bool ok =
        pixels && open_device(device, spec, error) &&
        mr_fit_probe_palette(&palette, renderer, view, picture->size, variant, monitor, error) &&
        mr_supersampler_set_palette(supersampler, &palette, error) &&
        mr_renderer_stage(renderer, view, picture->size, variant, monitor, &scene, error) &&
        mr_supersampler_begin(supersampler, &scene, variant, picture->samples, error) &&
        mr_supersampler_advance(supersampler, picture->samples, monitor, error) &&
        mr_supersampler_read(supersampler, pixels, error);
    return ok ? g_steal_pointer(&pixels) : NULL;
}

struct range {
    size_t from, to;
};

/* The file's pixels, along one side, that one pixel of the small picture covers: at least one. */
static struct range under(uint32_t index, uint32_t count, uint32_t side, double scale)
{
    double from = fmin(fmax(side / 2.0 + (index - count / 2.0) * scale, 0), side - 1);
    return (struct range){(size_t)from, (size_t)fmin(fmax(from + scale, floor(from) + 1), side)};
}

/* Averages squared values, which approximate linear light, so that fine detail does not darken. */
static void shrink(const png_image *image, const uint8_t *rgb, struct mr_size size, uint8_t *rgba)
{
    double scale = fmin((double)image->width / size.width, (double)image->height / size.height);
    for (uint32_t i = 0; i < mr_size_pixels(size); i++, rgba += 4) {
        struct range columns = under(i % size.width, size.width, image->width, scale);
        struct range rows = under(i / size.width, size.height, image->height, scale);
        double count = (double)((columns.to - columns.from) * (rows.to - rows.from));
        for (size_t channel = 0; channel < 3; channel++) {
            double sum = 0;
            for (size_t y = rows.from; y < rows.to; y++) {
                for (size_t x = columns.from; x < columns.to; x++) {
                    double value = rgb[3 * (y * image->width + x) + channel];
                    sum += value * value;
                }
            }
            rgba[channel] = (uint8_t)lround(sqrt(sum / count));
        }
        rgba[3] = UINT8_MAX;
    }
}

uint32_t *mr_small_picture_read(const char *path, struct mr_size size, struct mr_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = png_image_begin_read_from_file(&image, path) || MR_FAIL(error, "%s", image.message);
    size_t count = (size_t)image.width * image.height;
    ok = ok && (count <= MOST_READ_PIXELS || MR_FAIL(error, "the picture is too large"));
    image.format = PNG_FORMAT_RGB;
    g_autofree uint8_t *rgb = ok ? mr_allocate(count, 3, error) : NULL;
    ok = rgb &&
         (png_image_finish_read(&image, NULL, rgb, 0, NULL) || MR_FAIL(error, "%s", image.message));
    uint32_t *pixels = ok ? mr_allocate(mr_size_pixels(size), sizeof *pixels, error) : NULL;
    if (pixels) {
        shrink(&image, rgb, size, (uint8_t *)pixels);
    }
    png_image_free(&image);
    return pixels;
}
