#include "render/picture/strip_renderer.h"

#include <stdlib.h>

#include "kernels/clock.h"
#include "render/formats/npy_writer.h"

/* A 1920x1080 picture is one strip. A large card takes larger strips. */
#define STRIP_PIXELS ((size_t)1 << 21)

static void free_host_memory(struct mr_strip_renderer *strip_renderer)
{
    free(strip_renderer->pixels[0]);
    free(strip_renderer->pixels[1]);
    free(strip_renderer->field);
}

/* Pages that are never written cost nothing, so all three buffers are always allocated. */
static bool reserve(struct mr_strip_renderer *strip_renderer, size_t count, struct mr_error *error)
{
    if (count <= strip_renderer->capacity) {
        return true;
    }
    if (!mr_strip_renderer_finish(strip_renderer, error)) {
        return false;
    }
    free_host_memory(strip_renderer);
    strip_renderer->pixels[0] = mr_allocate(count, sizeof(uint32_t), error);
    strip_renderer->pixels[1] = mr_allocate(count, sizeof(uint32_t), error);
    strip_renderer->field = mr_allocate(count, sizeof *strip_renderer->field, error);
    strip_renderer->capacity =
        strip_renderer->pixels[0] && strip_renderer->pixels[1] && strip_renderer->field ? count : 0;
    return strip_renderer->capacity > 0;
}

/* `margin` is the number of extra pixels that were computed above the strip, for its shading. */
static bool write_counts(struct mr_strip_renderer *strip_renderer, size_t margin, size_t count,
                         struct mr_error *error)
{
    const struct mr_supersampler *supersampler = &strip_renderer->supersampler;
    const struct mr_sample *field = supersampler->field.memory;
    return mr_device_copy(supersampler->renderer->device, strip_renderer->field, field + margin,
                          count * sizeof *field, error) &&
           mr_npy_add(strip_renderer->counts, strip_renderer->field, count, error);
}

static bool deliver(void *context, struct mr_error *error)
{
    struct mr_strip_renderer *strip_renderer = context;
    return strip_renderer->sink.take(strip_renderer->sink.context, &strip_renderer->strip, error);
}

static bool hand_over(struct mr_strip_renderer *strip_renderer, struct mr_strip strip,
                      size_t margin, struct mr_error *error)
{
    uint32_t *filled = strip_renderer->pixels[0];
    if (!mr_supersampler_read(&strip_renderer->supersampler, filled, error) ||
        !mr_strip_renderer_finish(strip_renderer, error)) {
        return false;
    }
    strip_renderer->pixels[0] = strip_renderer->pixels[1];
    strip_renderer->pixels[1] = filled;
    strip.pixels = filled + margin;
    strip_renderer->strip = strip;
    return mr_background_task_start(&strip_renderer->task, deliver, strip_renderer, error);
}

bool mr_strip_renderer_render(struct mr_strip_renderer *strip_renderer,
                              const struct mr_scene *scene, const struct mr_variant *variant,
                              uint32_t picture, const struct mr_monitor *monitor,
                              struct mr_error *error)
{
    struct mr_supersampler *supersampler = &strip_renderer->supersampler;
    struct mr_size size = scene->size;
    size_t usual =
        MR_MAX(STRIP_PIXELS, mr_launch_pacing_ample_pixels(supersampler->renderer->device));
    size_t fitting =
        (strip_renderer->strip_pixels ? strip_renderer->strip_pixels : usual) / size.width;
    uint32_t rows =
        (uint32_t)MR_MIN(MR_MAX(fitting / MR_BLOCK_ROWS, 1) * MR_BLOCK_ROWS, size.height);
    uint32_t samples = strip_renderer->sink.take ? strip_renderer->samples : 1;
    /* Shading needs the rows above and below. */
    uint32_t overlap = supersampler->style.shading != MR_SHADING_NONE;
    bool ok = reserve(strip_renderer, (size_t)(rows + 2 * overlap) * size.width, error) &&
              (!strip_renderer->counts || mr_npy_begin(strip_renderer->counts, size, error));
    for (uint32_t row = 0; ok && row < size.height; row += rows) {
        struct mr_strip strip = {NULL, picture, row, MR_MIN(rows, size.height - row),
                                 strip_renderer->fit};
        uint32_t above = MR_MIN(overlap, row);
        struct mr_scene computed = mr_scene_rows(
            scene, row - above, above + MR_MIN(strip.rows + overlap, size.height - row));
        size_t margin = (size_t)above * size.width;
        struct mr_monitor_part part = {monitor, (double)row / size.height,
                                       (double)strip.rows / size.height};
        struct mr_monitor strip_monitor = {mr_monitor_part_proceed, &part};
        ok = mr_supersampler_begin(supersampler, &computed, variant, samples, error);
        supersampler->picture_height = size.height;
        ok = ok && mr_supersampler_advance(supersampler, 1, &strip_monitor, error) &&
             (!strip_renderer->counts ||
              write_counts(strip_renderer, margin, (size_t)strip.rows * size.width, error)) &&
             mr_supersampler_advance(supersampler, samples, &strip_monitor, error) &&
             (!strip_renderer->sink.take || hand_over(strip_renderer, strip, margin, error));
    }
    return ok;
}

bool mr_strip_renderer_finish(struct mr_strip_renderer *strip_renderer, struct mr_error *error)
{
    double start_ms = mr_now_ms();
    bool ok = mr_background_task_await(&strip_renderer->task, error);
    strip_renderer->waited_ms += mr_now_ms() - start_ms;
    return ok;
}

void mr_strip_renderer_destroy(struct mr_strip_renderer *strip_renderer)
{
    struct mr_error later_failure; /* the caller already has the first error */
    mr_strip_renderer_finish(strip_renderer, &later_failure);
    mr_supersampler_destroy(&strip_renderer->supersampler);
    free_host_memory(strip_renderer);
}
