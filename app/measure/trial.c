#include "app/measure/trial.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "kernels/clock.h"
#include "kernels/portable.h"

#define WARM_UP_MS 150.0
#define LEAST_ROUNDS 15
#define SETTLED 0.003
#define GPU_OVERTIME_BUDGETS 10
#define CPU_OVERTIME_BUDGETS 5
#define CLOCK_EVERY_MS 50.0 /* the device idles while its clock is read */

/* A card's timer moves in steps within these bounds. */
#define FINEST_TICK_MS 1e-5
#define COARSEST_TICK_MS 1.1e-3

/*
 * A lane is one series of samples. Each candidate has a lane, and one more lane times the control
 * again, to measure the noise.
 */
struct sampler {
    const struct mr_trial *trial;
    const struct mr_monitor *monitor;
    struct mr_trial_result *result;
    double start_ms, checked; /* the share of the checks that is done */
    double round_ms;          /* how long the next round should take */
    size_t order[MR_MAX_CANDIDATES + 1], lanes;
    uint64_t random;
    size_t rounds;
    struct mr_clock_reading clock;
    double clock_due_ms;
    double start_cpu_ms;
    struct mr_timed times[MR_MAX_CANDIDATES + 1][MR_MOST_SAMPLES];
};

static double spent_ms(const struct sampler *sampler)
{
    return mr_now_ms() - sampler->start_ms;
}

/* Reports the progress of whichever is furthest behind: the checks, the budget or overtime. */
static bool report(void *context, double progress)
{
    const struct sampler *sampler = context;
    double checks = sampler->checked + progress / (double)sampler->trial->candidates;
    double done = fmin(fmin(checks, spent_ms(sampler) / sampler->trial->budget_ms), 1);
    if (sampler->trial->overtime_ms > 0) {
        done = fmin(done, (fmin(checks, 1) + (double)sampler->rounds) / (1 + MR_FEWEST_SAMPLES));
    }
    return !sampler->monitor || sampler->monitor->proceed(sampler->monitor->context, done);
}

struct mr_clock_reading mr_clock_worse(struct mr_clock_reading a, struct mr_clock_reading b)
{
    return (struct mr_clock_reading){MR_MAX(a.throttle, b.throttle),
                                     a.mhz && b.mhz ? MR_MIN(a.mhz, b.mhz) : MR_MAX(a.mhz, b.mhz)};
}

static void watch_clock(struct sampler *sampler)
{
    if (!sampler->trial->device || mr_now_ms() < sampler->clock_due_ms) {
        return;
    }
    sampler->clock = mr_clock_worse(sampler->clock, mr_device_read_clock(sampler->trial->device));
    sampler->clock_due_ms = mr_now_ms() + CLOCK_EVERY_MS;
}

static double doubt_ms(const struct mr_trial *trial)
{
    return trial->device ? trial->device->doubt_ms : 0;
}

/* Takes the lane's sample of this round. */
static bool run_lane(struct sampler *sampler, size_t lane, bool *correct, struct mr_error *error)
{
    const struct mr_trial *trial = sampler->trial;
    struct mr_monitor monitor = {report, sampler};
    struct mr_timed *time = &sampler->times[lane][sampler->rounds];
    double before_ms = doubt_ms(trial);
    bool ok = mr_monitor_check(&monitor, 0, error) &&
              trial->run(trial->context, lane % trial->candidates, correct, &time->elapsed_ms,
                         &monitor, error);
    time->doubt_ms = doubt_ms(trial) - before_ms;
    watch_clock(sampler);
    return ok;
}

/* A check's time is kept as the only sample, in case there is no time for a round. */
static bool check_all(struct sampler *sampler, struct mr_error *error)
{
    size_t candidates = sampler->trial->candidates;
    for (size_t i = 0; i < candidates; i++) {
        bool *correct = &sampler->result->measurements[i].correct;
        double before_ms = mr_now_ms();
        if (!run_lane(sampler, i, correct, error)) {
            return false;
        }
        sampler->checked = (double)(i + 1) / (double)candidates;
        if (*correct) {
            sampler->order[sampler->lanes++] = i;
            sampler->round_ms += (mr_now_ms() - before_ms) * (i == 0 ? 2 : 1);
        }
    }
    if (sampler->result->measurements[0].correct) {
        sampler->order[sampler->lanes++] = candidates;
    }
    return true;
}

static bool run_round(struct sampler *sampler, struct mr_error *error)
{
    double before_ms = mr_now_ms();
    for (size_t left = sampler->lanes; left > 0; left--) {
        sampler->random = sampler->random * 6364136223846793005U + 1442695040888963407U;
        size_t pick = (size_t)(sampler->random >> 33) % left;
        size_t lane = sampler->order[pick];
        sampler->order[pick] = sampler->order[left - 1];
        sampler->order[left - 1] = lane;
        if (!run_lane(sampler, lane, NULL, error)) {
            return false;
        }
    }
    sampler->rounds++;
    sampler->round_ms = mr_now_ms() - before_ms;
    return true;
}

static bool has_settled(struct sampler *sampler)
{
    bool settled = sampler->rounds >= LEAST_ROUNDS;
    for (size_t i = 0; settled && i < sampler->lanes; i++) {
        struct mr_summary time =
            mr_summarize_clean(sampler->times[sampler->order[i]], sampler->rounds);
        settled = mr_summary_uncertainty(&time) < SETTLED;
    }
    return settled || sampler->rounds == MR_MOST_SAMPLES;
}

static bool is_any_interrupted(const struct sampler *sampler)
{
    bool interrupted = false;
    for (size_t i = 0; i < sampler->lanes; i++) {
        size_t samples = MR_MAX(sampler->rounds, (size_t)1);
        interrupted |= mr_summarize_clean(sampler->times[sampler->order[i]], samples).interrupted;
    }
    return interrupted;
}

/*
 * Whether another round fits. Overtime is used only to reach MR_FEWEST_SAMPLES rounds, or up to
 * twice that many if other work interrupted the samples.
 */
static bool has_time(const struct sampler *sampler)
{
    double lacking = MR_FEWEST_SAMPLES - (double)sampler->rounds;
    if (lacking <= 0 && lacking > -MR_FEWEST_SAMPLES && is_any_interrupted(sampler)) {
        lacking = 1;
    }
    return spent_ms(sampler) + sampler->round_ms <= sampler->trial->budget_ms ||
           (lacking > 0 &&
            spent_ms(sampler) + lacking * sampler->round_ms <= sampler->trial->overtime_ms);
}

static bool sample(struct sampler *sampler, struct mr_error *error)
{
    double warm_until_ms = fmin(WARM_UP_MS, sampler->trial->budget_ms / 4);
    bool warm = false;
    while (sampler->lanes > 0 && has_time(sampler)) {
        if (!warm) { /* the samples of warm-up rounds are discarded */
            warm = spent_ms(sampler) >= warm_until_ms;
            sampler->rounds = 0;
            sampler->clock = (struct mr_clock_reading){0};
            sampler->clock_due_ms = 0;
        }
        if (!run_round(sampler, error)) {
            return false;
        }
        if (has_settled(sampler)) {
            break;
        }
    }
    return true;
}

/*
 * Estimates the timer's resolution as the least step between two times. It bounds the noise from
 * below, since a coarse timer makes different times look equal.
 */
static double tick_ms(const struct sampler *sampler)
{
    double all_ms[(MR_MAX_CANDIDATES + 1) * MR_MOST_SAMPLES];
    size_t count = sampler->lanes * sampler->rounds;
    for (size_t i = 0; i < count; i++) {
        all_ms[i] =
            sampler->times[sampler->order[i % sampler->lanes]][i / sampler->lanes].elapsed_ms;
    }
    mr_summarize(all_ms, count);
    double least_ms = COARSEST_TICK_MS;
    for (size_t i = 1; i < count; i++) {
        double step_ms = all_ms[i] - all_ms[i - 1];
        least_ms = step_ms > FINEST_TICK_MS ? fmin(least_ms, step_ms) : least_ms;
    }
    return least_ms;
}

static double cpu_time_ms(void)
{
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

/* Other work on the CPU can slow a whole trial evenly, which its samples do not show. */
static double busy_threads(const struct sampler *sampler)
{
    const struct mr_device *device = sampler->trial->device;
    return device && device->spec.kind == MR_DEVICE_CPU
               ? (cpu_time_ms() - sampler->start_cpu_ms) / spent_ms(sampler)
               : 0;
}

static void judge(struct sampler *sampler)
{
    struct mr_trial_result *result = sampler->result;
    struct mr_measurement *control = &result->measurements[0];
    size_t candidates = sampler->trial->candidates;
    bool shared = false;
    for (size_t i = 0; i < candidates; i++) {
        size_t samples = result->measurements[i].correct ? MR_MAX(sampler->rounds, (size_t)1) : 0;
        result->measurements[i].time = mr_summarize_clean(sampler->times[i], samples);
        shared |= result->measurements[i].time.interrupted;
    }
    double busy = busy_threads(sampler);
    result->noise_floor = -1;
    struct mr_summary twin = mr_summarize_clean(sampler->times[candidates], sampler->rounds);
    if (control->correct && twin.samples > 0 && !control->time.interrupted && !twin.interrupted) {
        result->noise_floor = fmax(fabs(log(twin.median_ms / control->time.median_ms)),
                                   tick_ms(sampler) / control->time.median_ms);
    }
    for (size_t i = 0; i < candidates; i++) {
        struct mr_measurement *measurement = &result->measurements[i];
        measurement->clock = sampler->clock;
        measurement->card_is_shared = shared;
        measurement->busy_threads = busy;
        if (!measurement->correct) {
            measurement->verdict = MR_VERDICT_DIFFERENT_WORK;
        } else if (control->correct) {
            measurement->speedup = control->time.median_ms / measurement->time.median_ms;
            measurement->verdict =
                i == 0 && !control->time.interrupted
                    ? MR_VERDICT_SAME
                    : mr_verdict_of(&measurement->time, &control->time, result->noise_floor);
        }
    }
}

double mr_trial_overtime_ms(const struct mr_device *device, double budget_ms)
{
    return (device->spec.kind == MR_DEVICE_CUDA ? GPU_OVERTIME_BUDGETS : CPU_OVERTIME_BUDGETS) *
           budget_ms;
}

bool mr_trial_run(const struct mr_trial *trial, const struct mr_monitor *monitor,
                  struct mr_trial_result *result, struct mr_error *error)
{
    *result = (struct mr_trial_result){0};
    if (trial->candidates == 0 || trial->candidates > MR_MAX_CANDIDATES) {
        return MR_FAIL(error, "a trial takes 1 to %d kernels", MR_MAX_CANDIDATES);
    }
    struct sampler *sampler = mr_allocate(1, sizeof *sampler, error);
    if (!sampler) {
        return false;
    }
    if (trial->device) { /* the first reading loads a library, so it is made before the start */
        mr_device_read_clock(trial->device);
    }
    sampler->trial = trial;
    sampler->monitor = monitor;
    sampler->result = result;
    sampler->start_ms = mr_now_ms();
    sampler->start_cpu_ms = cpu_time_ms();
    sampler->random = (uint64_t)(sampler->start_ms * 1e3);
    bool ok = check_all(sampler, error) && sample(sampler, error);
    if (ok) {
        judge(sampler);
    }
    free(sampler);
    return ok;
}
