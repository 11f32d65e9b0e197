/*
 * Measures the dial: races every form of the loop at every factor on the current view, as `bench
 * --unroll` does, and posts the curves so far as it goes.
 */
#include "app/explorer/viewer/worker/schedule.h"
#include "kernels/clock.h"

#define GPU_BUDGET_MS 1800.0
#define CPU_BUDGET_MS 5000.0
#define POST_EVERY_MS 100.0
#define ROUND_MS 800.0 /* the most for one round, which draws about forty pictures */

struct reading {
    struct mr_dial_state dial;
    int registers[MR_MAX_VARIANTS]; /* set when the race is done */
};

struct run {
    struct mr_job_context *context;
    const struct mr_job *job;
    struct mr_race race;       /* its size is set before the first time is observed */
    struct mr_timings timings; /* so far */
    double posted_ms;
};

static double due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    bool due = state->panels.open[MR_PANEL_DIAL] && state->picture.settled &&
               !mr_state_dial(state)->is_done && state->timings.control == MR_VARIANT_rolled;
    return due ? schedule->at_rest_ms : MR_NEVER;
}

static bool should_cancel(const struct mr_schedule *schedule, const struct mr_state *state)
{
    (void)schedule;
    return state->window.hidden || mr_state_follows_pointer(state) ||
           !state->panels.open[MR_PANEL_DIAL];
}

/* Posts the curves so far. Their request's id is 0, so that the schedule does not end the job. */
static void observe(void *context, size_t variant, struct mr_timed time)
{
    struct run *run = context;
    mr_timings_add_time(&run->timings, variant, time);
    if (mr_now_ms() - run->posted_ms < POST_EVERY_MS) {
        return;
    }
    struct reading *reading = g_new0(struct reading, 1);
    double rolled_ms = mr_timings_measurement(&run->timings, MR_VARIANT_rolled).time.median_ms;
    struct mr_trial_result so_far = {.noise_floor = -1};
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        struct mr_measurement *point = &so_far.measurements[i];
        *point = mr_timings_measurement(&run->timings, i);
        point->speedup = point->time.samples > 0 ? rolled_ms / point->time.median_ms : 0;
    }
    mr_unroll_curves_init(&reading->dial.curves, &so_far, run->race.size);
    reading->dial.progress = run->context->mailbox->progress;
    struct mr_job_result result = {.request = run->job->request, .data = reading};
    result.request.id = 0;
    mr_mailbox_post_result(run->context->mailbox, &result, NULL);
    run->posted_ms = mr_now_ms();
}

static bool run_job(struct mr_job_context *context, const struct mr_job *job, void *data,
                    struct mr_error *error)
{
    struct reading *reading = data;
    struct mr_device *device = context->renderer.device;
    struct run run = {context, job, .timings.control = MR_VARIANT_rolled, .posted_ms = mr_now_ms()};
    struct mr_race_plan plan = {device->spec.kind == MR_DEVICE_CUDA ? GPU_BUDGET_MS : CPU_BUDGET_MS,
                                .round_ms = ROUND_MS, .unrolled = true, .observe = observe,
                                .context = &run};
    if (!mr_race_run_plan(&run.race, &context->renderer, &job->view, job->request.size, &plan,
                          &context->monitor, error)) {
        return false;
    }
    mr_unroll_curves_init(&reading->dial.curves, &run.race.trial, run.race.size);
    reading->dial.is_done = true;
    reading->dial.elapsed_ms = mr_now_ms() - job->request.posted_ms;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        reading->registers[i] =
            run.race.ran[i] ? mr_device_prepare(device, &mr_variants[i].kernel).registers : -1;
    }
    return true;
}

/* Picking a point draws a frame, which restarts this job. The old points stay until replaced. */
static void keep_points(struct mr_unroll_curves *curves, const struct mr_unroll_curves *before)
{
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
            if (curves->points[form][i].time.samples == 0) {
                curves->points[form][i] = before->points[form][i];
            }
        }
    }
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    const struct reading *reading = result->data;
    if (!reading) {
        state->dial =
            (struct mr_dial_state){schedule->scene_id, .is_done = true, .failure = result->refusal};
        schedule->owes_frame = true; /* drawing a frame tests whether the device is lost */
    } else if (is_timed) {
        struct mr_dial_state dial = reading->dial;
        if (!dial.is_done) {
            keep_points(&dial.curves, &mr_state_dial(state)->curves);
        }
        dial.scene_id = schedule->scene_id;
        state->dial = dial;
        for (size_t i = MR_MAX_LISTED_VARIANTS; dial.is_done && i < MR_MAX_VARIANTS; i++) {
            state->back_end.registers[i] = reading->registers[i];
        }
    }
}

const struct mr_job_type mr_dial_job = {.data_bytes = sizeof(struct reading),
                                        .due_ms = due_ms,
                                        .should_cancel = should_cancel,
                                        .finish = finish,
                                        .run = run_job};
