/*
 * The steps of `tune`, to be called in this order: survey the program, choose its own costly
 * kernels and rebuild them, save a launch of each, and sweep each. A kernel that fails a step is
 * passed over, with its reason, and the others go on.
 */
#ifndef MR_APP_TOOLS_TUNE_TUNING_H
#define MR_APP_TOOLS_TUNE_TUNING_H

#include "app/support/console.h"
#include "app/tools/sweep/sweep.h"
#include "app/tools/tune/kernel_source.h"
#include "app/tools/tune/saved_launch.h"

/* All is borrowed. Zero or NULL stands for the default. */
struct mr_tuning_params {
    const struct mr_names *command; /* the program and its arguments */
    const struct mr_compile_options *compile;
    const char *source; /* the file that the kernels are compiled in */
    uint32_t launch;    /* which launch of the kernel to save, from 1 */
    double run_limit_s, memory_limit_mb;
    bool markdown;
};

/* A kernel that `tune` took up. It points into itself. */
struct mr_tuning_kernel {
    const struct mr_survey_kernel *surveyed;
    struct mr_cubin cubin;
    const struct mr_cubin_kernel *code; /* the program's own machine code */
    struct mr_kernel_source source;
    bool is_own; /* it has a source */
    struct mr_build_flags flags;
    struct mr_saved_launch saved;
    struct mr_sweep sweep;
    enum mr_exit status;     /* MR_EXIT_DONE until it is passed over */
    struct mr_error refusal; /* why it was passed over */
};

/* Set `params` and `plan`, and zero the rest. It points into itself, so it must not move. */
struct mr_tuning {
    struct mr_tuning_params params;
    struct mr_plan plan;
    struct mr_hooked_run first_run, second_run;
    struct mr_survey survey;
    GArray *compiles; /* from mr_seen_compiles_read */
    struct mr_source_tree tree;
    struct mr_tuning_kernel **kernels; /* the costliest first */
    size_t count;
};

/* Checks the hook, and that --source and -p can be read, so that no run is wasted. */
bool mr_tuning_check_inputs(const struct mr_tuning *tuning, struct mr_error *error);

/* Runs the program, and ranks its kernels by time. */
bool mr_tuning_survey(struct mr_tuning *tuning, struct mr_error *error);

/* Picks the kernels, and compiles each as written. It fails only if an option names no kernel. */
bool mr_tuning_rebuild(struct mr_tuning *tuning, struct mr_error *error);

/* Runs the program again, unless no kernel is left, and gives each sweep its launch. */
void mr_tuning_capture(struct mr_tuning *tuning);

/* The mean time of the launches with the saved shape in the first run; 0 if there were none. */
double mr_tuning_mean_ms(const struct mr_tuning_kernel *kernel);

/* Sweeps a kernel. False if it is passed over, now or already. */
bool mr_tuning_sweep(struct mr_tuning_kernel *kernel);

/* Lists the sweeps of the kernels that are not passed over, and returns their number. */
size_t mr_tuning_sweeps(const struct mr_tuning *tuning,
                        const struct mr_sweep *sweeps[MR_MAX_TARGETS]);

void mr_tuning_destroy(struct mr_tuning *tuning);

#endif
