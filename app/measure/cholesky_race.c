#include "app/measure/cholesky_race.h"

#include <stdio.h>

#include "app/measure/cholesky_workload.h"

#define GPU_BYTES ((size_t)256 << 20)
#define CPU_BYTES ((size_t)32 << 20)

struct heat {
    struct mr_cholesky_race *race;
    struct mr_cholesky_workload workload;
    size_t entrants;
    enum mr_cholesky_variant variants[MR_CHOLESKY_COUNT]; /* of each entrant */
};

void mr_cholesky_track_destroy(struct mr_cholesky_track *track)
{
    mr_cusolver_close(track->cusolver);
    track->cusolver = NULL;
}

static bool run(void *context, size_t entrant, bool *correct, double *elapsed_ms,
                const struct mr_watch *watch, struct mr_error *error)
{
    struct heat *heat = context;
    enum mr_cholesky_variant variant = heat->variants[entrant];
    struct mr_cholesky_row *row = &heat->race->rows[variant];
    bool judged = correct && variant != MR_CHOLESKY_copy;
    heat->workload.watch = watch;
    if (!mr_cholesky_workload_run(&heat->workload, variant, elapsed_ms,
                                  judged ? &row->residual : NULL, error)) {
        return false;
    }
    row->launches = heat->workload.launches;
    if (correct) {
        *correct = !judged || row->residual < MR_RESIDUAL_LIMIT;
    }
    return true;
}

/* The control is the first that can run of `rolled`, `cusolver` and `copy`. */
static void choose_entrants(struct heat *heat, struct mr_device *device)
{
    struct mr_cholesky_race *race = heat->race;
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        struct mr_cholesky_row *row = &race->rows[i];
        row->ran = mr_cholesky_has_size(i, race->shape.n) &&
                   (i != MR_CHOLESKY_cusolver || !race->no_cusolver[0]);
        if (row->ran) {
            struct mr_kernel kernel = mr_cholesky_kernel(i, race->shape);
            row->resources = mr_device_prepare(device, &kernel);
        }
    }
    race->control = race->rows[MR_CHOLESKY_rolled].ran     ? MR_CHOLESKY_rolled
                    : race->rows[MR_CHOLESKY_cusolver].ran ? MR_CHOLESKY_cusolver
                                                           : MR_CHOLESKY_copy;
    heat->variants[heat->entrants++] = race->control;
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        if (race->rows[i].ran && i != race->control) {
            heat->variants[heat->entrants++] = i;
        }
    }
}

static void open_cusolver(struct mr_cholesky_track *track)
{
    if (track->device->spec.kind != MR_DEVICE_CUDA) {
        mr_error_set(&track->no_cusolver, "it needs a GPU");
    } else if (!track->cusolver && !track->no_cusolver.message[0]) {
        track->cusolver = mr_cusolver_open(track->device, &track->no_cusolver);
    }
}

bool mr_cholesky_race_run(struct mr_cholesky_race *race, struct mr_cholesky_track *track,
                          struct mr_cholesky_case shape, double budget_ms,
                          const struct mr_watch *watch, struct mr_error *error)
{
    size_t usual_bytes = track->device->spec.kind == MR_DEVICE_CUDA ? GPU_BYTES : CPU_BYTES;
    *race = (struct mr_cholesky_race){
        .shape = shape, .wanted_bytes = track->batch_bytes ? track->batch_bytes : usual_bytes};
    open_cusolver(track);
    struct heat heat = {.race = race};
    if (!mr_cholesky_workload_init(&heat.workload, track->device, track->cusolver, shape,
                                   race->wanted_bytes, error)) {
        return false;
    }
    struct mr_error refusal = track->no_cusolver;
    heat.workload.watch = watch;
    if (!track->cusolver || !mr_cholesky_workload_choose_triangle(&heat.workload, &refusal)) {
        snprintf(race->no_cusolver, sizeof race->no_cusolver, "%.127s", refusal.message);
    }
    choose_entrants(&heat, track->device);
    struct mr_trial_result result;
    bool ok = mr_trial_run(&(struct mr_trial){heat.entrants, budget_ms, &heat, run}, watch, &result,
                           error);
    for (size_t i = 0; ok && i < heat.entrants; i++) {
        race->rows[heat.variants[i]].standing = result.standings[i];
    }
    race->noise_floor = result.noise_floor;
    race->count = ok ? heat.workload.problem.batch.count : 0;
    mr_cholesky_workload_destroy(&heat.workload);
    return ok;
}

bool mr_cholesky_has_time(const struct mr_cholesky_row *row)
{
    return row->ran && row->standing.correct;
}

double mr_cholesky_per_second(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row)
{
    return (double)race->count / row->standing.time.median_ms * 1e3;
}

double mr_cholesky_copy_share(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row)
{
    return race->rows[MR_CHOLESKY_copy].standing.time.median_ms / row->standing.time.median_ms;
}
