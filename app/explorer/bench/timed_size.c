#include "app/explorer/bench/timed_size.h"

#include "render/compute/pass.h"

/* A stall can make one pass slow, so a slow pass is tried again if that costs little. */
#define MOST_TRIES 3
#define RETRY_WITHIN_MS 40.0

static struct mr_size halved(struct mr_size size, uint32_t times)
{
    return (struct mr_size){MR_MAX(size.width >> times, 1U), MR_MAX(size.height >> times, 1U)};
}

/* Starts with the smallest picture, and doubles its sides while that is quick. */
bool mr_timed_size_shrink(struct mr_size *size, struct mr_renderer *renderer,
                          const struct mr_view *view, const struct mr_variant *variant,
                          double longest_ms, const struct mr_monitor *monitor,
                          struct mr_error *error)
{
    uint32_t halvings = 0;
    while (mr_size_pixels(*size) >> 2 * (halvings + 1) >= renderer->device->info.min_work / 4) {
        halvings++;
    }
    struct mr_scene scene;
    struct mr_buffer field = {0};
    bool ok = mr_renderer_stage(renderer, view, *size, variant, monitor, &scene, error);
    for (; ok && halvings > 0; halvings--) {
        scene = mr_renderer_scene(renderer, view, halved(*size, halvings));
        ok = mr_buffer_reserve(&field, renderer->device,
                               mr_size_pixels(scene.size) * sizeof(struct mr_sample), error);
        bool is_quick = false;
        struct mr_pass pass = {0};
        for (int i = 0; ok && !is_quick && i < MOST_TRIES && pass.kernel_ms < RETRY_WITHIN_MS;
             i++) {
            mr_pass_begin(&pass, renderer, variant, &scene, field.memory);
            ok = mr_pass_finish(&pass, monitor, error);
            is_quick = 4 * pass.kernel_ms <= longest_ms;
        }
        if (!is_quick) {
            break;
        }
    }
    mr_buffer_destroy(&field, renderer->device);
    *size = halved(*size, halvings);
    return ok;
}
