#include "app/explorer/zoom/film_renderer.h"

#include "app/explorer/zoom/film_fit.h"
#include "kernels/clock.h"
#include "render/compute/known_inside.h"
#include "render/picture/fit_probe.h"

/* Gives the renderer the reference orbit for the view at `share`: the start's or the target's. */
static bool pin(struct mr_film_renderer *film_renderer, struct mr_renderer *renderer, double share,
                const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_film *film = film_renderer->film;
    const struct mr_view *anchor = mr_film_anchor(film, share);
    if (anchor == film_renderer->pinned ||
        mr_variant_is_direct(mr_variant_for(film->variant, anchor, film->size))) {
        return true;
    }
    /* An orbit from the film's other end is never reused, so --shard cannot change a frame. */
    if (film_renderer->pinned || anchor != film->target) {
        mr_reference_restart(&renderer->reference, anchor, film->size);
    }
    double start_ms = mr_now_ms();
    bool ok = mr_renderer_pin(renderer, anchor, film->size, monitor, error);
    film_renderer->pinned = anchor;
    film_renderer->orbit_ms += renderer->reference.orbit_ms + renderer->reference.table_ms;
    film_renderer->pinning_ms += mr_now_ms() - start_ms;
    return ok;
}

struct prober {
    struct mr_film_renderer *film_renderer;
    struct mr_renderer *renderer;
    const struct mr_monitor *monitor;
};

static bool probe(void *context, double share, struct mr_fit *fit, struct mr_error *error)
{
    const struct prober *prober = context;
    const struct mr_film *film = prober->film_renderer->film;
    struct mr_view view;
    mr_view_init(&view);
    mr_film_view_at(film, share, &view);
    bool ok =
        pin(prober->film_renderer, prober->renderer, share, prober->monitor, error) &&
        mr_fit_probe(fit, prober->renderer, &view, film->size,
                     mr_variant_for(film->variant, &view, film->size), prober->monitor, error);
    mr_view_destroy(&view);
    return ok;
}

static bool render_frame(struct mr_film_renderer *film_renderer, uint32_t frame,
                         struct mr_strip_renderer *strip_renderer, const struct mr_monitor *monitor,
                         struct mr_error *error)
{
    const struct mr_film *film = film_renderer->film;
    struct mr_supersampler *supersampler = &strip_renderer->supersampler;
    struct mr_palette palette = *film->palette;
    palette.fit = strip_renderer->fit;
    supersampler->style = mr_palette_style(&palette);
    supersampler->any_escaped = false;
    struct mr_view view;
    mr_view_init(&view);
    mr_film_view(film, frame, &view);
    const struct mr_variant *variant = mr_variant_for(film->variant, &view, film->size);
    struct mr_scene scene;
    bool ok = mr_renderer_stage(supersampler->renderer, &view, film->size, variant, monitor, &scene,
                                error) &&
              mr_strip_renderer_render(strip_renderer, &scene, variant, frame, monitor, error);
    if (ok && !supersampler->any_escaped &&
        !mr_known_inside(supersampler->renderer, &view, film->size, monitor)) {
        film_renderer->first_blank =
            film_renderer->blank_count++ ? film_renderer->first_blank : frame;
    }
    mr_view_destroy(&view);
    return ok;
}

bool mr_film_renderer_run(struct mr_film_renderer *film_renderer, struct mr_renderer *renderer,
                          const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_film *film = film_renderer->film;
    struct mr_strip_renderer strip_renderer = {
        .sink = film_renderer->sink, .samples = film->samples, .supersampler.renderer = renderer};
    struct mr_monitor_part part = {monitor, 0, 0};
    struct mr_monitor part_monitor = {mr_monitor_part_proceed, &part};
    struct prober prober = {film_renderer, renderer, &part_monitor};
    struct mr_film_fit film_fit = {.film = film, .measure = probe, .context = &prober};
    bool ok = mr_supersampler_set_palette(&strip_renderer.supersampler, film->palette, error);

    double start_ms = mr_now_ms();
    part.share = 1 / (double)film_renderer->frame_count;
    for (size_t i = 0; ok && i < film_renderer->frame_count; i++) {
        part.start = (double)i * part.share;
        uint32_t frame = film_renderer->frames[i];
        ok = mr_film_fit_of_frame(&film_fit, frame, &strip_renderer.fit, error) &&
             pin(film_renderer, renderer, mr_film_share(film, frame), &part_monitor, error) &&
             render_frame(film_renderer, frame, &strip_renderer, &part_monitor, error);
    }
    ok = ok && mr_strip_renderer_finish(&strip_renderer, error);
    film_renderer->producing_ms =
        mr_now_ms() - start_ms - strip_renderer.waited_ms - film_renderer->pinning_ms;
    film_renderer->kernel_ms = strip_renderer.supersampler.kernel_ms;
    mr_strip_renderer_destroy(&strip_renderer);
    return ok;
}
