#include "app/explorer/viewer/save/export_estimate.h"

#include "app/explorer/zoom/film_fit.h"
#include "app/support/scratch_folder.h"
#include "kernels/clock.h"

#define FIRST_PIXELS 2000   /* the most pixels in the first trial */
#define MOST_PIXELS 2500000 /* a trial with more pixels than this is the last */
#define MOST_SAMPLES 16U
#define MOST_FRAMES 24U
#define LEAST_MS 150.0

/*
 * Each trial has four times the pixels of the one before. If it takes this many times as long, at
 * most a fifth of its time is a fixed cost, such as ffmpeg's start or a partly idle card.
 */
#define LEAST_GROWTH 2.5

/* The number of points that are iterated. */
static double work_of(const struct mr_export_plan *plan)
{
    struct mr_film film = mr_export_plan_film(plan);
    double fitting = plan->format == MR_EXPORT_PICTURE ? 0 : mr_film_fit_points(&film);
    return (double)mr_size_pixels(plan->size) * plan->samples * plan->frames + fitting;
}

/* The sides are even, for a video. */
static struct mr_size halve(struct mr_size size, int times)
{
    return (struct mr_size){MR_MAX(size.width >> times & ~1U, 2U),
                            MR_MAX(size.height >> times & ~1U, 2U)};
}

/* Writes ever larger trials, and scales the last one's time up to the whole plan. */
static bool time_trials(struct mr_export_job *job, const char *folder, double *whole_ms,
                        struct mr_error *error)
{
    struct mr_export_plan *plan = &job->plan;
    struct mr_size size = plan->size;
    double work = work_of(plan);
    if (plan->format == MR_EXPORT_PICTURE) { /* the kernel that auto picks depends on the size */
        plan->variant = mr_variant_for(plan->variant, &plan->view, size);
    }
    plan->samples = MR_MIN(plan->samples, MOST_SAMPLES);
    plan->frames = MR_MIN(plan->frames, MOST_FRAMES);
    int halvings = 0;
    while (mr_size_pixels(halve(size, halvings)) > FIRST_PIXELS) {
        halvings++;
    }
    for (double before_ms = INFINITY;; halvings--) {
        plan->size = halve(size, halvings);
        double start_ms = mr_now_ms();
        if (!mr_export_job_write(job, folder, error)) {
            return false;
        }
        double trial_ms = mr_now_ms() - start_ms;
        if (halvings == 0 || mr_size_pixels(plan->size) > MOST_PIXELS ||
            trial_ms >= fmax(LEAST_MS, LEAST_GROWTH * before_ms)) {
            *whole_ms = trial_ms * work / work_of(plan);
            return true;
        }
        before_ms = trial_ms;
    }
}

static bool measure(void *context, struct mr_error *error)
{
    struct mr_export_estimate *estimate = context;
    g_autoptr(mr_scratch) folder = mr_scratch_create(error);
    double start_ms = mr_now_ms();
    bool ok = folder && mr_export_job_prepare(&estimate->job, error);
    double preparing_ms = mr_now_ms() - start_ms;
    ok = ok && time_trials(&estimate->job, folder, &estimate->result_ms, error);
    estimate->result_ms += preparing_ms;
    g_clear_pointer(&folder, mr_scratch_destroy);
    mr_export_job_end(&estimate->job);
    return ok;
}

static bool is_same_work(const struct mr_export_plan *a, const struct mr_export_plan *b)
{
    return a->format == b->format && a->size.width == b->size.width &&
           a->size.height == b->size.height && a->variant == b->variant &&
           a->auto_limit == b->auto_limit && a->palette.shading == b->palette.shading &&
           mr_view_equal(&a->view, &b->view);
}

static void forget(struct mr_export_estimate *estimate)
{
    if (estimate->has_plan) {
        mr_export_plan_destroy(&estimate->plan);
    }
    estimate->has_plan = false;
    estimate->job.cancelled = true;
}

static void begin(struct mr_export_estimate *estimate, struct mr_state *state,
                  const struct mr_device_spec *spec)
{
    struct mr_error none;
    struct mr_export_plan plan;
    mr_export_plan_init_chosen(&estimate->plan, state, &none);
    mr_export_plan_init_chosen(&plan, state, &none);
    estimate->has_plan = true;
    mr_export_job_init(&estimate->job, &plan, spec);
    if (!mr_background_task_start(&estimate->task, measure, estimate, &state->save.no_estimate)) {
        mr_export_job_destroy(&estimate->job);
    }
}

static void end(struct mr_export_estimate *estimate, struct mr_state *state)
{
    bool ok = mr_background_task_await(&estimate->task, &state->save.no_estimate);
    state->save.estimate_ms = ok ? estimate->result_ms : 0;
    state->export.ended_ms = mr_now_ms();
    mr_export_job_destroy(&estimate->job);
}

/* Whether the estimate is for what the panel now offers. */
static bool is_current(const struct mr_export_estimate *estimate, const struct mr_state *state)
{
    if (!estimate->has_plan || !state->panels.open[MR_PANEL_SAVE]) {
        return false;
    }
    struct mr_export_plan plan;
    struct mr_error problem;
    bool same =
        mr_export_plan_init_chosen(&plan, state, &problem) && is_same_work(&plan, &estimate->plan);
    mr_export_plan_destroy(&plan);
    return same;
}

bool mr_export_estimate_update(struct mr_export_estimate *estimate, struct mr_state *state,
                               const struct mr_device_spec *spec)
{
    struct mr_save_state *save = &state->save;
    bool device_is_free = state->picture.settled && !state->picture.activity &&
                          !state->export.running && !mr_camera_is_moving(&state->camera);
    bool ends = estimate->task.busy && estimate->job.done;
    if (ends) {
        end(estimate, state);
    }
    if (!is_current(estimate, state) || (estimate->task.busy && !device_is_free)) {
        forget(estimate);
        save->estimate_ms = 0;
        save->no_estimate.message[0] = '\0';
    }
    if (state->panels.open[MR_PANEL_SAVE] && !save->problem.message[0] && device_is_free &&
        !estimate->has_plan && !estimate->task.busy) {
        begin(estimate, state, spec);
    }
    save->is_estimating = estimate->task.busy;
    return ends;
}

void mr_export_estimate_destroy(struct mr_export_estimate *estimate)
{
    forget(estimate);
    if (estimate->task.busy) {
        struct mr_error cancelled;
        mr_background_task_await(&estimate->task, &cancelled);
        mr_export_job_destroy(&estimate->job);
    }
}
