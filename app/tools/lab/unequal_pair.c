#include "app/tools/lab/unequal_pair.h"

#include <stdlib.h>

#include "render/compute/pass.h"
#include "render/formats/location_file.h"
#include "render/place/location.h"

#define BUDGET_MS 1000.0

/* The harness does not time a kernel that fails its check, so HAND_SHORT runs again unchecked. */
enum { PRAGMA, HAND_SHORT, HAND_SHORT_UNCHECKED, HAND_LONG, CANDIDATES };

struct state {
    struct mr_unequal_pair *pair;
    struct mr_renderer renderer;
    struct mr_scene scene;
    struct mr_buffer field;
    struct mr_sample *reference, *samples; /* on the host */
    double iterations[CANDIDATES];
    bool all_fit;
};

static bool check(struct state *state, size_t candidate, uint32_t limit, bool *correct,
                  struct mr_error *error)
{
    size_t pixels = mr_size_pixels(state->scene.size);
    struct mr_sample *samples = candidate == PRAGMA ? state->reference : state->samples;
    if (!mr_device_copy(state->renderer.device, samples, state->field.memory,
                        pixels * sizeof *samples, error)) {
        return false;
    }
    size_t differing = 0;
    for (size_t i = 0; i < pixels; i++) {
        bool differs = samples[i].count != state->reference[i].count;
        differing += differs;
        state->pair->mask[i] |= candidate == HAND_SHORT && differs;
        state->iterations[candidate] += samples[i].count ? samples[i].count : limit;
    }
    state->pair->differing += candidate == HAND_SHORT ? differing : 0;
    *correct = differing == 0 || candidate == HAND_SHORT_UNCHECKED;
    return true;
}

static bool run(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error)
{
    struct state *state = context;
    struct mr_scene scene = state->scene;
    scene.limit = candidate == PRAGMA || candidate == HAND_LONG ? MR_PAIR_LONG : MR_PAIR_SHORT;
    struct mr_pass pass;
    mr_pass_begin(&pass, &state->renderer,
                  &mr_variants[candidate == PRAGMA ? MR_VARIANT_pragma5 : MR_VARIANT_manual5],
                  &scene, state->field.memory);
    pass.whole = !correct && state->all_fit;
    bool ok =
        (!correct || mr_renderer_poison(&state->renderer, &scene, state->field.memory, error)) &&
        mr_pass_finish(&pass, monitor, error) &&
        (!correct || check(state, candidate, scene.limit, correct, error));
    state->all_fit &= !correct || pass.kernel_ms <= MR_WHOLE_MS;
    *elapsed_ms = pass.kernel_ms;
    return ok;
}

static bool open_scene(struct state *state, const struct mr_device *device, struct mr_error *error)
{
    g_auto(mr_location) forum;
    mr_location_init(&forum);
    if (!mr_location_open(&forum, "forum", error)) {
        return false;
    }
    forum.view.bailout = 2;
    state->pair->size = device->spec.kind == MR_DEVICE_CUDA ? forum.gpu_size : forum.cpu_size;
    state->scene = mr_scene_of(&forum.view, state->pair->size);
    return true;
}

bool mr_unequal_pair_run(struct mr_unequal_pair *pair, struct mr_device *device,
                         const struct mr_monitor *monitor, struct mr_error *error)
{
    *pair = (struct mr_unequal_pair){0};
    struct state state = {.pair = pair, .all_fit = true};
    if (!open_scene(&state, device, error) || !mr_renderer_init(&state.renderer, device, error)) {
        return false;
    }
    size_t pixels = mr_size_pixels(pair->size);
    pair->mask = mr_allocate(pixels, 1, error);
    state.reference = mr_allocate(pixels, sizeof(struct mr_sample), error);
    state.samples = mr_allocate(pixels, sizeof(struct mr_sample), error);
    struct mr_trial trial = {
        CANDIDATES, BUDGET_MS, &state, run, mr_trial_overtime_ms(device, BUDGET_MS), device};
    struct mr_trial_result result;
    bool ok = pair->mask && state.reference && state.samples &&
              mr_buffer_reserve(&state.field, device, pixels * sizeof(struct mr_sample), error) &&
              mr_trial_run(&trial, monitor, &result, error);
    if (ok) {
        pair->pragma_ms = result.measurements[PRAGMA].time.median_ms;
        pair->hand_ms = result.measurements[HAND_SHORT_UNCHECKED].time.median_ms;
        pair->verdict = result.measurements[HAND_SHORT].verdict;
        pair->mended = result.measurements[HAND_LONG];
        pair->work_ratio = state.iterations[PRAGMA] / state.iterations[HAND_SHORT];
    }
    free(state.samples);
    free(state.reference);
    mr_buffer_destroy(&state.field, device);
    mr_renderer_destroy(&state.renderer);
    return ok;
}

void mr_unequal_pair_destroy(struct mr_unequal_pair *pair)
{
    free(pair->mask);
    *pair = (struct mr_unequal_pair){0};
}
