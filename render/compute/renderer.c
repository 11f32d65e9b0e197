#include "render/compute/renderer.h"

#include <string.h>

const struct mr_variant *mr_variant_for(const struct mr_variant *variant,
                                        const struct mr_view *view, struct mr_size size)
{
    return variant ? variant
                   : &mr_variants[mr_view_is_deep(view, size) ? MR_VARIANT_bla : MR_VARIANT_tuned];
}

struct mr_scene mr_scene_of(const struct mr_view *view, struct mr_size size)
{
    return (struct mr_scene){
        .plane = mr_view_plane(view, size), .size = size, .limit = view->iterations};
}

struct mr_scene mr_scene_rows(const struct mr_scene *scene, uint32_t first_row, uint32_t rows)
{
    struct mr_scene part = *scene;
    part.plane.v0 += part.plane.dv * first_row;
    part.size.height = rows;
    return part;
}

bool mr_scene_equal(const struct mr_scene *a, const struct mr_scene *b)
{
    const struct mr_plane *p = &a->plane;
    const struct mr_plane *q = &b->plane;
    return p->re == q->re && p->im == q->im && p->a == q->a && p->b == q->b && p->u0 == q->u0 &&
           p->v0 == q->v0 && p->dv == q->dv && p->bailout == q->bailout &&
           mr_julia_equal(p->julia, q->julia) && a->size.width == b->size.width &&
           a->size.height == b->size.height && a->limit == b->limit;
}

bool mr_renderer_init(struct mr_renderer *renderer, struct mr_device *device,
                      struct mr_error *error)
{
    *renderer = (struct mr_renderer){.device = device};
    mr_reference_init(&renderer->reference);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        mr_device_prepare(device, &mr_variants[i].kernel);
    }
    if (mr_launch_pacing_refresh(&renderer->pacing, device, error) &&
        mr_buffer_reserve(&renderer->pending, device, sizeof(struct mr_launch_record), error) &&
        mr_buffer_reserve(&renderer->tally, device, sizeof(struct mr_tally), error)) {
        return true;
    }
    mr_renderer_destroy(renderer);
    return false;
}

void mr_renderer_destroy(struct mr_renderer *renderer)
{
    if (!renderer->device) {
        return;
    }
    mr_reference_destroy(&renderer->reference, renderer->device);
    mr_buffer_destroy(&renderer->state, renderer->device);
    mr_buffer_destroy(&renderer->pending, renderer->device);
    mr_buffer_destroy(&renderer->tally, renderer->device);
    mr_buffer_destroy(&renderer->fit_field, renderer->device);
    mr_buffer_destroy(&renderer->fit_scratch, renderer->device);
    renderer->device = NULL;
}

struct mr_scene mr_renderer_scene(const struct mr_renderer *renderer, const struct mr_view *view,
                                  struct mr_size size)
{
    struct mr_scene scene = mr_scene_of(view, size);
    if (renderer->reference.begun) {
        scene.offsets = mr_reference_offsets(&renderer->reference, view, size);
    }
    return scene;
}

bool mr_renderer_stage(struct mr_renderer *renderer, const struct mr_view *view,
                       struct mr_size size, const struct mr_variant *variant,
                       const struct mr_monitor *monitor, struct mr_scene *scene,
                       struct mr_error *error)
{
    struct mr_reference *reference = &renderer->reference;
    if (mr_variant_is_direct(variant)) {
        *scene = mr_scene_of(view, size);
        return true;
    }
    if (view->julia.is_set) {
        return MR_FAIL(error, "%s does not apply to a Julia set", variant->name);
    }
    if (!mr_reference_serves(reference, view, size)) {
        mr_reference_restart(reference, view, size);
    }
    *scene = mr_renderer_scene(renderer, view, size);
    return mr_reference_complete(reference, renderer->device, view, monitor, error);
}

bool mr_renderer_pin(struct mr_renderer *renderer, const struct mr_view *target,
                     struct mr_size size, const struct mr_monitor *monitor, struct mr_error *error)
{
    renderer->reference.pinned = false;
    if (!mr_reference_serves(&renderer->reference, target, size)) {
        mr_reference_restart(&renderer->reference, target, size);
    }
    renderer->reference.pinned = true;
    return mr_reference_complete(&renderer->reference, renderer->device, target, monitor, error);
}

bool mr_renderer_poison(struct mr_renderer *renderer, const struct mr_scene *scene,
                        struct mr_sample *field, struct mr_error *error)
{
    return mr_device_fill(renderer->device, field, 0xFF,
                          mr_size_pixels(scene->size) * sizeof *field, error);
}

bool mr_renderer_tally(struct mr_renderer *renderer, const struct mr_scene *scene,
                       const struct mr_sample *field, const struct mr_sample *reference,
                       struct mr_tally *tally, struct mr_error *error)
{
    struct mr_tallying work = {field, reference, mr_size_pixels(scene->size), scene->limit,
                               renderer->tally.memory};
    return mr_field_tally(renderer->device, &work, tally, error);
}

double mr_renderer_recall_ms(const struct mr_renderer *renderer, const struct mr_scene *scene,
                             const struct mr_variant *variant)
{
    return mr_scene_equal(scene, &renderer->known_scene)
               ? renderer->known_ms[mr_variant_index(variant)]
               : 0;
}

void mr_renderer_remember(struct mr_renderer *renderer, const struct mr_scene *scene,
                          const struct mr_variant *variant, double kernel_ms)
{
    if (!mr_scene_equal(scene, &renderer->known_scene)) {
        renderer->known_scene = *scene;
        memset(renderer->known_ms, 0, sizeof renderer->known_ms);
    }
    renderer->known_ms[mr_variant_index(variant)] = kernel_ms;
}
