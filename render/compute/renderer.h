/* What the passes (pass.h) on a device handle share: pacing, the reference orbit and scratch
 * memory. Only one thread uses a renderer. */
#ifndef MR_RENDER_COMPUTE_RENDERER_H
#define MR_RENDER_COMPUTE_RENDERER_H

#include "kernels/mandelbrot/field_passes.h"
#include "kernels/mandelbrot/variants.h"
#include "render/compute/launch_pacing.h"
#include "render/deep/reference.h"
#include "render/place/view.h"

/* A field to compute: a picture, or some of its rows. */
struct mr_scene {
    struct mr_plane plane;
    struct mr_size size;
    uint32_t limit;
    struct mr_offsets offsets; /* for the kernels that are not direct */
};

/* Returns `variant`, or if that is NULL, the kernel that `auto` chooses for this picture. */
const struct mr_variant *mr_variant_for(const struct mr_variant *variant,
                                        const struct mr_view *view, struct mr_size size);

/* Whether `fp32` may be tried automatically in place of `variant`. It needs a reference orbit, so
 * it replaces a direct kernel, which needs none, only where that orbit is short. */
static inline bool mr_floats_may_replace(const struct mr_variant *variant,
                                         const struct mr_view *view)
{
    return !view->julia.is_set && (!mr_variant_is_direct(variant) || view->iterations <= 1U << 20);
}

/* For the direct kernels only. */
struct mr_scene mr_scene_of(const struct mr_view *view, struct mr_size size);
bool mr_scene_equal(const struct mr_scene *a, const struct mr_scene *b);
struct mr_scene mr_scene_rows(const struct mr_scene *scene, uint32_t first_row, uint32_t rows);

static inline size_t mr_size_pixels(struct mr_size size)
{
    return (size_t)size.width * size.height;
}

struct mr_renderer {
    struct mr_device *device; /* borrowed */
    struct mr_launch_pacing pacing;
    struct mr_buffer state, pending, tally;
    struct mr_buffer fit_field, fit_scratch; /* for mr_fit_probe */
    struct mr_reference reference;
    struct mr_scene known_scene;      /* the last scene that a direct kernel finished */
    double known_ms[MR_MAX_VARIANTS]; /* each kernel's time on `known_scene`, or 0 */
};

bool mr_renderer_init(struct mr_renderer *renderer, struct mr_device *device,
                      struct mr_error *error);

/* Also accepts a renderer that is zeroed, or whose init failed. */
void mr_renderer_destroy(struct mr_renderer *renderer);

/*
 * Stages a view: makes its scene and, for a deep kernel, the reference orbit. That scene suits the
 * direct kernels too. A new or longer orbit invalidates the scenes that were staged before.
 */
bool mr_renderer_stage(struct mr_renderer *renderer, const struct mr_view *view,
                       struct mr_size size, const struct mr_variant *variant,
                       const struct mr_monitor *monitor, struct mr_scene *scene,
                       struct mr_error *error);

/* The scene for a coarser picture of the view that was staged last. It computes no orbit. */
struct mr_scene mr_renderer_scene(const struct mr_renderer *renderer, const struct mr_view *view,
                                  struct mr_size size);

/* Makes later scenes use the orbit of `target`, however far away, while it is precise enough. */
bool mr_renderer_pin(struct mr_renderer *renderer, const struct mr_view *target,
                     struct mr_size size, const struct mr_monitor *monitor, struct mr_error *error);

/* Fills a field with a count that no kernel gives, so that a pixel left unwritten is caught. */
bool mr_renderer_poison(struct mr_renderer *renderer, const struct mr_scene *scene,
                        struct mr_sample *field, struct mr_error *error);

/* Tallies `field` (see tally.h) against the `reference` field, which may be `field` itself. */
bool mr_renderer_tally(struct mr_renderer *renderer, const struct mr_scene *scene,
                       const struct mr_sample *field, const struct mr_sample *reference,
                       struct mr_tally *tally, struct mr_error *error);

/* The kernel's time on this scene if the scene is `known_scene`, or else 0. */
double mr_renderer_recall_ms(const struct mr_renderer *renderer, const struct mr_scene *scene,
                             const struct mr_variant *variant);
void mr_renderer_remember(struct mr_renderer *renderer, const struct mr_scene *scene,
                          const struct mr_variant *variant, double kernel_ms);

#endif
