#include "render/picture/supersampler.h"

/* Offsets are multiples of 1 / OFFSET_STEPS, so sample positions are exact in any strip. */
#define OFFSET_STEPS 65536.0

void mr_supersampler_destroy(struct mr_supersampler *supersampler)
{
    struct mr_buffer *buffers[] = {&supersampler->field, &supersampler->pixels, &supersampler->sums,
                                   &supersampler->palette, &supersampler->light};
    for (size_t i = 0; i < MR_COUNT(buffers); i++) {
        mr_buffer_destroy(buffers[i], supersampler->renderer->device);
    }
}

bool mr_supersampler_set_palette(struct mr_supersampler *supersampler,
                                 const struct mr_palette *palette, struct mr_error *error)
{
    supersampler->style = mr_palette_style(palette);
    return mr_palette_upload(palette, &supersampler->palette, supersampler->renderer->device,
                             error);
}

bool mr_supersampler_begin(struct mr_supersampler *supersampler, const struct mr_scene *scene,
                           const struct mr_variant *variant, uint32_t samples,
                           struct mr_error *error)
{
    struct mr_device *device = supersampler->renderer->device;
    size_t count = mr_size_pixels(scene->size);
    supersampler->scene = *scene;
    supersampler->picture_height = scene->size.height;
    supersampler->variant = variant;
    supersampler->samples = samples;
    supersampler->taken = 0;
    return mr_buffer_reserve(&supersampler->field, device, count * sizeof(struct mr_sample),
                             error) &&
           mr_buffer_reserve(&supersampler->pixels, device, count * sizeof(uint32_t), error) &&
           (samples == 1 ||
            (mr_buffer_reserve(&supersampler->sums, device, 3 * count * sizeof(uint32_t), error) &&
             mr_blend_upload_light(&supersampler->light, device, error)));
}

static double offset(double position)
{
    return round((position - round(position)) * OFFSET_STEPS) / OFFSET_STEPS;
}

/*
 * Terms 0, 1, -1, 2, -2... of the R2 sequence, whose steps are powers of the plastic number. Any
 * run of terms covers the pixel evenly, and this order keeps the samples balanced about its centre.
 */
static struct mr_scene scene_of_sample(const struct mr_scene *scene, uint32_t sample)
{
    uint32_t distance = (sample + 1) / 2;
    double term = sample % 2 ? distance : -(double)distance;
    struct mr_scene moved = *scene;
    moved.plane.u0 += offset(term * 0.7548776662466927);
    moved.plane.v0 += offset(term * 0.5698402909980532) * scene->plane.dv;
    return moved;
}

static bool note_escapes(struct mr_supersampler *supersampler, struct mr_error *error)
{
    const struct mr_sample *field = supersampler->field.memory;
    struct mr_tally tally = {0};
    bool ok =
        supersampler->any_escaped || mr_renderer_tally(supersampler->renderer, &supersampler->scene,
                                                       field, field, &tally, error);
    supersampler->any_escaped |= tally.escaped > 0;
    return ok;
}

static bool take_sample(struct mr_supersampler *supersampler, bool shows_mean,
                        const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_device *device = supersampler->renderer->device;
    struct mr_scene scene = scene_of_sample(&supersampler->scene, supersampler->taken);
    struct mr_monitor_part part = {monitor, (double)supersampler->taken / supersampler->samples,
                                   1.0 / supersampler->samples};
    struct mr_pass pass;
    mr_pass_begin(&pass, supersampler->renderer, supersampler->variant, &scene,
                  supersampler->field.memory);
    bool ok = mr_pass_finish(&pass, &(struct mr_monitor){mr_monitor_part_proceed, &part}, error);
    supersampler->kernel_ms += pass.kernel_ms;
    supersampler->taken++;

    struct mr_colouring colouring = {.samples = supersampler->field.memory,
                                     .pixels = supersampler->pixels.memory,
                                     .count = mr_size_pixels(scene.size),
                                     .palette = supersampler->palette.memory,
                                     .style = supersampler->style,
                                     .width = scene.size.width,
                                     .picture_height = supersampler->picture_height};
    struct mr_blending blending = {.pixels = colouring.pixels,
                                   .sums = supersampler->sums.memory,
                                   .count = colouring.count,
                                   .light = supersampler->light.memory,
                                   .samples = supersampler->taken,
                                   .shows_mean = shows_mean && supersampler->taken > 1};
    return ok && note_escapes(supersampler, error) &&
           mr_field_colour(device, &colouring, NULL, error) &&
           (supersampler->samples == 1 || mr_blend(device, &blending, error));
}

bool mr_supersampler_advance(struct mr_supersampler *supersampler, uint32_t until,
                             const struct mr_monitor *monitor, struct mr_error *error)
{
    while (supersampler->taken < until) {
        if (!take_sample(supersampler, supersampler->taken + 1 == until, monitor, error)) {
            return false;
        }
    }
    return true;
}

bool mr_supersampler_read(const struct mr_supersampler *supersampler, uint32_t *pixels,
                          struct mr_error *error)
{
    return mr_device_copy(supersampler->renderer->device, pixels, supersampler->pixels.memory,
                          mr_size_pixels(supersampler->scene.size) * sizeof *pixels, error);
}
