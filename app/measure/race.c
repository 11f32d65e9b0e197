#include "app/measure/race.h"

#include "kernels/mandelbrot/step.h"
#include "render/pass.h"

#define SPOT_PIXELS 64
#define SPOT_ITERATIONS 100000U

struct track {
    struct mr_race *race;
    struct mr_renderer *renderer;
    const struct mr_scene *scene;
    struct mr_buffer reference, field;
    bool all_fit; /* in one launch. If any must be sliced all are, so that none gains by its plan */
};

/* The others are held to the control, and the control to a plain loop on the host, in spots. */
static bool spot_check(const struct track *track, unsigned long long *wrong, struct mr_error *error)
{
    const struct mr_scene *scene = track->scene;
    const struct mr_sample *field = track->reference.memory;
    uint32_t last = MR_MIN(scene->limit, SPOT_ITERATIONS);
    for (size_t spot = 0; spot < SPOT_PIXELS; spot++) {
        size_t index = spot * 2654435761U % mr_size_pixels(scene->size);
        struct mr_sample sample;
        if (!mr_device_copy(track->renderer->device, &sample, field + index, sizeof sample,
                            error)) {
            return false;
        }
        struct mr_orbit orbit = mr_orbit_start(&scene->plane, (uint32_t)(index % scene->size.width),
                                               (uint32_t)(index / scene->size.width));
        bool escaped =
            mr_finish(&orbit, last, scene->plane.bailout * scene->plane.bailout) == MR_ESCAPED;
        *wrong += (escaped ? orbit.n : 0) != (sample.count <= last ? sample.count : 0);
    }
    return true;
}

static bool check(const struct track *track, size_t entrant, const struct mr_sample *field,
                  struct mr_error *error)
{
    struct mr_tally tally = {0, 0};
    if (!mr_renderer_tally(track->renderer, track->scene, field, track->reference.memory, &tally,
                           error) ||
        (entrant == 0 && !spot_check(track, &tally.wrong, error))) {
        return false;
    }
    if (entrant == 0) {
        track->race->iterations = (double)tally.iterations;
    }
    track->race->wrong_pixels[entrant] = tally.wrong;
    return true;
}

static bool run(void *context, size_t entrant, bool *correct, double *elapsed_ms,
                const struct mr_watch *watch, struct mr_error *error)
{
    struct track *track = context;
    struct mr_sample *field =
        correct && entrant == 0 ? track->reference.memory : track->field.memory;
    struct mr_pass pass;
    mr_pass_begin(&pass, track->renderer, &mr_variants[entrant], track->scene, field);
    pass.whole = !correct && track->all_fit;
    if ((correct && !mr_renderer_poison(track->renderer, track->scene, field, error)) ||
        !mr_pass_finish(&pass, watch, error) || (correct && !check(track, entrant, field, error))) {
        return false;
    }
    if (correct) {
        *correct = track->race->wrong_pixels[entrant] == 0;
        track->all_fit &= pass.kernel_ms <= MR_WHOLE_MS;
    }
    track->race->launches[entrant] = pass.launches;
    *elapsed_ms = pass.kernel_ms;
    return true;
}

bool mr_race_run(struct mr_race *race, struct mr_renderer *renderer, const struct mr_scene *scene,
                 double budget_ms, const struct mr_watch *watch, struct mr_error *error)
{
    *race = (struct mr_race){0};
    struct track track = {.race = race, .renderer = renderer, .scene = scene, .all_fit = true};
    struct mr_trial trial = {MR_VARIANT_COUNT, budget_ms, &track, run};
    size_t bytes = mr_size_pixels(scene->size) * sizeof(struct mr_sample);
    bool ok = mr_buffer_reserve(&track.reference, renderer->device, bytes, error) &&
              mr_buffer_reserve(&track.field, renderer->device, bytes, error) &&
              mr_trial_run(&trial, watch, &race->trial, error);
    mr_buffer_destroy(&track.field, renderer->device);
    mr_buffer_destroy(&track.reference, renderer->device);
    return ok;
}
