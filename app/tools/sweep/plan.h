/* A sweep's command line, parsed and checked before any work starts. It borrows the options. */
#ifndef MR_APP_TOOLS_SWEEP_PLAN_H
#define MR_APP_TOOLS_SWEEP_PLAN_H

#include "app/cli/options.h"
#include "app/measure/trial.h"
#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/sweep/arguments/expression.h"
#include "app/tools/sweep/macro_axis.h"

#define MR_MAX_BLOCKS 16
#define MR_MAX_LOOPS 64

enum mr_factor_kind { MR_FACTOR_AS_WRITTEN, MR_FACTOR_NONE, MR_FACTOR_FULL, MR_FACTOR_NUMBER };

struct mr_factor {
    enum mr_factor_kind kind;
    uint32_t number;
    char name[12];
    char pragma[20]; /* what follows #pragma; empty for as-written and none */
};

struct mr_plan {
    const struct mr_options *options;
    const char *path;
    struct mr_named_line {
        char file[PATH_MAX]; /* empty unless --line names one */
        uint32_t line;
    } lines[MR_MAX_LOOPS];
    size_t line_count;
    bool all_lines;

    /* Setting 0 leaves the macros alone, and each other one is a combination of their values. */
    struct mr_macro_axis macros[MR_MAX_MACROS];
    size_t macro_count, setting_count;

    struct mr_factor factors[MR_MAX_CANDIDATES]; /* as-written comes first */
    size_t factor_count;
    struct mr_launch_shape shapes[MR_MAX_BLOCKS]; /* at least one; zeros where not given */
    size_t shape_count;
    bool launches;            /* there is a grid and a block */
    bool compiles_each_block; /* {block} reaches the compiler */

    double tolerance, time_limit_ms;
    uint32_t seed;
};

bool mr_plan_read(struct mr_plan *plan, const struct mr_options *options, struct mr_error *error);

/* A macro's value in a setting other than 0. */
const char *mr_plan_value(const struct mr_plan *plan, size_t setting, size_t macro);

/* The input for one block size, for the caller to free; NULL on failure. */
struct mr_arguments *mr_plan_arguments(const struct mr_plan *plan, struct mr_extent block,
                                       struct mr_error *error);

#endif
