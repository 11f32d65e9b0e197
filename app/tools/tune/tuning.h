/*
 * The steps of `tune`, to be called in this order: survey the program, choose a kernel, rebuild it,
 * and save a launch for the sweep.
 */
#ifndef MR_APP_TOOLS_TUNE_TUNING_H
#define MR_APP_TOOLS_TUNE_TUNING_H

#include "app/tools/sweep/sweep.h"
#include "app/tools/tune/kernel_source.h"
#include "app/tools/tune/saved_launch.h"

/* All is borrowed. Zero or NULL stands for the default. */
struct mr_tuning_params {
    const struct mr_names *command; /* the program and its arguments */
    const struct mr_compile_options *compile;
    const char *source; /* the file that the kernel is compiled in */
    uint32_t launch;    /* which launch of the kernel to save, from 1 */
    double run_limit_s, memory_limit_mb;
    bool markdown;
};

/* Set `params` and `sweep.plan`, and zero the rest. It points into itself, so it must not move. */
struct mr_tuning {
    struct mr_tuning_params params;
    struct mr_hooked_run first_run, second_run;
    struct mr_survey survey;
    const struct mr_survey_kernel *chosen;
    struct mr_cubin cubin;
    const struct mr_cubin_kernel *kernel; /* the program's own machine code */
    struct mr_kernel_source source;
    struct mr_saved_launch saved;
    struct mr_sweep sweep;
};

/* Checks that --source and -p can be read, so that a typing error wastes no run of the program. */
bool mr_tuning_check_inputs(const struct mr_tuning *tuning, struct mr_error *error);

/* Runs the program, and ranks its kernels by time. */
bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error);

/* Picks the kernel. It fails only if --kernel or --launch names what the program does not have. */
bool mr_tuning_choose(struct mr_tuning *tuning, struct mr_error *error);

/* Finds the kernel's source and compiles it as written. Fails if a replay is known not to work. */
bool mr_tuning_rebuild(struct mr_tuning *tuning, struct mr_error *error);

/* Runs the program again, and gives its launch to the sweep. */
bool mr_tuning_capture(struct mr_tuning *tuning, struct mr_error *error);

/* After the sweep: fails if the rebuilt kernel could not run that launch. */
bool mr_tuning_check_control(const struct mr_tuning *tuning, struct mr_error *error);

void mr_tuning_destroy(struct mr_tuning *tuning);

#endif
