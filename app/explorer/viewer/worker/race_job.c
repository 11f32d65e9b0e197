/* B: checks and times every kernel on the current view, and gives each a verdict. */
#include "app/explorer/viewer/worker/schedule.h"

#define RACE_MS 4000.0

static bool *asked(struct mr_requests *wants)
{
    return &wants->race;
}

static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    schedule->request.variant = state->variant;
    schedule->request.item = mr_timings_baseline(&state->timings);
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    struct mr_race_plan plan = {RACE_MS, .with_deep = true,
                                .guests = {job->request.variant, &mr_variants[job->request.item]}};
    return mr_race_run_plan(data, &context->renderer, &job->view, job->request.size, &plan,
                            &context->monitor, error);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)schedule;
    if (result->refusal.message[0]) {
        mr_state_notify(state, "The race could not be run: %s", result->refusal.message);
    } else if (is_timed) {
        mr_timings_add_race(&state->timings, result->data);
    }
}

const struct mr_job_type mr_race_job = {.name = "race",
                                        .activity = "racing",
                                        .priority = MR_PRIORITY_ASKED,
                                        .data_bytes = sizeof(struct mr_race),
                                        .asked = asked,
                                        .start = start,
                                        .finish = finish,
                                        .run = run};
