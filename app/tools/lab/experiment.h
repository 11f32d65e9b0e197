/*
 * The experiments of `lab`, and the steps that they share: compile the source under several values
 * of a macro, time its kernels, and add rows and conclusions to a JSON page that the command owns.
 */
#ifndef MR_APP_TOOLS_LAB_EXPERIMENT_H
#define MR_APP_TOOLS_LAB_EXPERIMENT_H

#include <jansson.h>

#include "app/tools/analysis/analysis.h"
#include "app/tools/lab/cubin_trial.h"

struct mr_lab {
    struct mr_compiler compiler;
    struct mr_device *device;
    struct mr_device *card; /* the device, if it can run what is compiled; else NULL */
    const struct mr_monitor *monitor;
    const struct mr_experiment *experiment;
    json_t *page; /* its "rows" are objects with the same keys; "conclusion" holds sentences */
    struct mr_clock_reading clock; /* the worst reading while the page's rows were timed */
    bool card_is_shared;
};

struct mr_experiment {
    const char *name, *question;
    const char *setup; /* what the rows show */
    bool (*run)(struct mr_lab *lab, struct mr_error *error);
};

extern const struct mr_experiment mr_unequal_work, mr_nested_loops, mr_trip_count, mr_dead_code,
    mr_unroll_limit;

const char *mr_experiment_source(const struct mr_experiment *experiment);

/* The experiment's source, compiled with one value of its macro. Set `value`, and zero the rest. */
struct mr_experiment_build {
    int value;
    bool ok;
    struct mr_compiled compiled;
    struct mr_analysis analysis;
    struct mr_error error;
};

/*
 * Compiles the builds in parallel, and analyses each unless the compiler stops at PTX. Destroy the
 * builds even after a failure.
 */
bool mr_experiment_compile(const struct mr_lab *lab, const char *macro,
                           struct mr_experiment_build *builds, size_t count,
                           struct mr_error *error);
void mr_experiment_builds_destroy(struct mr_experiment_build *builds, size_t count);

/* The experiment's source must have a kernel of that name. */
const struct mr_kernel_analysis *mr_experiment_kernel(const struct mr_experiment_build *build,
                                                      const char *symbol);

/* Adds the time and, if `judged`, the verdict to the row, which the page then owns. */
void mr_experiment_add_row(struct mr_lab *lab, json_t *row,
                           const struct mr_measurement *measurement, bool judged);

void mr_experiment_conclude(struct mr_lab *lab, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds an item to a list such as "3, 4, 6". */
struct mr_comma_list {
    char text[200];
};
void mr_comma_list_add(struct mr_comma_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void mr_experiment_print(const json_t *page, bool markdown);

#endif
