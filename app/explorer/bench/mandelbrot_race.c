#include "app/explorer/bench/mandelbrot_race.h"

#include "app/explorer/bench/mandelbrot_check.h"
#include "app/explorer/bench/timed_size.h"
#include "render/compute/pass.h"

#define SOUGHT_SLACK 4 /* a round at the plan's sought size may take this many times as long */

struct race_state {
    struct mr_race *race;
    const struct mr_race_plan *plan;
    struct mr_renderer *renderer;
    const struct mr_view *view;
    struct mr_scene scene;
    struct mr_buffer reference, field;
    size_t order[MR_MAX_VARIANTS]; /* each control, followed by the kernels checked against it */

    /* Whether every direct kernel fits in one launch. If not, all are sliced, for a fair race. */
    bool all_fit;
};

size_t mr_race_control(const struct mr_view *view, struct mr_size size)
{
    return mr_view_is_deep(view, size) ? MR_VARIANT_perturb : MR_VARIANT_rolled;
}

static bool check(const struct race_state *state, const struct mr_variant *variant,
                  struct mr_sample *field, bool *correct, const struct mr_monitor *monitor,
                  struct mr_error *error)
{
    struct mr_race *race = state->race;
    struct mr_check_subject subject = {state->renderer, state->view, &state->scene,
                                       state->reference.memory};
    struct mr_check_result result;
    if (!mr_check_run(&subject, variant, field, &result, monitor, error)) {
        return false;
    }
    if (mr_variant_index(variant) == race->control) {
        race->iterations = (double)result.tally.iterations;
    }
    if (variant->check == MR_CHECK_MOSTLY) {
        race->differing = result.differing;
    }
    if (variant->check == MR_CHECK_SHIFT) {
        race->float_differing = result.differing;
        race->shift_differing = result.shifted;
    }
    race->wrong_pixels[mr_variant_index(variant)] = result.tally.wrong;
    *correct = result.correct;
    return true;
}

static bool run(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error)
{
    struct race_state *state = context;
    size_t index = state->order[candidate];
    const struct mr_variant *variant = &mr_variants[index];
    struct mr_sample *field =
        correct && variant->control == index ? state->reference.memory : state->field.memory;
    struct mr_pass pass;
    mr_pass_begin(&pass, state->renderer, variant, &state->scene, field);
    pass.whole = !correct && state->all_fit;
    if ((correct && !mr_renderer_poison(state->renderer, &state->scene, field, error)) ||
        !mr_pass_finish(&pass, monitor, error) ||
        (correct && !check(state, variant, field, correct, monitor, error))) {
        return false;
    }
    if (correct && mr_variant_is_direct(variant)) {
        state->all_fit &= pass.kernel_ms <= MR_WHOLE_MS;
    }
    state->race->launches[index] = pass.launches;
    *elapsed_ms = pass.kernel_ms;
    if (state->plan->observe && (!correct || *correct)) {
        state->plan->observe(state->plan->context, index,
                             (struct mr_timed){pass.kernel_ms, pass.doubt_ms});
    }
    return true;
}

/* Appends a control and the kernels that are checked against it. Returns the new count. */
static size_t add_family(struct race_state *state, size_t count, size_t control)
{
    state->order[count++] = control;
    for (size_t i = 0; i < mr_variant_count(); i++) {
        if (mr_variants[i].control == control && i != control) {
            state->order[count++] = i;
        }
    }
    const struct mr_variant *const *guests = state->plan->guests;
    for (size_t i = 0; i < MR_COUNT(state->plan->guests); i++) {
        if (guests[i] && guests[i]->control == control && (i == 0 || guests[i] != guests[0]) &&
            !mr_variant_is_listed(mr_variant_index(guests[i]))) {
            state->order[count++] = mr_variant_index(guests[i]);
        }
    }
    return count;
}

/* Lists the unrolled kernels by rising factor, so that a live chart fills in from its left. */
static size_t add_unrolled(struct race_state *state)
{
    size_t count = 0;
    state->order[count++] = MR_VARIANT_rolled;
    for (size_t i = 0; i < (size_t)MR_FACTOR_COUNT * MR_FORM_COUNT; i++) {
        const struct mr_variant *variant =
            mr_variant_with_factor(i % MR_FORM_COUNT, mr_factors[i / MR_FORM_COUNT]);
        if (variant) {
            state->order[count++] = mr_variant_index(variant);
        }
    }
    return count;
}

/* Shrinks the picture to suit the slowest kernels, which are the controls and a user's loop. */
static bool shrink(struct race_state *state, size_t count, struct mr_size *size, double round_ms,
                   const struct mr_monitor *monitor, struct mr_error *error)
{
    double picture_ms = round_ms / (double)(count + 1);
    bool ok = true;
    for (size_t i = 0; ok && picture_ms > 0 && i < count; i++) {
        const struct mr_variant *variant = &mr_variants[state->order[i]];
        if (variant->control == state->order[i] || variant->code) {
            ok = mr_timed_size_shrink(size, state->renderer, state->view, variant, picture_ms,
                                      monitor, error);
        }
    }
    return ok;
}

static bool choose_size(struct race_state *state, size_t count, const struct mr_monitor *monitor,
                        struct mr_error *error)
{
    const struct mr_race_plan *plan = state->plan;
    struct mr_size *size = &state->race->size;
    struct mr_size affordable = plan->sought_size;
    if (affordable.width > 0) {
        if (!shrink(state, count, &affordable, SOUGHT_SLACK * plan->round_ms, monitor, error)) {
            return false;
        }
        if (affordable.width == plan->sought_size.width) {
            *size = affordable;
            return true;
        }
    }
    bool ok = size->width == plan->least_size.width ||
              shrink(state, count, size, plan->round_ms, monitor, error);
    *size = size->width < plan->least_size.width ? plan->least_size : *size;
    return ok;
}

bool mr_race_run_plan(struct mr_race *race, struct mr_renderer *renderer,
                      const struct mr_view *view, struct mr_size size,
                      const struct mr_race_plan *plan, const struct mr_monitor *monitor,
                      struct mr_error *error)
{
    size_t control = mr_race_control(view, size);
    double budget_ms = plan->budget_ms;
    if (plan->unrolled && control != MR_VARIANT_rolled) {
        return MR_FAIL(error,
                       "this view is too deep for the unrolled loops, which work in doubles");
    }
    *race = (struct mr_race){.control = control,
                             .size = size,
                             .unrolled = plan->unrolled,
                             .differing = -1,
                             .float_differing = -1,
                             .shift_differing = -1};
    struct race_state state = {
        .race = race, .plan = plan, .renderer = renderer, .view = view, .all_fit = true};
    size_t count = plan->unrolled ? add_unrolled(&state) : add_family(&state, 0, control);
    if (plan->with_deep && control != MR_VARIANT_perturb && !view->julia.is_set) {
        count = add_family(&state, count, MR_VARIANT_perturb);
    }
    double overtime_ms = plan->overtime_ms > 0 ? plan->overtime_ms
                                               : mr_trial_overtime_ms(renderer->device, budget_ms);
    struct mr_trial trial = {count, budget_ms, &state, run, overtime_ms, renderer->device};
    struct mr_trial_result result;
    if (!choose_size(&state, count, monitor, error)) {
        return false;
    }
    race->is_shrunk = mr_size_pixels(race->size) < mr_size_pixels(size);
    size_t bytes = mr_size_pixels(race->size) * sizeof(struct mr_sample);
    bool ok = mr_renderer_stage(renderer, view, race->size, &mr_variants[state.order[count - 1]],
                                monitor, &state.scene, error) &&
              mr_buffer_reserve(&state.reference, renderer->device, bytes, error) &&
              mr_buffer_reserve(&state.field, renderer->device, bytes, error) &&
              mr_trial_run(&trial, monitor, &result, error);
    if (ok) {
        race->trial = result;
        for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
            race->trial.measurements[i] = (struct mr_measurement){0};
        }
        for (size_t i = 0; i < count; i++) {
            race->ran[state.order[i]] = true;
            race->trial.measurements[state.order[i]] = result.measurements[i];
        }
        race->orbit_points = renderer->reference.tables.end;
        race->orbit_ms = renderer->reference.orbit_ms;
        race->table_ms = renderer->reference.table_ms;
    }
    mr_buffer_destroy(&state.field, renderer->device);
    mr_buffer_destroy(&state.reference, renderer->device);
    return ok;
}
