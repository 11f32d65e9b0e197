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
    struct mr_clock_reading clock; /* the worst throttling and the lowest clock in the trial */
    bool card_is_shared;           /* other work interrupted some kernel's timing in this trial */
    double busy_threads; /* the mean number of cores that a trial on the CPU got; 0 if unknown */
};

/* Combines two readings into the worse throttling and the lower known clock. */
struct mr_clock_reading mr_clock_worse(struct mr_clock_reading a, struct mr_clock_reading b);

/* Candidate 0 is the control, with which the others are compared. It is checked first. */
struct mr_trial {
    size_t candidates;
    double budget_ms; /* wall time; the checks run even if they exceed it */
    void *context;

    /* Runs a candidate once. If `correct` is not NULL, it also checks the result. */
    bool (*run)(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error);

    /* The trial may exceed its budget, up to this total, to get enough samples for a verdict. */
    double overtime_ms;

    struct mr_device *device; /* whose clock and interruptions are watched; may be NULL */
};

/* A GPU gets more overtime, since every card gets the same work and some are 100 times slower. */
double mr_trial_overtime_ms(const struct mr_device *device, double budget_ms);

struct mr_trial_result {
    struct mr_measurement measurements[MR_MAX_CANDIDATES];
    double noise_floor; /* negative if the control did not run twice, or was interrupted */
};

bool mr_trial_run(const struct mr_trial *trial, const struct mr_monitor *monitor,
                  struct mr_trial_result *result, struct mr_error *error);

#endif
