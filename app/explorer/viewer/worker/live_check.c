#include "app/explorer/viewer/worker/live_check.h"

#include "app/explorer/bench/mandelbrot_check.h"

static const struct mr_shared_field *reference_of(const struct mr_live_check *check,
                                                  enum mr_family family, uint64_t scene_id)
{
    const struct mr_shared_field *reference = check->references[family];
    return reference && reference->scene_id == scene_id ? reference : NULL;
}

const struct mr_shared_field *mr_live_check_reference(const struct mr_live_check *check,
                                                      const struct mr_variant *variant,
                                                      uint64_t scene_id)
{
    return check->passed[mr_variant_index(variant)]
               ? NULL
               : reference_of(check, variant->family, scene_id);
}

static void make_reference(struct mr_live_check *check, struct mr_shared_field *shared)
{
    enum mr_family family = shared->variant->family;
    mr_shared_field_release(check->references[family]);
    check->references[family] = mr_shared_field_hold(shared);
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        check->passed[i] &= mr_variants[i].family != family;
    }
}

/*
 * Counts the pixels that a tiny shift of the view changes in double, which is the standard that
 * fp32 is held to. A race uses `perturb` for this; that is slow, so any double kernel serves here.
 */
static bool check_against_shift(struct mr_live_check *check, const struct mr_shared_field *doubles,
                                const struct mr_scene *scene, const struct mr_monitor *monitor,
                                struct mr_check_result *found, struct mr_error *error)
{
    struct mr_shared_field *moved =
        mr_shared_field_pool_take(check->pool, check->renderer->device, scene->size, error);
    struct mr_check_subject subject = {check->renderer, &doubles->view, scene,
                                       doubles->field.memory};
    bool ok = moved && mr_check_shift(&subject, doubles->variant, moved->field.memory, found,
                                      monitor, error);
    mr_shared_field_release(moved);
    return ok;
}

/* If two fields disagree, a control is trusted over other kernels, and double over fp32. */
static bool compare(struct mr_live_check *check, struct mr_shared_field *shared,
                    const struct mr_scene *scene, const struct mr_monitor *monitor,
                    struct mr_job_result *result, struct mr_error *error)
{
    const struct mr_variant *variant = shared->variant;
    const struct mr_shared_field *reference = check->references[variant->family];
    const struct mr_variant *maker = reference->variant;
    struct mr_check_result found;
    if (!mr_renderer_tally(check->renderer, scene, shared->field.memory, reference->field.memory,
                           &found.tally, error)) {
        return false;
    }
    double share = (double)found.tally.wrong / (double)mr_size_pixels(shared->size);
    found.correct = share <= fmax(mr_check_tolerance(variant), mr_check_tolerance(maker));
    if (variant->floats != maker->floats) {
        if (!check_against_shift(check, variant->floats ? reference : shared, scene, monitor,
                                 &found, error)) {
            return false;
        }
        result->floats = (struct mr_float_shares){true, share, found.shifted};
    } else if (variant != maker && !mr_variant_is_direct(variant)) {
        result->differing = share;
    }
    bool outranks =
        variant != maker && (maker->floats || maker->code ||
                             (!found.correct && variant == &mr_variants[maker->control]));
    if (outranks) {
        make_reference(check, shared);
        check->passed[mr_variant_index(maker)] = found.correct;
        result->refuted = found.correct ? NULL : maker;
    }
    if (shared == check->references[variant->family]) {
        check->tallies[variant->family] = found.tally;
    }
    result->differs_from = found.correct || outranks ? NULL : maker;
    check->passed[mr_variant_index(variant)] = !result->differs_from;
    return true;
}

bool mr_live_check_run(struct mr_live_check *check, struct mr_shared_field *shared,
                       const struct mr_scene *scene, const struct mr_monitor *monitor,
                       struct mr_job_result *result, struct mr_error *error)
{
    const struct mr_variant *variant = shared->variant;
    if (!reference_of(check, variant->family, shared->scene_id)) {
        make_reference(check, shared);
    }
    bool ok = !mr_live_check_reference(check, variant, shared->scene_id) ||
              compare(check, shared, scene, monitor, result, error);
    result->iterations = (double)check->tallies[variant->family].iterations;
    return ok;
}
