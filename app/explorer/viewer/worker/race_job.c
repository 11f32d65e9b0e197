/*
 * The two races of the current view. A short race of the listed kernels starts by itself once the
 * view rests, and yields to a new view or to other work. The key B asks for a longer race of every
 * kernel.
 */
#include "app/explorer/viewer/worker/schedule.h"
#include "kernels/clock.h"

#define RACE_MS 4000.0
#define SHORT_RACE_MS 1000.0
#define SHORT_OVERTIME_MS 3000.0
#define GIVE_UP_MS 4000.0       /* a short race that takes longer is abandoned */
#define FULL_GIVE_UP_MS 20000.0 /* the same, if it may not shrink the picture */

/* The picture shrinks until this many rounds fit the budget; the CPU is noisier than a card. */
#define GPU_ROUNDS 6
#define CPU_ROUNDS 40

static bool race(struct mr_job_context *context, const struct mr_job *job, struct mr_race_plan plan,
                 const struct mr_monitor *monitor, struct mr_race *result, struct mr_error *error)
{
    const struct mr_job_request *request = &job->request;
    bool is_card = context->renderer.device->spec.kind == MR_DEVICE_CUDA;
    plan.round_ms = plan.budget_ms / (is_card ? GPU_ROUNDS : CPU_ROUNDS);
    plan.least_size = request->least_size;
    plan.sought_size = request->sought_size;
    plan.with_deep = request->with_deep;
    plan.guests[0] = request->variant;
    plan.guests[1] = &mr_variants[request->item];
    return mr_race_run_plan(result, &context->renderer, &job->view, request->size, &plan, monitor,
                            error);
}

static bool *asked(struct mr_requests *wants)
{
    return &wants->race;
}

/* The ghosts' timed size, if a race in this window could have chosen it too; or else 0. */
static struct mr_size ghosts_size(const struct mr_state *state)
{
    const struct mr_ghosts *ghosts = mr_state_ghosts(state);
    struct mr_size size = state->camera.size;
    if (!ghosts || ghosts->view.iterations != state->camera.view.iterations ||
        state->timings.times_in_full) {
        return (struct mr_size){0};
    }
    while (size.width > ghosts->size.width &&
           mr_size_pixels(size) >= state->back_end.device.min_work) {
        size = (struct mr_size){size.width / 2, size.height / 2};
    }
    bool is_same = size.width == ghosts->size.width && size.height == ghosts->size.height;
    return is_same ? size : (struct mr_size){0};
}

/* A race replaces all earlier results, so it includes the deep kernels if they raced before. */
static void start(struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    schedule->request.variant = state->variant;
    schedule->request.item = mr_timings_baseline(timings);
    schedule->request.sought_size = ghosts_size(state);
    if (timings->times_in_full) {
        schedule->request.least_size = schedule->size;
    } else if (schedule->request.kind == MR_JOB_RACE && timings->raced) {
        schedule->request.least_size = timings->race_size;
    }
    schedule->request.with_deep =
        schedule->request.kind == MR_JOB_RACE || timings->times_in_full ||
        mr_timings_row_is_listed(timings, state->variant, MR_VARIANT_perturb) ||
        mr_timings_row_is_raced(timings, MR_VARIANT_perturb);
    schedule->request.with_deep &= !schedule->view.julia.is_set;
}

static bool run(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error)
{
    return race(context, job, (struct mr_race_plan){.budget_ms = RACE_MS}, &context->monitor, data,
                error);
}

static void add_race(const struct mr_schedule *schedule, struct mr_timings *timings,
                     const struct mr_job_result *result)
{
    if (!timings->raced) {
        timings->verdicts_after_ms = mr_now_ms() - schedule->begun_ms;
    }
    mr_timings_add_race(timings, result->data);
    timings->sought_size = result->request.sought_size;
    timings->raced_all = result->request.kind == MR_JOB_RACE;
}

static void finish(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed)
{
    if (result->refusal.message[0]) {
        mr_state_notify(state, "The race could not be run: %s", result->refusal.message);
    } else if (is_timed) {
        add_race(schedule, &state->timings, result);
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

/* The short race yields to panels that need the worker, and to work that would spoil its times. */
static bool must_yield(const struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_open_panels *panels = &state->panels;
    return state->window.hidden || schedule->is_stopped || panels->open[MR_PANEL_DIAL] ||
           panels->open[MR_PANEL_PAIR] || mr_open_panels_stop_frames(panels) ||
           mr_state_was_shared(state, MR_NEVER);
}

static double short_due_ms(const struct mr_schedule *schedule, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    uint32_t sought = ghosts_size(state).width;
    bool due = timings->raced && sought > 0 && sought != timings->race_size.width &&
               sought != timings->sought_size.width;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        due |= mr_timings_row_wants_race(timings, state->variant, i);
    }
    due &= state->picture.settled && !must_yield(schedule, state);
    return due ? schedule->at_rest_ms : MR_NEVER;
}

struct deadline {
    const struct mr_monitor *worker;
    double end_ms;
};

static bool proceed(void *context, double progress)
{
    const struct deadline *deadline = context;
    return deadline->worker->proceed(deadline->worker->context, progress) &&
           mr_now_ms() < deadline->end_ms;
}

/* Notes the run that checked a kernel. A race that finishes replaces these times. */
static void keep_first_time(void *context, size_t variant, struct mr_timed time)
{
    struct mr_race *so_far = context;
    if (!so_far->ran[variant]) {
        so_far->ran[variant] = true;
        so_far->trial.noise_floor = -1;
        so_far->trial.measurements[variant] =
            (struct mr_measurement){.correct = true, .time = mr_summarize_clean(&time, 1)};
    }
}

/* A race at full size that is given up still reports the kernels that it reached. */
static bool run_short(struct mr_job_context *context, const struct mr_job *job, void *data,
                      struct mr_error *error)
{
    struct mr_race *result = data;
    bool is_full = job->request.least_size.width > 0;
    double give_up_ms = is_full ? FULL_GIVE_UP_MS : GIVE_UP_MS;
    struct deadline deadline = {&context->monitor, mr_now_ms() + give_up_ms};
    struct mr_race_plan plan = {SHORT_RACE_MS, .overtime_ms = SHORT_OVERTIME_MS,
                                .observe = keep_first_time, .context = result};
    return race(context, job, plan, &(struct mr_monitor){proceed, &deadline}, result, error) ||
           (is_full && mr_now_ms() >= deadline.end_ms && result->ran[result->control]);
}

/* The user did not ask for this race, so it fails silently. The long race reports failures. */
static void finish_short(struct mr_schedule *schedule, struct mr_state *state,
                         const struct mr_job_result *result, bool is_timed)
{
    struct mr_timings *timings = &state->timings;
    if (is_timed && result->data) {
        add_race(schedule, timings, result);
    } else if (is_timed) {
        timings->sought_size = result->request.sought_size;
    }
    bool is_last_try = !result->data || timings->times_in_full;
    for (size_t i = 0; is_timed && is_last_try && i < MR_MAX_VARIANTS; i++) {
        timings->rows[i].too_slow |= mr_timings_row_wants_race(timings, state->variant, i);
    }
}

const struct mr_job_type mr_short_race_job = {.data_bytes = sizeof(struct mr_race),
                                              .due_ms = short_due_ms,
                                              .start = start,
                                              .should_cancel = must_yield,
                                              .finish = finish_short,
                                              .run = run_short};
