/*
 * The state of one sweep: its plan, loops, compiled variants and tables. target_loop.c and search.c
 * fill it in, in that order, and the reports only read it.
 */
#ifndef MR_APP_TOOLS_SWEEP_SWEEP_H
#define MR_APP_TOOLS_SWEEP_SWEEP_H

#include "app/tools/analysis/analysis.h"
#include "app/tools/source/loop_pragma.h"
#include "app/tools/sweep/plan.h"
#include "app/tools/sweep/restrict.h"
#include "app/tools/sweep/trial_parent.h"
#include "app/tools/toolchain/project/script_flags.h"

struct mr_sweep_loop {
    struct mr_loop_site site; /* its `written` is in the original's analysis or in `sources` */
    char *old_pragma;         /* empty if the loop has none */
};

/* Another form of the kernel, which is timed beside the variants but is never the advice. */
struct mr_sweep_rival {
    struct mr_factor factor;
    const char *path;
    const struct mr_source *string; /* if the file is a script */
    struct mr_script script;
    struct mr_build_flags flags; /* owns the compiler's options */
    struct mr_compiler compiler;
    const char
        *lacks; /* if it is the kernel's own file: the user's flags that it is built without */
};

/* What a variant is compiled with. Zeroed, it is the file as written. */
struct mr_recipe {
    uint32_t block;                /* an index into `shapes`; 0 unless compiles_each_block */
    uint32_t setting;              /* which values the varied macros have: see plan.h */
    uint32_t rival;                /* which of the rivals, from 1; or 0 for the swept file */
    uint32_t restricts;            /* 1 if the pointers are marked __restrict__ */
    uint32_t unfused;              /* 1 to compile with -fmad=false, only to check a rival */
    uint8_t factors[MR_MAX_LOOPS]; /* for each loop, an index into the plan's factors */
};

/* One variant's machine code. */
struct mr_sweep_code {
    struct mr_recipe recipe;
    bool tried;
    struct mr_compiled compiled;
    struct mr_analysis analysis;
    const struct mr_cubin_kernel *kernel;     /* NULL if it could not be built */
    const struct mr_kernel_analysis *details; /* NULL also if the SASS cannot be read */
    struct mr_error error;
    struct mr_sweep_code *next;
};

struct mr_sweep_row {
    const struct mr_factor *factor;
    const struct mr_sweep_code *code;
    size_t twin; /* the first row with the same machine code, which may be this one */
    struct mr_variant_outcome outcome; /* the twin's times, unless --no-merge is given */
    const struct mr_source_loop *loop; /* the table's loop in this code; NULL if not found */
};

enum mr_sweep_stage { MR_STAGE_ALONE, MR_STAGE_TOGETHER, MR_STAGE_RESTRICT, MR_STAGE_CONFIRMATION };

/* Variants at one block size and one setting. The first row has every loop as written. */
struct mr_sweep_table {
    enum mr_sweep_stage stage;
    uint32_t block, setting;
    const struct mr_sweep_loop *loop; /* the loop that the rows vary, or NULL */
    const struct mr_launch_shape *shape;
    struct mr_sweep_row rows[MR_MAX_CANDIDATES];
    size_t count;
    struct mr_sweep_trial_summary summary; /* of the trial that timed these rows */
};

/* Starts zeroed. */
struct mr_sweep {
    struct mr_plan plan;
    struct mr_compiler compiler;
    const struct mr_source *string; /* borrowed; the script's string, if the file is a script */
    bool is_generated; /* the file is a temporary copy of text that a program made as it ran */
    const struct mr_launch_replay *replay; /* borrowed; NULL if options give the launch */
    bool has_gpu;
    struct mr_device device; /* only its description: child processes use the card */
    struct mr_error untimed; /* why the variants cannot be timed; empty if they can */

    struct mr_sweep_loop loops[MR_MAX_LOOPS];
    size_t loop_count;
    /* Each file is read once, so a change on disk cannot make the patch differ from a variant. */
    struct mr_sources sources;
    const struct mr_source *macro_files[MR_MAX_MACROS]; /* where each is #defined; NULL for -D */
    struct mr_restrict restriction;                     /* tried only in a replay */

    struct mr_sweep_rival
        rivals[MR_MAX_RIVALS]; /* their rows end the first table of a block size */
    size_t rival_count;

    /* The file as written, with setting 1 if 0 does not compile. It heads the list of variants. */
    struct mr_sweep_code original;
    struct mr_sweep_table *tables; /* by stage, block size, setting and loop */
    size_t table_count;
};

void mr_sweep_destroy(struct mr_sweep *sweep);
void mr_sweep_code_destroy(struct mr_sweep_code *code);

/* The code of a recipe. A new recipe's code is added to the list, to be built later. */
struct mr_sweep_code *mr_sweep_code_of(struct mr_sweep *sweep, struct mr_recipe recipe);

/* The code of a rival, or of the control for 0, compiled with -fmad=false. */
struct mr_sweep_code *mr_sweep_unfused(struct mr_sweep *sweep, struct mr_recipe recipe,
                                       uint32_t rival);

/* Adds a recipe's changes to the source. The compiler and the patch both get them from here. */
bool mr_sweep_add_edits(GArray *edits, const struct mr_sweep *sweep, const struct mr_recipe *recipe,
                        struct mr_error *error);

/* The recipe that changes nothing, at a block size. */
struct mr_recipe mr_sweep_control(const struct mr_sweep *sweep, uint32_t block);

/* How many loops a recipe changes, and one more each for the macros and for __restrict__. */
size_t mr_sweep_changes(const struct mr_sweep *sweep, const struct mr_recipe *recipe);

/* Whether the table is the first of its block size, and so has the warnings about the launch. */
bool mr_sweep_table_leads(const struct mr_sweep *sweep, const struct mr_sweep_table *table);

/* Whether the table was timed with a launch that changes no memory. */
bool mr_sweep_table_has_no_output(const struct mr_sweep_table *table);

/* Whether the table has several rows, and all have the same machine code. */
bool mr_sweep_table_is_one_code(const struct mr_sweep_table *table);

/* False if the sweep varies exactly one loop and no macro, at any number of block sizes. */
static inline bool mr_sweep_is_wide(const struct mr_sweep *sweep)
{
    return sweep->loop_count != 1 || sweep->plan.macro_count > 0;
}

static inline bool mr_sweep_varies_nothing(const struct mr_sweep *sweep)
{
    return sweep->loop_count == 0 && sweep->plan.macro_count == 0;
}

static inline bool mr_sweep_row_is_rival(const struct mr_sweep_row *row)
{
    return row->code->recipe.rival > 0;
}

static inline bool mr_sweep_row_is_timed(const struct mr_sweep_row *row)
{
    return row->outcome.measurement.time.samples > 0;
}

static inline uint32_t mr_sweep_row_copies(const struct mr_sweep_row *row)
{
    return row->loop ? row->loop->copies : MR_COPIES_UNKNOWN;
}

#endif
