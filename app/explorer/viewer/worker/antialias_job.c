/* Antialiases a paused picture, and posts it each time its samples have doubled. */
#include <stdlib.h>

#include "app/explorer/viewer/worker/schedule.h"
#include "render/picture/supersampler.h"

static bool is_allowed(const struct mr_schedule *schedule, const struct mr_state *state)
{
    return state->paused && state->picture.settled && !state->window.hidden &&
           !state->panels.open[MR_PANEL_PAIR] && !mr_open_panels_stop_frames(&state->panels) &&
           !schedule->is_stopped;
}

/* If the timing panel is shown, antialiasing waits for the short race. */
static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    bool due = is_allowed(schedule, state) && state->picture.samples_shown < state->samples &&
               !(state->panels.timing_shown && state->timings.is_racing);
    return due ? schedule->at_rest_ms : MR_NEVER;
}

static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    schedule->request.variant = schedule->variant;
    schedule->palette = state->palette;
}

static bool should_cancel(const struct mr_schedule *schedule, const struct mr_state *state)
{
    return !is_allowed(schedule, state) || !mr_palette_equal(&schedule->palette, &state->palette);
}

static bool post(const struct mr_supersampler *supersampler, const struct mr_job_request *request,
                 struct mr_mailbox *mailbox, struct mr_error *error)
{
    struct mr_antialiased picture = {.request = *request, .samples = supersampler->taken};
    picture.pixels = mr_allocate(mr_size_pixels(request->size), sizeof *picture.pixels, error);
    if (!picture.pixels || !mr_supersampler_read(supersampler, picture.pixels, error)) {
        free(picture.pixels);
        return false;
    }
    mr_mailbox_post_antialiased(mailbox, &picture);
    return true;
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    (void)data;
    struct mr_supersampler *sampler = mr_job_kept(context, MR_JOB_ANTIALIAS, sizeof *sampler);
    sampler->renderer = &context->renderer;
    const struct mr_job_request *request = &job->request;
    const struct mr_monitor *monitor = &context->monitor;
    struct mr_scene scene;
    bool ok = mr_renderer_stage(sampler->renderer, &job->view, request->size, request->variant,
                                monitor, &scene, error) &&
              mr_supersampler_set_palette(sampler, &job->palette, error) &&
              mr_supersampler_begin(sampler, &scene, request->variant, request->samples, error);
    for (uint32_t until = 2; ok && sampler->taken < request->samples; until *= 2) {
        ok = mr_supersampler_advance(sampler, MR_MIN(until, request->samples), monitor, error) &&
             post(sampler, request, context->mailbox, error);
    }
    return ok;
}

static void destroy_kept(void *kept)
{
    mr_supersampler_destroy(kept);
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    (void)is_timed;
    if (result->refusal.message[0]) {
        mr_state_notify(state, "The picture could not be refined: %s", result->refusal.message);
        schedule->is_stopped = true;
    }
}

const struct mr_job_type mr_antialias_job = {.activity = "refining",
                                             .due_ms = due_ms,
                                             .start = start,
                                             .should_cancel = should_cancel,
                                             .finish = finish,
                                             .run = run,
                                             .destroy_kept = destroy_kept};
