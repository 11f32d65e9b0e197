/* Times the unfair benchmark's two kernels, once each time that its panel opens. */
#include "app/explorer/viewer/worker/schedule.h"

static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    (void)schedule;
    return state->panels.open[MR_PANEL_PAIR] && !state->pair.result.mask ? 0 : MR_NEVER;
}

static bool should_cancel(const struct mr_schedule *schedule, const struct mr_state *state)
{
    (void)schedule;
    return state->window.hidden || !state->panels.open[MR_PANEL_PAIR];
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    (void)job;
    return mr_unequal_pair_run(data, context->renderer.device, &context->monitor, error);
}

static void destroy_data(void *data)
{
    mr_unequal_pair_destroy(data);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)schedule;
    if (result->refusal.message[0]) {
        mr_state_show_panel(state, MR_PANEL_PAIR, false);
        mr_state_notify(state, "The pair could not be raced: %s", result->refusal.message);
    } else if (is_timed) {
        struct mr_unequal_pair *pair = result->data;
        mr_pair_state_clear(&state->pair);
        state->pair.result = *pair;
        *pair = (struct mr_unequal_pair){0};
    }
}

const struct mr_job_type mr_pair_job = {.outlasts_view = true,
                                        .data_bytes = sizeof(struct mr_unequal_pair),
                                        .due_ms = due_ms,
                                        .should_cancel = should_cancel,
                                        .finish = finish,
                                        .run = run,
                                        .destroy_data = destroy_data};
