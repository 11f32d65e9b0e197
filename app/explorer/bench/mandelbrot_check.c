#include "app/explorer/bench/mandelbrot_check.h"

#include "app/explorer/bench/spot_check.h"
#include "render/compute/pass.h"

/* The share of pixels that may differ. Some views have many chaotic ones, which rounding alters. */
#define MOST_DIFFERING 0.2

/* The least move of c for the shift check. It changes more pixels than rounding in double does. */
#define LEAST_SHIFT 1e-14

double mr_check_tolerance(const struct mr_variant *variant)
{
    return variant->check == MR_CHECK_ROUNDING ? 1
           : variant->check == MR_CHECK_MOSTLY ? MOST_DIFFERING
                                               : 0;
}

bool mr_check_shift(const struct mr_check_subject *subject, const struct mr_variant *control,
                    struct mr_sample *field, struct mr_check_result *result,
                    const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_scene moved = *subject->scene;
    double shift = MR_CHECK_SHIFT_PIXELS;
    if (mr_variant_is_direct(control)) {
        shift = fmax(shift, LEAST_SHIFT / hypot(moved.plane.a, moved.plane.b));
    }
    moved.plane.u0 += 0.8 * shift;
    moved.plane.v0 += 0.6 * shift;
    struct mr_pass pass;
    struct mr_tally tally;
    mr_pass_begin(&pass, subject->renderer, control, &moved, field);
    if (!mr_pass_finish(&pass, monitor, error) ||
        !mr_renderer_tally(subject->renderer, &moved, field, subject->control_field, &tally,
                           error)) {
        return false;
    }
    /* Both tallies are partly chance, which matters in a small picture: allow three sigmas. */
    double shifted = (double)tally.wrong;
    double noise = 3 * sqrt(shifted + 1);
    result->shifted = shifted / (double)mr_size_pixels(moved.size);
    result->correct = (double)result->tally.wrong <= shifted + noise;
    return true;
}

bool mr_check_run(const struct mr_check_subject *subject, const struct mr_variant *variant,
                  struct mr_sample *field, struct mr_check_result *result,
                  const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_device *device = subject->renderer->device;
    const struct mr_scene *scene = subject->scene;
    struct mr_tally *tally = &result->tally;
    if (!mr_renderer_tally(subject->renderer, scene, field, subject->control_field, tally, error) ||
        (variant->check == MR_CHECK_SCALAR &&
         !mr_spot_check_direct(device, scene, field, &tally->wrong, error)) ||
        (variant->check == MR_CHECK_MPFR &&
         !mr_spot_check_precise(device, subject->view, scene->size, field, &tally->wrong, monitor,
                                error))) {
        return false;
    }
    result->differing = (double)tally->wrong / (double)mr_size_pixels(scene->size);
    result->correct = result->differing <= mr_check_tolerance(variant);
    result->correct &= !(variant->code && variant->code->is_wrong);
    bool rounds_otherwise =
        variant->check == MR_CHECK_ROUNDING && result->correct && tally->wrong > 0;
    return (variant->check != MR_CHECK_SHIFT && !rounds_otherwise) ||
           mr_check_shift(subject, &mr_variants[variant->control], field, result, monitor, error);
}
