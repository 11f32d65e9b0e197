/*
 * One `tune`, step by step: survey the program, rebuild its kernel, save a launch, and sweep. Each
 * step needs those before it.
 */
#ifndef MR_APP_TOOLS_TUNE_TUNING_H
#define MR_APP_TOOLS_TUNE_TUNING_H

#include "app/tools/sweep/sweep.h"
#include "app/tools/tune/kernel_source.h"
#include "app/tools/tune/saved_launch.h"

/* It starts zeroed, and must stay where it is. */
struct mr_tuning {
    struct mr_options options; /* a shallow copy, made to read like those of `sweep` */
    struct mr_hook_request request;
    uint32_t launch;

    struct mr_hooked_run first_run, second_run;
    struct mr_survey survey;
    const struct mr_survey_kernel *chosen;
    struct mr_cubin cubin;
    const struct mr_cubin_kernel *kernel; /* the program's own machine code */
    struct mr_kernel_source source;
    struct mr_saved_launch saved;
    struct mr_sweep sweep;
};

/* A failure is wrong usage. It borrows the options. */
bool mr_tuning_read_options(struct mr_tuning *tuning, const struct mr_options *options,
                            struct mr_error *error);

/* That --source and -p can be read, so that a slip costs no run of the program. */
bool mr_tuning_check_inputs(const struct mr_tuning *tuning, struct mr_error *error);

bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error);

/* A failure is wrong usage: --kernel or --launch names what the program does not have. */
bool mr_tuning_choose(struct mr_tuning *tuning, struct mr_error *error);

/* Refuses what is known by now not to replay, finds the source, and compiles it as written. */
bool mr_tuning_rebuild(struct mr_tuning *tuning, struct mr_error *error);

/* Runs the program again, and gives its launch to the sweep. */
bool mr_tuning_capture(struct mr_tuning *tuning, struct mr_error *error);

/* After the sweep: fails if the rebuilt kernel could not run that launch. */
bool mr_tuning_check_control(const struct mr_tuning *tuning, struct mr_error *error);

void mr_tuning_destroy(struct mr_tuning *tuning);

#endif
