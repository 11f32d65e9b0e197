/* Measures the device's ratio of FP32 to FP64 for the panel, once, after the first picture. */
#include "app/explorer/viewer/worker/schedule.h"
#include "kernels/device/fp64_ceiling.h"

static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    return state->picture.settled && state->timings.fp64_ratio == 0 ? schedule->at_rest_ms
                                                                    : MR_NEVER;
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    (void)job;
    return mr_ceiling_ratio(context->renderer.device, data, error);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)schedule;
    if (is_timed) {
        state->timings.fp64_ratio = result->data ? *(const double *)result->data : -1;
    }
}

const struct mr_job_type mr_ratio_job = {.outlasts_view = true,
                                         .data_bytes = sizeof(double),
                                         .due_ms = due_ms,
                                         .finish = finish,
                                         .run = run};
