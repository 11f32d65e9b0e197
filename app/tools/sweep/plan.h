/* What a sweep is asked to do. app/cli/sweep_plan.h fills it in, with borrowed strings. */
#ifndef MR_APP_TOOLS_SWEEP_PLAN_H
#define MR_APP_TOOLS_SWEEP_PLAN_H

#include "app/measure/trial.h"
#include "app/support/names.h"
#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/sweep/arguments/expression.h"
#include "app/tools/sweep/macro_axis.h"

#define MR_MAX_BLOCKS 16
#define MR_MAX_LOOPS 64
#define MR_MAX_RIVALS 8 /* with one that `tune` may add */

enum mr_factor_kind { MR_FACTOR_AS_WRITTEN, MR_FACTOR_NONE, MR_FACTOR_FULL, MR_FACTOR_NUMBER };

struct mr_factor {
    enum mr_factor_kind kind;
    uint32_t number;
    char name[256];  /* for a rival, the name of its file */
    char pragma[20]; /* what follows #pragma; empty for as-written and none */
};

struct mr_plan {
    const char *path;
    const char *kernel;      /* --kernel, which may hold {block}; or NULL */
    const char *typed_lines; /* --line, for messages */
    struct mr_named_line {
        const char *file; /* NULL unless --line names a file */
        uint32_t line;
    } lines[MR_MAX_LOOPS];
    size_t line_count;
    bool all_lines;

    /* Setting 0 leaves the macros alone, and each of the rest is a combination of their values. */
    struct mr_macro_axis macros[MR_MAX_MACROS];
    size_t macro_count, setting_count;

    struct mr_factor factors[MR_MAX_CANDIDATES]; /* as-written comes first */
    size_t factor_count;
    bool has_chosen_factors; /* they are not the defaults */

    struct mr_launch_shape shapes[MR_MAX_BLOCKS]; /* at least one; zeros where not given */
    size_t shape_count;
    bool launches;            /* there is a grid and a block */
    bool compiles_each_block; /* a compiler option or --kernel has {block} */

    struct mr_names arguments, symbols; /* each --arg and --symbol, which may hold {block} */
    struct mr_names against;            /* each --against */
    double tolerance, time_limit_ms;
    uint32_t seed;
    bool cold, no_merge;
};

/* Whether the sweep only races the files of --against, and varies nothing. */
static inline bool mr_plan_only_races(const struct mr_plan *plan)
{
    return plan->against.count > 0 && !plan->typed_lines && !plan->has_chosen_factors &&
           plan->macro_count == 0;
}

/* A macro's value in a setting other than 0. */
const char *mr_plan_value(const struct mr_plan *plan, size_t setting, size_t macro);

/* The kernel's arguments for one block size, for the caller to free; NULL on failure. */
struct mr_arguments *mr_plan_arguments(const struct mr_plan *plan, struct mr_extent block,
                                       struct mr_error *error);

#endif
