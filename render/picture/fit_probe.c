#include "render/picture/fit_probe.h"

#define MOST_SIDE 1024

/* A size of the picture's shape, with about as many pixels as the fit's grid has. */
static struct mr_size probe_size(struct mr_size size)
{
    double shape = (double)size.width / size.height;
    double height = round(fmin(sqrt(MR_FIT_COLUMNS * MR_FIT_ROWS / shape), MOST_SIDE));
    height = fmax(height, 1);
    return (struct mr_size){(uint32_t)fmax(round(height * shape), 1), (uint32_t)height};
}

bool mr_fit_probe(struct mr_fit *fit, struct mr_renderer *renderer, const struct mr_view *view,
                  struct mr_size size, const struct mr_variant *variant,
                  const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_device *device = renderer->device;
    variant = mr_variant_is_direct(variant) ? variant : mr_variant_for(NULL, view, size);
    struct mr_size small = probe_size(size);
    struct mr_buffer *field = &renderer->fit_field;
    struct mr_scene scene;
    bool ok =
        mr_renderer_stage(renderer, view, size, variant, monitor, &scene, error) &&
        mr_buffer_reserve(field, device, mr_size_pixels(small) * sizeof(struct mr_sample), error);
    if (ok) {
        scene = mr_renderer_scene(renderer, view, small);
        struct mr_pass pass;
        struct mr_monitor_part no_progress = {monitor, 0, 0};
        mr_pass_begin(&pass, renderer, variant, &scene, field->memory);
        ok = mr_pass_finish(&pass, &(struct mr_monitor){mr_monitor_part_proceed, &no_progress},
                            error) &&
             mr_fit_measure(fit, device, field->memory, small.width, small.height,
                            &renderer->fit_scratch, error);
    }
    if (ok && !mr_fit_is_set(fit)) {
        *fit = mr_fit_of_limit(view->iterations);
    }
    return ok;
}

bool mr_fit_probe_palette(struct mr_palette *palette, struct mr_renderer *renderer,
                          const struct mr_view *view, struct mr_size size,
                          const struct mr_variant *variant, const struct mr_monitor *monitor,
                          struct mr_error *error)
{
    if (!mr_palette_needs_measuring(palette)) {
        return true;
    }
    struct mr_fit measured;
    if (!mr_fit_probe(&measured, renderer, view, size, variant, monitor, error)) {
        return false;
    }
    palette->fit = mr_palette_choose_fit(palette, &measured);
    return true;
}
