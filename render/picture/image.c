#include "render/picture/image.h"

#include "render/formats/png_metadata.h"
#include "render/picture/fit_probe.h"

bool mr_image_begin_png(const struct mr_image *image, struct mr_png_writer *writer,
                        unsigned threads, struct mr_error *error)
{
    struct mr_png_metadata metadata = mr_png_metadata_of(image->view, image->palette);
    bool ok =
        mr_png_writer_init(writer, image->png, image->size, metadata.texts, metadata.count, error);
    mr_png_metadata_destroy(&metadata);
    if (threads > 0) {
        writer->threads = MR_MIN(writer->threads, threads);
    }
    return ok;
}

static bool write_strip(void *writer, const struct mr_strip *strip, struct mr_error *error)
{
    return mr_png_writer_add(writer, strip->pixels, strip->rows, error);
}

static bool copy_strip(void *context, const struct mr_strip *strip, struct mr_error *error)
{
    (void)error;
    const struct mr_image *image = context;
    size_t width = image->size.width;
    memcpy(image->pixels + strip->first_row * width, strip->pixels,
           strip->rows * width * sizeof *strip->pixels);
    return true;
}

bool mr_image_render(const struct mr_image *image, struct mr_renderer *renderer,
                     const struct mr_monitor *monitor, struct mr_image_result *result,
                     struct mr_error *error)
{
    struct mr_png_writer writer = {0};
    struct mr_sink sink = image->pixels
                              ? (struct mr_sink){copy_strip, (void *)image}
                              : (struct mr_sink){image->png ? write_strip : NULL, &writer};
    struct mr_strip_renderer strip_renderer = {.sink = sink,
                                               .counts = image->counts,
                                               .samples = image->samples,
                                               .supersampler.renderer = renderer};
    struct mr_palette palette = *image->palette;
    struct mr_image fitted = *image;
    fitted.palette = &palette;
    struct mr_scene scene;
    bool ok =
        (!sink.take || mr_fit_probe_palette(&palette, renderer, image->view, image->size,
                                            image->variant, monitor, error)) &&
        (!image->png ||
         mr_image_begin_png(&fitted, &writer, renderer->device->spec.threads, error)) &&
        mr_supersampler_set_palette(&strip_renderer.supersampler, &palette, error) &&
        mr_renderer_stage(renderer, image->view, image->size, image->variant, monitor, &scene,
                          error) &&
        mr_strip_renderer_render(&strip_renderer, &scene, image->variant, 0, monitor, error) &&
        mr_strip_renderer_finish(&strip_renderer, error);
    *result = (struct mr_image_result){strip_renderer.supersampler.kernel_ms,
                                       strip_renderer.supersampler.any_escaped};
    mr_strip_renderer_destroy(&strip_renderer);
    mr_png_writer_destroy(&writer);
    return ok;
}
