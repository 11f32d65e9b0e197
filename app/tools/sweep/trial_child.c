#include "app/tools/sweep/trial_child.h"

#include <math.h>
#include <stdio.h>

#include "app/measure/report.h"
#include "app/support/number_format.h"
#include "app/tools/sweep/device_buffers.h"
#include "kernels/clock.h"

#define CONTROL_RUNS 4 /* to see whether the control repeats its own results */
#define EMPTY_RUNS 15
#define NEAR_EMPTY 1.25 /* a kernel within this factor of an empty kernel's time is too short */
#define LEAST_BUDGET_MS 4000.0
#define USUAL_BUDGET_MS 15000.0
#define MOST_BUDGET_MS 60000.0
#define FAR_BEHIND 1.5
#define WIDEST_TOLERANCE 0.1
#define WIDEST_ROUNDING 1e-3 /* the widest tolerance that a replay takes unasked */

struct child {
    const struct mr_sweep_trial *sweep_trial;
    struct mr_trial_status *status;
    struct mr_device *device;
    struct mr_device_buffers buffers;
    struct mr_loaded loaded[MR_MAX_CANDIDATES];
    size_t runnable[MR_MAX_CANDIDATES]; /* the candidates that loaded, the control first */
    size_t runnable_count;
    bool unsteady; /* the control disagrees with itself */
    double round_ms;
    double checked_ms[MR_MAX_CANDIDATES];            /* each candidate's time in its check */
    struct mr_summary far_behind[MR_MAX_CANDIDATES]; /* the times of candidates set aside as slow */
    size_t cache_bytes;
    void *evictor; /* for --cold: twice the cache's size, written to empty the cache */
};

static struct mr_error *warn(struct child *child, const char *kind)
{
    struct mr_sweep_trial_summary *summary = &child->status->result.summary;
    struct mr_sweep_trial_warning *warning = &summary->warnings[summary->warning_count++];
    snprintf(warning->kind, sizeof warning->kind, "%s", kind);
    return &warning->text;
}

/* If the kernel fails, `status->running` still names the candidate, for the parent to blame. */
static bool launch(struct child *child, size_t candidate, double *elapsed_ms,
                   struct mr_error *error)
{
    struct mr_trial_status *status = child->status;
    if (!mr_device_buffers_restore(&child->buffers, candidate, error) ||
        (child->evictor &&
         !mr_device_fill(child->device, child->evictor, 0, 2 * child->cache_bytes, error))) {
        return false;
    }
    status->running = candidate;
    status->deadline_ms = mr_now_ms() + child->sweep_trial->time_limit_ms;
    if (!child->sweep_trial->loader->run(child->device, &child->loaded[candidate], elapsed_ms,
                                         error)) {
        return false;
    }
    status->deadline_ms = HUGE_VAL;
    status->running = MR_NO_CANDIDATE;
    return true;
}

static bool load_all(struct child *child, struct mr_error *error)
{
    const struct mr_sweep_trial *sweep_trial = child->sweep_trial;
    for (size_t i = 0; i < sweep_trial->count; i++) {
        struct mr_variant_outcome *outcome = &child->status->result.outcomes[i];
        struct mr_loaded *loaded = &child->loaded[i];
        if (outcome->failed) {
            continue;
        }
        *outcome = (struct mr_variant_outcome){0};
        outcome->failed = !sweep_trial->loader->load(child->device, &sweep_trial->programs[i],
                                                     &sweep_trial->shape, child->buffers.parameters,
                                                     loaded, &outcome->note);
        if (outcome->failed) {
            continue;
        }
        if (!mr_device_buffers_bind(&child->buffers, sweep_trial, i, loaded, error)) {
            return false;
        }
        outcome->occupancy = loaded->occupancy;
        child->runnable[child->runnable_count++] = i;
    }
    return true;
}

static bool run_and_review(struct child *child, size_t candidate,
                           struct mr_device_buffers_change *review, struct mr_error *error)
{
    bool ok = launch(child, candidate, &child->checked_ms[candidate], error);
    child->round_ms += child->checked_ms[candidate];
    return ok && mr_device_buffers_review(&child->buffers, candidate,
                                          child->status->result.summary.tolerance, review, error);
}

static void describe(const struct child *child, const struct mr_device_buffers_change *review,
                     struct mr_error *note)
{
    const struct mr_buffer_difference *difference = &review->difference;
    const struct mr_region *region = &child->buffers.regions[review->input];
    const struct mr_element_type *element = region->element;
    int digits = element->size / element->count < 8 ? 10 : 20;
    mr_error_set(note, "%s differs in %s of %s numbers, first at [%zu]: %.*Lg against %.*Lg",
                 region->label, mr_format_count(difference->count).text,
                 mr_format_count(region->bytes / element->size * element->count).text,
                 difference->first_element, digits, difference->got, digits, difference->expected);
}

/* A tolerance to suggest: at least 4 * `worst`, since a few runs show only part of the spread. */
static double tolerance_for(double worst)
{
    return pow(10, ceil(log10(fmax(4 * worst, 1e-16))));
}

static void describe_mismatch(const struct child *child,
                              const struct mr_device_buffers_change *review, struct mr_error *note)
{
    describe(child, review, note);
    double tolerance = tolerance_for(review->difference.worst);
    if (tolerance <= WIDEST_TOLERANCE) {
        mr_error_set(note, "%s; if that is rounding, try --tolerance %g", note->message, tolerance);
    }
}

/* A replay allows for rounding that varies. Any other difference leaves the trial unchecked. */
static void handle_unsteadiness(struct child *child, const struct mr_device_buffers_change *review)
{
    double tolerance = tolerance_for(review->difference.worst);
    if (child->sweep_trial->replay && tolerance <= WIDEST_ROUNDING) {
        child->status->result.summary.tolerance = tolerance;
        mr_error_set(
            warn(child, "rounding"),
            "the kernel rounds differently from run to run, as with atomic sums, so floats "
            "may differ by a share of %g",
            tolerance);
        return;
    }
    struct mr_error *text = warn(child, "unsteady");
    char advice[96] = "no tolerance covers that, so look for a race or for memory left unset";
    if (tolerance <= WIDEST_TOLERANCE) {
        snprintf(advice, sizeof advice, "try --tolerance %g", tolerance);
    }
    describe(child, review, text);
    mr_error_set(text, "the control disagrees with itself, as with atomics or a race (%s); %s",
                 text->message, advice);
    child->unsteady = true;
}

static bool check_control(struct child *child, struct mr_error *error)
{
    static const char *const faults[][2] = {
        [MR_WROTE_NOTHING] = {"no-output", "changes no buffer"},
        [MR_WROTE_ZEROS] = {"only-zeros", "writes only zeros"},
        [MR_WROTE_NAN] = {"only-nan", "writes no number but NaN or zero"}};
    struct mr_device_buffers_change worst = {0};
    for (size_t i = 0; i < CONTROL_RUNS; i++) {
        struct mr_device_buffers_change review;
        if (!run_and_review(child, child->runnable[0], &review, error)) {
            return false;
        }
        if (worst.difference.count == 0 || review.difference.worst > worst.difference.worst) {
            worst = review;
        }
    }
    child->round_ms *= 2.0 / CONTROL_RUNS; /* a round runs the control twice */
    if (worst.written != MR_WROTE_NUMBERS) {
        mr_error_set(warn(child, faults[worst.written][0]),
                     "the kernel %s, so equal results prove little: %s", faults[worst.written][1],
                     child->sweep_trial->replay ? "try another --launch" : "check its arguments");
    }
    if (worst.difference.count > 0) {
        handle_unsteadiness(child, &worst);
    }
    return true;
}

static bool check_against_program(const struct child *child, struct mr_error *error)
{
    struct mr_device_buffers_change review =
        mr_device_buffers_against_program(&child->buffers, child->status->result.summary.tolerance);
    if (review.difference.count == 0 || child->unsteady) {
        return true;
    }
    describe_mismatch(child, &review, error);
    return MR_FAIL(error,
                   "the rebuilt kernel does not give the program's results, so nothing was timed "
                   "(are the source and the flags those of the build?): %s",
                   error->message);
}

static bool check_others(struct child *child, struct mr_error *error)
{
    for (size_t index = 1; index < child->runnable_count; index++) {
        struct mr_error *note = &child->status->result.outcomes[child->runnable[index]].note;
        struct mr_device_buffers_change review;
        if (!run_and_review(child, child->runnable[index], &review, error)) {
            return false;
        }
        if (review.difference.count == 0 || child->unsteady) {
            continue;
        }
        if (child->sweep_trial->may_round[child->runnable[index]]) {
            describe(child, &review, note);
        } else {
            describe_mismatch(child, &review, note);
        }
    }
    return true;
}

static bool check_all(struct child *child, struct mr_error *error)
{
    return check_control(child, error) && check_against_program(child, error) &&
           check_others(child, error);
}

static bool check_without_timing(struct child *child, struct mr_error *error)
{
    bool ok = check_all(child, error);
    for (size_t i = 0; i < child->buffers.count; i++) {
        const struct mr_region *region = &child->buffers.regions[i];
        child->status->result.summary.writes_cleared |=
            region->is_cleared && region->expected != region->start;
    }
    for (size_t i = 0; i < child->runnable_count; i++) {
        struct mr_variant_outcome *outcome = &child->status->result.outcomes[child->runnable[i]];
        outcome->checked = !child->unsteady;
        outcome->measurement.time.median_ms = child->checked_ms[child->runnable[i]];
    }
    return ok;
}

/*
 * Stops sampling the candidates that are far slower than the control. A loop that is kept rolled
 * can be fifty times as slow, and would use up the others' time.
 */
static bool set_aside_the_slow(struct child *child, struct mr_error *error)
{
    double limit_ms = FAR_BEHIND * child->checked_ms[child->runnable[0]];
    size_t kept = 1;
    for (size_t index = 1; index < child->runnable_count; index++) {
        size_t candidate = child->runnable[index];
        struct mr_timed times[MR_FEWEST_SAMPLES];
        bool slow = child->checked_ms[candidate] > limit_ms &&
                    !child->status->result.outcomes[candidate].note.message[0];
        for (size_t i = 0; slow && i < MR_FEWEST_SAMPLES; i++) {
            double doubt_ms = child->device->doubt_ms;
            if (!launch(child, candidate, &times[i].elapsed_ms, error)) {
                return false;
            }
            times[i].doubt_ms = child->device->doubt_ms - doubt_ms;
            slow = times[i].elapsed_ms - times[i].doubt_ms > limit_ms;
        }
        if (slow) {
            child->far_behind[candidate] = mr_summarize_clean(times, MR_FEWEST_SAMPLES);
            child->round_ms -= child->checked_ms[candidate];
        } else {
            child->runnable[kept++] = candidate;
        }
    }
    child->runnable_count = kept;
    return true;
}

static void judge_the_slow(struct child *child, const struct mr_trial_result *times)
{
    const struct mr_measurement *control = times->measurements;
    for (size_t i = 0; i < child->sweep_trial->count; i++) {
        const struct mr_summary *time = &child->far_behind[i];
        struct mr_variant_outcome *outcome = &child->status->result.outcomes[i];
        if (time->samples > 0) {
            outcome->checked = true;
            outcome->measurement =
                (struct mr_measurement){true,
                                        *time,
                                        control->time.median_ms / time->median_ms,
                                        mr_verdict_of(time, &control->time, times->noise_floor),
                                        control->clock,
                                        control->card_is_shared,
                                        control->busy_threads};
        }
    }
}

/* The results were compared beforehand, since that can take longer than all the sampling. */
static bool run_candidate(void *context, size_t index, bool *correct, double *elapsed_ms,
                          const struct mr_monitor *monitor, struct mr_error *error)
{
    struct child *child = context;
    size_t candidate = child->runnable[index];
    (void)monitor;
    if (correct) {
        *correct = !child->status->result.outcomes[candidate].note.message[0] ||
                   child->sweep_trial->may_round[candidate];
    }
    return launch(child, candidate, elapsed_ms, error);
}

static bool post_progress(void *context, double progress)
{
    ((struct mr_trial_status *)context)->progress = progress;
    return true;
}

/*
 * A round runs every candidate. The budget allows 20 rounds, within LEAST_BUDGET_MS and
 * USUAL_BUDGET_MS. If that is too short for 8 rounds, it allows 8, up to MOST_BUDGET_MS.
 */
static double budget_ms(double round_ms)
{
    return fmax(fmin(fmax(20 * round_ms, LEAST_BUDGET_MS), USUAL_BUDGET_MS),
                fmin(8 * round_ms, MOST_BUDGET_MS));
}

static bool time_all(struct child *child, struct mr_error *error)
{
    struct mr_sweep_trial_result *result = &child->status->result;
    struct mr_trial trial = {
        child->runnable_count, budget_ms(child->round_ms), child, run_candidate, 0, child->device};
    struct mr_trial_result times;
    if (!mr_trial_run(&trial, &(struct mr_monitor){post_progress, child->status}, &times, error)) {
        return false;
    }
    for (size_t index = 0; index < child->runnable_count; index++) {
        struct mr_variant_outcome *outcome = &result->outcomes[child->runnable[index]];
        outcome->checked = !child->unsteady;
        outcome->measurement =
            outcome->checked ? times.measurements[index]
                             : (struct mr_measurement){.time = times.measurements[index].time,
                                                       .clock = times.measurements[index].clock};
    }
    judge_the_slow(child, &times);
    result->summary.timed = true;
    result->summary.control = child->runnable[0];
    result->summary.noise_floor = times.noise_floor;
    if (times.measurements[0].card_is_shared) {
        mr_error_set(warn(child, "shared"), MR_SHARED_CARD_NOTE);
    }
    struct mr_throttle_note note = mr_report_throttle_note(times.measurements[0].clock);
    if (note.text[0]) {
        mr_error_set(warn(child, "throttled"), "%s", note.text);
    }
    return true;
}

/* Warns if the control takes hardly longer than an empty kernel, provided that one can be run. */
static void compare_with_empty(struct child *child)
{
    const struct mr_sweep_trial *sweep_trial = child->sweep_trial;
    struct mr_launch_shape shape = {.grid = sweep_trial->shape.grid,
                                    .block = sweep_trial->shape.block};
    struct mr_loaded empty;
    struct mr_error ignored;
    double times_ms[EMPTY_RUNS];
    bool ok = sweep_trial->loader->load(child->device, &(struct mr_loader_program){0}, &shape, NULL,
                                        &empty, &ignored);
    for (size_t i = 0; ok && i < EMPTY_RUNS; i++) {
        ok = sweep_trial->loader->run(child->device, &empty, &times_ms[i], &ignored);
    }
    double empty_ms = mr_summarize(times_ms, ok ? EMPTY_RUNS : 0).median_ms;
    if (child->status->result.outcomes[child->runnable[0]].measurement.time.median_ms <=
        NEAR_EMPTY * empty_ms) {
        mr_error_set(warn(child, "too-short"),
                     "the kernel takes about as long as an empty launch (%s), which hides the "
                     "loop: give it more work",
                     mr_format_time(empty_ms).text);
    }
}

bool mr_trial_child_run(const struct mr_sweep_trial *sweep_trial, struct mr_trial_status *status,
                        struct mr_error *error)
{
    struct child child = {.sweep_trial = sweep_trial, .status = status};
    status->result.summary =
        (struct mr_sweep_trial_summary){.noise_floor = -1, .tolerance = sweep_trial->tolerance};
    if (!mr_device_buffers_init(&child.buffers, sweep_trial, error)) {
        return false;
    }
    child.device = child.buffers.device;
    if (!load_all(&child, error)) {
        return false;
    }
    if (child.runnable_count == 0 || (sweep_trial->needs_control && child.runnable[0] != 0)) {
        return true;
    }
    if (sweep_trial->only_checks) {
        return check_without_timing(&child, error);
    }
    if (!sweep_trial->loader->cache_bytes(child.device, &child.cache_bytes, error)) {
        return false;
    }
    child.evictor =
        sweep_trial->cold ? mr_device_alloc(child.device, 2 * child.cache_bytes, error) : NULL;
    if ((sweep_trial->cold && !child.evictor) || !check_all(&child, error) ||
        (sweep_trial->screens && !child.unsteady && !set_aside_the_slow(&child, error)) ||
        !time_all(&child, error)) {
        return false;
    }
    compare_with_empty(&child);
    status->result.summary.in_cache =
        !sweep_trial->cold && child.buffers.total_bytes <= child.cache_bytes;
    return true;
}
