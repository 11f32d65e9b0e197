/*
 * The measuring harness: checks, times and compares any family of kernels.
 * docs/measuring.md has the method.
 */
#ifndef MR_APP_MEASURE_TRIAL_H
#define MR_APP_MEASURE_TRIAL_H

#include "app/measure/verdict.h"
#include "kernels/device/device.h"
#include "render/support/progress_monitor.h"

#define MR_MAX_CANDIDATES 64

struct mr_measurement {
    bool correct;
    struct mr_summary time; /* no samples unless correct */
    double speedup;         /* over the control; 0 unless both are correct */
    enum mr_verdict verdict;
    struct mr_clock_reading clock; /* the gravest and the slowest while the trial sampled */
    bool card_is_shared; /* some time in the trial, perhaps another row's, is `interrupted` */
};

/* The graver throttling of the two, with the slower of the clocks that are known. */
struct mr_clock_reading mr_clock_worse(struct mr_clock_reading a, struct mr_clock_reading b);

/* Candidate 0 is the control, and is checked first. */
struct mr_trial {
    size_t candidates;
    double budget_ms; /* of wall time; the checks always run, whatever it is */
    void *context;

    /* Runs a candidate once. If `correct` is not NULL, it also checks the result. */
    bool (*run)(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error);

    /* Past its budget it may go on until this long, if that gives it the rounds for a verdict. */
    double overtime_ms;

    struct mr_device *device; /* whose clock and interruptions are watched; may be NULL */
};

/* A card gets more, since its work is the same on every model, and some are 100 times slower. */
double mr_trial_overtime_ms(const struct mr_device *device, double budget_ms);

struct mr_trial_result {
    struct mr_measurement measurements[MR_MAX_CANDIDATES];
    double noise_floor; /* negative if the control did not run twice, or was interrupted */
};

bool mr_trial_run(const struct mr_trial *trial, const struct mr_monitor *monitor,
                  struct mr_trial_result *result, struct mr_error *error);

#endif
