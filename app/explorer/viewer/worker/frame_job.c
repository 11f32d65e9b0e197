/* A frame: one field of the current view, to be shown. frame_passes.c does the work. */
#include "app/explorer/viewer/worker/frame_passes.h"
#include "app/explorer/viewer/worker/schedule.h"
#include "kernels/device/fp64_ceiling.h"

/*
 * When the next live frame is due. A frame that input calls for starts at once: see `owes_frame`.
 */
static double frame_due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    bool waits = state->paused || mr_open_panels_stop_frames(&state->panels) ||
                 schedule->replace_ms != MR_NEVER;
    return waits ? MR_NEVER : schedule->next_frame_ms;
}

static void start_frame(struct mr_schedule *schedule, const struct mr_state *state)
{
    schedule->variant = mr_state_variant(state);
    if (schedule->view.julia.is_set && !mr_variant_is_direct(schedule->variant)) {
        /* The camera has just left this Julia set, and the next tick replaces the scene. */
        schedule->variant = &mr_variants[MR_VARIANT_tuned];
    }
    schedule->request.variant = schedule->variant;
    schedule->request.aim = mr_camera_aim(&state->camera, &schedule->aim);
    double ratio = state->timings.fp64_ratio; /* the worker measures it, if it is not yet known */
    if (schedule->owes_motion && !state->variant &&
        (ratio == 0 || mr_ceiling_fp64_is_slow(ratio))) {
        schedule->request.period_ms = fmax(schedule->frame_period_ms, 1);
    }
    schedule->replace_ms = MR_NEVER;
    schedule->is_optional = !schedule->owes_frame && state->picture.settled;
    schedule->owes_frame = schedule->owes_motion = schedule->is_stopped = false;
    schedule->next_frame_ms = mr_next_beat_ms(schedule->next_frame_ms, schedule->frame_period_ms,
                                              schedule->request.posted_ms);
}

static bool should_cancel_frame(const struct mr_schedule *schedule, const struct mr_state *state)
{
    return state->window.hidden ||
           (schedule->is_optional && frame_due_ms(schedule, state) == MR_NEVER);
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    (void)data;
    bool is_first = !context->kept[MR_JOB_FRAME];
    struct mr_frame_passes *passes = mr_job_kept(context, MR_JOB_FRAME, sizeof *passes);
    if (is_first) {
        mr_frame_passes_init(passes, &context->renderer, context->mailbox);
    }
    return mr_frame_passes_run(passes, job, error);
}

static void destroy_kept(void *kept)
{
    mr_frame_passes_destroy(kept);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)schedule;
    if (result->refusal.message[0]) {
        mr_state_notify(state, "Paused: %s", result->refusal.message);
        state->paused = true;
        return;
    }
    struct mr_timings *timings = &state->timings;
    if (result->refuted) {
        mr_timings_refute(timings, result->refuted);
    }
    if (result->floats.is_known) {
        timings->floats = result->floats;
    }
    if (!is_timed || result->request.stands_in) { /* fp32 stood in unchecked, so drop its time */
        return;
    }
    size_t variant = mr_variant_index(result->request.variant);
    timings->differing = result->differing >= 0 ? result->differing : timings->differing;
    const struct mr_variant *other = result->differs_from; /* it may be the one at fault */
    timings->rows[variant].wrong |= other && !timings->rows[mr_variant_index(other)].wrong;
    if (!timings->race_is_shrunk) {
        timings->iterations[result->request.variant->family] = result->iterations;
    }
    mr_timings_add_time(timings, variant, (struct mr_timed){result->kernel_ms, result->doubt_ms});
}

const struct mr_job_type mr_frame_job = {.activity = "computing",
                                         .due_ms = frame_due_ms,
                                         .start = start_frame,
                                         .should_cancel = should_cancel_frame,
                                         .finish = finish,
                                         .run = run,
                                         .posts_itself = true,
                                         .destroy_kept = destroy_kept};
