/*
 * The request and the result of one trial, which times the variants of one block size against each
 * other. A candidate is a variant in a trial, and the control is the candidate that the others are
 * compared with. Plain data, shared by trial_parent and trial_child.
 */
#ifndef MR_APP_TOOLS_SWEEP_SWEEP_TRIAL_H
#define MR_APP_TOOLS_SWEEP_SWEEP_TRIAL_H

#include "app/measure/trial.h"
#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/sweep/replay.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/loader.h"

struct mr_sweep_trial {
    struct mr_device_spec device;
    const struct mr_loader *loader;
    struct mr_loader_program programs[MR_MAX_CANDIDATES];
    const char *symbols[MR_MAX_CANDIDATES][MR_MAX_BUFFERS]; /* of variables, by program and input */
    size_t count;
    struct mr_launch_shape shape;
    struct mr_arguments *arguments;
    const struct mr_launch_replay *replay;            /* if not NULL, it replaces `arguments` */
    const struct mr_cubin *cubins[MR_MAX_CANDIDATES]; /* to find a replay's variables in */
    double tolerance, time_limit_ms;
    uint32_t seed;
    bool may_round[MR_MAX_CANDIDATES]; /* it is known to differ from the control only by rounding */
    bool only_checks;     /* only the results are checked, and the times are those of the checks */
    bool ignores_program; /* a replay need not give the program's results */
    bool cold;
    bool needs_control; /* the trial ends if the first candidate fails */
    bool screens;       /* a candidate far slower than the control gets only the fewest samples */
};

struct mr_variant_outcome {
    bool failed;      /* it could not be compiled, loaded or run to its end */
    bool checked;     /* `measurement` holds a comparison with the control */
    double occupancy; /* 0 if unknown */
    struct mr_measurement measurement;
    struct mr_error note; /* why it failed, or how its result differs */
};

/* What holds for a trial as a whole. */
struct mr_sweep_trial_summary {
    bool timed;
    bool writes_cleared; /* the control wrote to a region that a replay starts with cleared */
    bool in_cache;       /* all the buffers fit in L2, and were left there */
    size_t control;      /* the first candidate that ran */
    double noise_floor;  /* negative if unknown */
    double tolerance;    /* the trial's own, or the one that a replay's rounding called for */
    size_t warning_count;
    struct mr_sweep_trial_warning {
        char kind[24];
        struct mr_error text;
    } warnings[7];
};

struct mr_sweep_trial_result {
    struct mr_variant_outcome outcomes[MR_MAX_CANDIDATES];
    struct mr_sweep_trial_summary summary;
};

#endif
