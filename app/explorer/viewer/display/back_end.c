#include "app/explorer/viewer/display/back_end.h"

#include "app/explorer/bench/mandelbrot_report.h"
#include "app/explorer/viewer/window/window.h"
#include "app/support/console.h"
#include "render/gl/cuda_interop.h"

static void stop(struct mr_back_end *back_end)
{
    if (back_end->device) {
        mr_layers_release(&back_end->layers);
        mr_fit_follower_destroy(&back_end->follower, back_end->device);
        mr_pixel_buffer_destroy(&back_end->pixel_buffer);
        mr_worker_stop(&back_end->worker);
        mr_device_close(back_end->device);
        back_end->device = NULL;
    }
}

/* Takes ownership of the device, even when this function fails. */
static bool start(struct mr_back_end *back_end, struct mr_device *device, enum mr_path path,
                  struct mr_state *state, struct mr_error *error)
{
    if (!mr_worker_start(&back_end->worker, &device->spec, mr_window_wake, error)) {
        mr_device_close(device);
        return false;
    }
    back_end->device = device;
    back_end->restarted = true;
    mr_pixel_buffer_init(&back_end->pixel_buffer, device, path);
    state->back_end.device = device->info;
    state->back_end.path = mr_path_name(path);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        state->back_end.registers[i] = mr_device_prepare(device, &mr_variants[i].kernel).registers;
        state->back_end.twins[i] = mr_race_twin(device, i);
    }
    for (size_t i = MR_MAX_LISTED_VARIANTS; i < MR_MAX_VARIANTS;
         i++) { /* these kernels load on first use */
        state->back_end.registers[i] =
            state->variant == &mr_variants[i]
                ? mr_device_prepare(device, &mr_variants[i].kernel).registers
                : -1;
    }
    return mr_pixel_buffer_set_palette(&back_end->pixel_buffer, &back_end->palette, error);
}

static void explain_copy(struct mr_state *state, const struct mr_error *reason)
{
    state->back_end.fallback = *reason;
    mr_say("copying frames through the host: %s. If another GPU draws the desktop, try "
           "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia",
           reason->message);
}

static bool start_best(struct mr_back_end *back_end, struct mr_state *state, struct mr_error *error)
{
    enum mr_present present = back_end->params->present;
    struct mr_device_choice choice = back_end->params->device;
    choice.spec.urgent = true;
    choice.automatic &= present == MR_PRESENT_AUTO;

    struct mr_error no_interop;
    int card = 0;
    bool interop =
        choice.spec.kind == MR_DEVICE_CUDA && mr_cuda_interop_find_card(&card, &no_interop);
    if (interop && choice.any_card) {
        choice.spec.index = card;
    } else if (interop && choice.spec.index != card) {
        interop = MR_FAIL(&no_interop, "the window is drawn by cuda:%d", card);
    }
    struct mr_device *device = mr_device_choice_open(&choice, error);
    if (!device) {
        return false;
    }
    state->back_end.fallback = *error;
    if (device->spec.kind == MR_DEVICE_CPU) {
        return start(back_end, device, MR_PATH_CPU, state, error);
    }
    if (!interop && present == MR_PRESENT_INTEROP) {
        mr_device_close(device);
        return MR_FAIL(error, "cannot use --present interop: %s", no_interop.message);
    }
    if (!interop && present == MR_PRESENT_AUTO) {
        explain_copy(state, &no_interop);
    }
    interop &= present != MR_PRESENT_COPY;
    return start(back_end, device, interop ? MR_PATH_INTEROP : MR_PATH_COPY, state, error) ||
           mr_back_end_recover(back_end, state, error);
}

bool mr_back_end_init(struct mr_back_end *back_end, const struct mr_viewer_params *params,
                      struct mr_state *state, struct mr_error *error)
{
    back_end->params = params;
    back_end->device = NULL;
    back_end->palette = state->palette;
    if (!mr_layers_init(&back_end->layers, error)) {
        return false;
    }
    if (!start_best(back_end, state, error)) {
        mr_back_end_destroy(back_end);
        return false;
    }
    return true;
}

void mr_back_end_destroy(struct mr_back_end *back_end)
{
    stop(back_end);
    mr_layers_destroy(&back_end->layers);
}

bool mr_back_end_recover(struct mr_back_end *back_end, struct mr_state *state,
                         struct mr_error *error)
{
    const struct mr_viewer_params *params = back_end->params;
    if (!back_end->device || back_end->device->spec.kind == MR_DEVICE_CPU ||
        !params->device.automatic || params->present != MR_PRESENT_AUTO) {
        return false;
    }
    state->back_end.fallback = *error;
    mr_say("moving to the CPU: %s", error->message);
    mr_state_notify(state, "Moved to the CPU: %s", error->message);
    stop(back_end);
    state->timings = (struct mr_timings){0}; /* or GPU times would be shown as the CPU's */
    mr_cholesky_state_clear(&state->cholesky);
    mr_pair_state_clear(&state->pair);
    struct mr_device_spec spec = {.kind = MR_DEVICE_CPU, .threads = params->device.spec.threads};
    struct mr_device *device = mr_device_open(&spec, error);
    return device && start(back_end, device, MR_PATH_CPU, state, error);
}

bool mr_back_end_colour(struct mr_back_end *back_end, struct mr_state *state, double *colour_ms,
                        struct mr_error *error)
{
    struct mr_pixel_buffer *pixel_buffer = &back_end->pixel_buffer;
    if (!mr_fit_follower_update(&back_end->follower, back_end->device, &back_end->layers, state,
                                colour_ms, error)) {
        return mr_back_end_recover(back_end, state, error);
    }
    if (!mr_palette_equal(&state->palette, &back_end->palette)) {
        back_end->palette = state->palette;
        if (!mr_pixel_buffer_set_palette(pixel_buffer, &back_end->palette, error)) {
            return mr_back_end_recover(back_end, state, error);
        }
        mr_layers_recolour(&back_end->layers);
    }
    double before_ms = *colour_ms;
    if (mr_layers_update(&back_end->layers, pixel_buffer, colour_ms, error)) {
        if (*colour_ms > before_ms) {
            back_end->follower.colour_ms = *colour_ms - before_ms;
        }
        return true;
    }
    if (pixel_buffer->path == MR_PATH_INTEROP && back_end->params->present == MR_PRESENT_AUTO) {
        struct mr_error reason = *error;
        mr_pixel_buffer_use_copy(pixel_buffer);
        if (mr_layers_update(&back_end->layers, pixel_buffer, colour_ms, error)) {
            explain_copy(state, &reason);
            state->back_end.path = mr_path_name(pixel_buffer->path);
            return true;
        }
        *error = reason;
    }
    return mr_back_end_recover(back_end, state, error);
}
