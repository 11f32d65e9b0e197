/* Races the Cholesky kernels on one case after another while their panel is open. */
#include "app/explorer/viewer/worker/schedule.h"

#define GPU_BUDGET_MS 300.0
#define CPU_BUDGET_MS 900.0

static size_t item_of(struct mr_cholesky_case shape)
{
    return (size_t)(shape.n * 2 + shape.rhs) * MR_PRECISION_COUNT + shape.precision;
}

static struct mr_cholesky_case case_of(size_t item)
{
    int rest = (int)(item / MR_PRECISION_COUNT);
    return (struct mr_cholesky_case){item % MR_PRECISION_COUNT, rest / 2, rest % 2};
}

static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    (void)schedule;
    struct mr_cholesky_case shape;
    bool due = state->panels.open[MR_PANEL_CHOLESKY] &&
               mr_cholesky_state_next(&state->cholesky, state->paused, &shape);
    return due ? 0 : MR_NEVER;
}

static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    struct mr_cholesky_case shape;
    mr_cholesky_state_next(&state->cholesky, state->paused, &shape);
    schedule->request.item = item_of(shape);
}

/* A race that only fills the chart is cancelled if the user chooses a case with no times yet. */
static bool should_cancel(const struct mr_schedule *schedule, const struct mr_state *state)
{
    bool chosen = schedule->request.item == item_of(state->cholesky.shape);
    return state->window.hidden || !state->panels.open[MR_PANEL_CHOLESKY] ||
           (!chosen && mr_cholesky_state_current(&state->cholesky)->count == 0);
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    struct mr_cholesky_context *kept = mr_job_kept(context, MR_JOB_CHOLESKY, sizeof *kept);
    kept->device = context->renderer.device;
    double budget_ms = kept->device->spec.kind == MR_DEVICE_CUDA ? GPU_BUDGET_MS : CPU_BUDGET_MS;
    return mr_cholesky_race_run(data, kept, case_of(job->request.item), budget_ms,
                                &context->monitor, error);
}

static void destroy_kept(void *kept)
{
    mr_cholesky_context_destroy(kept);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    if (result->refusal.message[0]) {
        mr_error_set(&state->cholesky.failure, "%s could not be timed: %s. Choose a case to go on.",
                     mr_cholesky_case_name(case_of(result->request.item)).text,
                     result->refusal.message);
        schedule->owes_frame = true; /* drawing a frame tests whether the device is lost */
    } else if (is_timed) {
        mr_cholesky_state_add(&state->cholesky, result->data);
    }
}

const struct mr_job_type mr_cholesky_job = {.outlasts_view = true,
                                            .data_bytes = sizeof(struct mr_cholesky_race),
                                            .due_ms = due_ms,
                                            .start = start,
                                            .should_cancel = should_cancel,
                                            .finish = finish,
                                            .run = run,
                                            .destroy_kept = destroy_kept};
