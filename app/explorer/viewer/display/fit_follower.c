#include "app/explorer/viewer/display/fit_follower.h"

#include "kernels/clock.h"

/* While new fields come this often, the fit changes only with them, to save recolouring. */
#define STREAM_MS 25.0

/* Otherwise recolouring for the fit gets at most 1/5 of the time, which matters on a CPU. */
#define EASING_PARTS 5

void mr_fit_follower_destroy(struct mr_fit_follower *follower, struct mr_device *device)
{
    mr_buffer_destroy(&follower->scratch, device);
    *follower = (struct mr_fit_follower){0};
}

/* A scene's whole picture is measured only once, so a change of kernel changes no colour. */
static bool is_better(const struct mr_layer_slot *slot, uint64_t scene_id, size_t pixels)
{
    const struct mr_shared_field *shared = slot->shared;
    return shared && slot->rows == shared->size.height &&
           (shared->scene_id > scene_id ||
            (shared->scene_id == scene_id && mr_size_pixels(shared->size) > pixels));
}

bool mr_fit_follower_update(struct mr_fit_follower *follower, struct mr_device *device,
                            const struct mr_layers *layers, struct mr_state *state,
                            double *colour_ms, struct mr_error *error)
{
    double now_ms = mr_now_ms();
    const struct mr_shared_field *best = NULL;
    bool is_fresh = false;
    for (size_t i = 0; state->palette.refits && i < MR_COUNT(layers->slots); i++) {
        const struct mr_layer_slot *slot = &layers->slots[i];
        is_fresh |= slot->shared && slot->stale;
        if (is_better(slot, follower->scene_id, follower->pixels)) {
            best = slot->shared;
            follower->scene_id = best->scene_id;
            follower->pixels = mr_size_pixels(best->size);
        }
    }
    if (best) {
        struct mr_fit fit;
        if (!mr_fit_measure(&fit, device, best->field.memory, best->size.width, best->size.height,
                            &follower->scratch, error)) {
            return false;
        }
        if (!mr_fit_is_set(&fit) && !mr_fit_is_set(&state->colours.wanted)) {
            fit = mr_fit_of_limit(best->view.iterations);
        }
        mr_colour_state_want(&state->colours, &fit, now_ms);
        mr_view_copy(&state->measured_view, &best->view);
        *colour_ms += mr_now_ms() - now_ms;
    }
    follower->fresh_ms = is_fresh ? now_ms : follower->fresh_ms;
    if (is_fresh || !state->colours.is_easing || !state->palette.refits ||
        (now_ms - follower->fresh_ms > STREAM_MS &&
         now_ms - state->colours.stepped_ms > EASING_PARTS * follower->colour_ms)) {
        mr_colour_state_ease(&state->colours, &state->palette, now_ms);
    }
    return true;
}
