#include "app/explorer/bench/cholesky_race.h"

#include <stdio.h>

#include "app/explorer/bench/cholesky_workload.h"
#include "app/tools/analysis/built_in_kernel.h"

#define GPU_BYTES ((size_t)256 << 20)
#define CPU_BYTES ((size_t)32 << 20)
#define LEAST_BYTES ((size_t)1 << 20)

struct race_state {
    struct mr_cholesky_race *race;
    struct mr_cholesky_workload workload;
    size_t candidates;
    enum mr_cholesky_variant variants[MR_CHOLESKY_COUNT]; /* of each candidate */
};

void mr_cholesky_context_destroy(struct mr_cholesky_context *context)
{
    mr_cusolver_close(context->cusolver);
    context->cusolver = NULL;
}

/*
 * Runs every kernel once and computes its residual. This comes before the timed trial, to spare its
 * budget: a residual takes far longer than factoring, and a first run uses many small launches.
 */
static bool judge_all(struct race_state *state, struct mr_error *error)
{
    for (size_t i = 0; i < state->candidates; i++) {
        enum mr_cholesky_variant variant = state->variants[i];
        double elapsed_ms = 0;
        if (variant != MR_CHOLESKY_copy &&
            !mr_cholesky_workload_run(&state->workload, variant, &elapsed_ms,
                                      &state->race->rows[variant].residual, error)) {
            return false;
        }
    }
    return true;
}

static bool run(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error)
{
    struct race_state *state = context;
    enum mr_cholesky_variant variant = state->variants[candidate];
    struct mr_cholesky_row *row = &state->race->rows[variant];
    state->workload.monitor = monitor;
    bool ok = mr_cholesky_workload_run(&state->workload, variant, elapsed_ms, NULL, error);
    row->launches = state->workload.launches;
    if (correct) {
        *correct = variant == MR_CHOLESKY_copy || row->residual < MR_RESIDUAL_LIMIT;
    }
    return ok;
}

static const char *find_twin(const struct mr_device *device, enum mr_cholesky_variant variant,
                             struct mr_cholesky_case shape)
{
    for (enum mr_cholesky_variant i = 0; i < variant && variant < MR_CHOLESKY_tuned; i++) {
        if (mr_built_in_kernels_same(mr_cholesky_kernel_name(i, shape).text,
                                     mr_cholesky_kernel_name(variant, shape).text, device)) {
            return mr_cholesky_name(i);
        }
    }
    return NULL;
}

/* The control is `rolled` if that can run, or else `cusolver`, or else `copy`. */
static void choose_candidates(struct race_state *state, struct mr_device *device)
{
    struct mr_cholesky_race *race = state->race;
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        struct mr_cholesky_row *row = &race->rows[i];
        row->ran = i >= mr_cholesky_first_variant(race->shape) &&
                   mr_cholesky_has_size(i, race->shape.n) &&
                   (i != MR_CHOLESKY_cusolver || !race->no_cusolver[0]);
        if (row->ran) {
            struct mr_kernel kernel = mr_cholesky_kernel(i, race->shape);
            row->resources = mr_device_prepare(device, &kernel);
            row->twin = find_twin(device, i, race->shape);
        }
    }
    race->control = race->rows[MR_CHOLESKY_rolled].ran     ? MR_CHOLESKY_rolled
                    : race->rows[MR_CHOLESKY_cusolver].ran ? MR_CHOLESKY_cusolver
                                                           : MR_CHOLESKY_copy;
    state->variants[state->candidates++] = race->control;
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        if (race->rows[i].ran && i != race->control) {
            state->variants[state->candidates++] = i;
        }
    }
}

static bool run_batch(struct mr_cholesky_race *race, struct mr_cholesky_context *context,
                      size_t bytes, double budget_ms, const struct mr_monitor *monitor,
                      struct mr_error *error)
{
    struct mr_error refusal = {"it needs a GPU"};
    if (context->device->spec.kind == MR_DEVICE_CUDA && !context->cusolver) {
        context->cusolver = mr_cusolver_open(context->device, &refusal);
    }
    struct race_state state = {.race = race};
    struct mr_monitor_part before = {monitor, 0, 0};
    struct mr_monitor preparing = {mr_monitor_part_proceed, &before};
    if (!mr_cholesky_workload_init(&state.workload, context->device, context->cusolver, race->shape,
                                   bytes, error)) {
        return false;
    }
    state.workload.monitor = &preparing;
    if (!context->cusolver || !mr_cholesky_workload_choose_triangle(&state.workload, &refusal)) {
        snprintf(race->no_cusolver, sizeof race->no_cusolver, "%.127s", refusal.message);
    }
    choose_candidates(&state, context->device);
    struct mr_trial_result result;
    bool ok = judge_all(&state, error) &&
              mr_trial_run(&(struct mr_trial){state.candidates, budget_ms, &state, run,
                                              mr_trial_overtime_ms(context->device, budget_ms),
                                              context->device},
                           monitor, &result, error);
    for (size_t i = 0; ok && i < state.candidates; i++) {
        race->rows[state.variants[i]].measurement = result.measurements[i];
        race->noise_floor = result.noise_floor;
        race->count = state.workload.problem.batch.count;
    }
    mr_cholesky_workload_destroy(&state.workload);
    return ok;
}

/*
 * Any failure is tried again with half the batch, since memory can also run out during a launch,
 * when the driver allocates a kernel's stacks.
 */
bool mr_cholesky_race_run(struct mr_cholesky_race *race, struct mr_cholesky_context *context,
                          struct mr_cholesky_case shape, double budget_ms,
                          const struct mr_monitor *monitor, struct mr_error *error)
{
    size_t usual_bytes = context->device->spec.kind == MR_DEVICE_CUDA ? GPU_BYTES : CPU_BYTES;
    size_t wanted_bytes = context->batch_bytes ? context->batch_bytes : usual_bytes;
    for (size_t bytes = wanted_bytes;; bytes /= 2) {
        *race = (struct mr_cholesky_race){.shape = shape, .wanted_bytes = wanted_bytes};
        if (run_batch(race, context, bytes, budget_ms, monitor, error)) {
            return true;
        }
        if (bytes <= LEAST_BYTES || !mr_monitor_check(monitor, 0, error)) {
            return false;
        }
    }
}

bool mr_cholesky_has_time(const struct mr_cholesky_row *row)
{
    return row->ran && row->measurement.correct;
}

double mr_cholesky_per_second(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row)
{
    return (double)race->count / row->measurement.time.median_ms * 1e3;
}

double mr_cholesky_copy_share(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row)
{
    return race->rows[MR_CHOLESKY_copy].measurement.time.median_ms /
           row->measurement.time.median_ms;
}

bool mr_cholesky_speedup_is_rough(const struct mr_cholesky_race *race,
                                  enum mr_cholesky_variant variant)
{
    return variant != race->control &&
           mr_ratio_is_rough(&race->rows[variant].measurement.time,
                             &race->rows[race->control].measurement.time, race->noise_floor);
}
