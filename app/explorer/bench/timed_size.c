#include "app/explorer/bench/timed_size.h"

#include "render/compute/pass.h"

/* A stall can make a pass slow, so a slow pass is tried again while that costs little. */
#define MOST_TRIES 10
#define RETRY_WITHIN_MS 80.0

/* The plain loop on one thread of a typical CPU, and a pixel's other costs in iterations. */
#define CPU_ITERATIONS_PER_MS 2e5
#define ITERATIONS_PER_PIXEL 10

static struct mr_size halved(struct mr_size size, uint32_t times)
{
    return (struct mr_size){MR_MAX(size.width >> times, 1U), MR_MAX(size.height >> times, 1U)};
}

/*
 * Whether the picture takes at most `most_ms`. A CPU's times vary too much to give the same answer
 * in every run, so its counted iterations decide, unless even its best time is 4 times too long.
 */
static bool probe(struct mr_renderer *renderer, const struct mr_variant *variant,
                  const struct mr_scene *scene, struct mr_sample *field, double most_ms,
                  bool *is_quick, const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_device_spec *device = &renderer->device->spec;
    bool is_cpu = device->kind == MR_DEVICE_CPU;
    double spent_ms = 0;
    *is_quick = false;
    for (int i = 0; !*is_quick && i < MOST_TRIES && spent_ms < RETRY_WITHIN_MS; i++) {
        struct mr_pass pass;
        mr_pass_begin(&pass, renderer, variant, scene, field);
        if (!mr_pass_finish(&pass, monitor, error)) {
            return false;
        }
        spent_ms += pass.kernel_ms;
        *is_quick = pass.kernel_ms <= (is_cpu ? 4 : 1) * most_ms;
    }
    if (is_cpu && *is_quick) {
        struct mr_tally tally;
        if (!mr_renderer_tally(renderer, scene, field, field, &tally, error)) {
            return false;
        }
        double work =
            (double)(tally.iterations + ITERATIONS_PER_PIXEL * mr_size_pixels(scene->size));
        *is_quick = work <= most_ms * CPU_ITERATIONS_PER_MS * device->threads;
    }
    return true;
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
        ok = ok && probe(renderer, variant, &scene, field.memory, longest_ms / 4, &is_quick,
                         monitor, error);
        if (!is_quick) {
            break;
        }
    }
    mr_buffer_destroy(&field, renderer->device);
    *size = halved(*size, halvings);
    return ok;
}
