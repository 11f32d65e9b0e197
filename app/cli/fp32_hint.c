#include "app/cli/fp32_hint.h"

#include "app/support/console.h"
#include "kernels/device/fp64_ceiling.h"
#include "render/compute/pass.h"

#define LONG_MS 5000.0
#define SEVERAL_TIMES 3.0

/* Roughly the time to read back, compress and write a pixel, whichever kernel computed it. */
#define OUTPUT_PIXEL_MS 5e-6

/* This share of the job's pixels is timed, or fewer if fewer are enough to keep the device busy. */
#define PROBE_SHARE 0.02
#define LEAST_PROBE_PIXELS 1024.0
#define MOST_PROBE_MS 500.0

struct probe {
    struct mr_renderer *renderer;
    struct mr_size size;
    struct mr_buffer field;
    bool was_cut; /* a pass was stopped at MOST_PROBE_MS */
};

static bool time_pass(struct probe *probe, const struct mr_view *view,
                      const struct mr_variant *variant, double *kernel_ms, struct mr_error *error)
{
    struct mr_scene scene = mr_renderer_scene(probe->renderer, view, probe->size);
    struct mr_pass pass;
    mr_pass_begin(&pass, probe->renderer, variant, &scene, probe->field.memory);
    while (!mr_pass_is_done(&pass) && pass.kernel_ms < MOST_PROBE_MS) {
        if (!mr_monitor_check(&mr_console_monitor, 0, error) || !mr_pass_step(&pass, error)) {
            return false;
        }
    }
    *kernel_ms += pass.kernel_ms;
    probe->was_cut |= !mr_pass_is_done(&pass);
    /* An unfinished pass gives too low a time, which for fp32 would promise too much. */
    return mr_pass_is_done(&pass) || !variant->floats;
}

/* Skips any view that needs a new reference orbit, which is slow and would replace the job's. */
static bool time_both(const struct mr_fp32_hint *hint, struct probe *probe, double *double_ms,
                      double *float_ms, struct mr_error *error)
{
    struct mr_renderer *renderer = probe->renderer;
    const struct mr_variant *fp32 = &mr_variants[MR_VARIANT_fp32];
    bool has_orbit = renderer->reference.begun;
    bool ok = mr_buffer_reserve(&probe->field, renderer->device,
                                mr_size_pixels(probe->size) * sizeof(struct mr_sample), error);
    for (size_t i = 0; ok && i < hint->view_count; i++) {
        const struct mr_view *view = &hint->views[i];
        const struct mr_variant *variant = mr_variant_for(NULL, view, hint->size);
        struct mr_scene scene;
        if (has_orbit ? mr_reference_serves(&renderer->reference, view, hint->size)
                      : mr_variant_is_direct(variant) && mr_floats_may_replace(variant, view)) {
            ok = mr_renderer_stage(renderer, view, hint->size, fp32, &mr_console_monitor, &scene,
                                   error) &&
                 time_pass(probe, view, fp32, float_ms, error) &&
                 time_pass(probe, view, variant, double_ms, error);
        }
    }
    mr_buffer_destroy(&probe->field, renderer->device);
    return ok;
}

void mr_fp32_hint_say(const struct mr_fp32_hint *hint, struct mr_renderer *renderer)
{
    double picture = (double)mr_size_pixels(hint->size);
    double pixels = picture * (double)hint->pictures * hint->samples;
    double at_worst_ms = pixels * hint->views->iterations * renderer->pacing.iteration_ms;
    double ratio = 0;
    struct mr_error error;
    if (at_worst_ms < LONG_MS || !mr_ceiling_ratio(renderer->device, &ratio, &error) ||
        !mr_ceiling_fp64_is_slow(ratio)) {
        return;
    }
    double views = (double)hint->view_count;
    double wanted = fmin(PROBE_SHARE * pixels / views, renderer->device->info.min_work);
    double scale = sqrt(fmin(fmax(wanted, LEAST_PROBE_PIXELS) / picture, 1));
    struct probe probe = {.renderer = renderer,
                          .size = {(uint32_t)ceil(scale * hint->size.width),
                                   (uint32_t)ceil(scale * hint->size.height)}};
    double double_ms = 0;
    double float_ms = 0;
    if (!time_both(hint, &probe, &double_ms, &float_ms, &error)) {
        return;
    }
    double probes = pixels / views / (double)mr_size_pixels(probe.size);
    double output_ms = OUTPUT_PIXEL_MS * picture * (double)hint->pictures;
    if (probes * double_ms >= fmax(LONG_MS, SEVERAL_TIMES * (probes * float_ms + output_ms))) {
        mr_say(
            "FP64 runs at 1/%.0f of FP32's rate here: on a sample of these pixels, --kernel fp32 "
            "iterated %s%.0f times as fast. It errs about as much as moving the picture by a "
            "thousandth of a pixel",
            ratio, probe.was_cut ? "over " : "", floor(double_ms / float_ms));
    }
}
