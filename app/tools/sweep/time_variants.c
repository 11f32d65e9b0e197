#include "app/tools/sweep/time_variants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/sweep/arguments/signature.h"

/* The different codes of some tables of one block size, the control first. */
struct lineup {
    const struct mr_sweep *sweep;
    struct entrant {
        const struct mr_sweep_code *code;
        struct mr_variant_outcome outcome;
    } * entrants;
    size_t count;
    bool needs_control;
    struct mr_sweep_trial_summary summary; /* of the first trial, with the worst noise of all */
};

static bool fits_replay(const struct mr_launch_replay *replay, const struct mr_cubin_kernel *kernel,
                        struct mr_error *error)
{
    size_t count = kernel->parameter_count;
    return (count == replay->parameter_count &&
            (count == 0 || memcmp(kernel->parameter_bytes, replay->parameter_bytes,
                                  count * sizeof *kernel->parameter_bytes) == 0)) ||
           MR_FAIL(error,
                   "the parameters of the rebuilt %.200s have other sizes than the program's: the "
                   "source or its macros are not those that the program was built from",
                   kernel->name);
}

static bool check_block(const struct mr_sweep *sweep, uint32_t block, struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    struct mr_arguments *arguments = mr_plan_arguments(plan, plan->shapes[block].block, error);
    const char *symbols[MR_MAX_BUFFERS];
    bool ok = arguments;
    for (const struct mr_sweep_code *code = &sweep->original; ok && code; code = code->next) {
        if (!code->kernel || code->recipe.block != mr_sweep_control(sweep, block).block) {
            continue;
        }
        bool wanted = plan->launches || arguments->count > 0;
        ok = sweep->replay
                 ? fits_replay(sweep->replay, code->kernel, error)
                 : (!wanted || mr_signature_check(code->kernel, arguments, error)) &&
                       mr_signature_find_symbols(&code->analysis.cubin, arguments, symbols, error);
    }
    free(arguments);
    return ok;
}

bool mr_time_variants_check_arguments(const struct mr_sweep *sweep, struct mr_error *error)
{
    for (uint32_t block = 0; block < sweep->plan.shape_count; block++) {
        if (!check_block(sweep, block, error)) {
            return block > 0 &&
                   MR_FAIL(error, "with blocks of %s, %s",
                           mr_extent_name(sweep->plan.shapes[block].block).text, error->message);
        }
    }
    return true;
}

/* The entrant that stands for a code; or the count, if there is none. */
static size_t find_entrant(const struct lineup *lineup, const struct mr_sweep_code *code)
{
    bool merges = !lineup->sweep->plan.no_merge;
    size_t i = code->kernel ? 0 : lineup->count;
    while (i < lineup->count && lineup->entrants[i].code != code &&
           !(merges && lineup->entrants[i].code->recipe.setting == code->recipe.setting &&
             mr_cubin_same_code(lineup->entrants[i].code->kernel, code->kernel))) {
        i++;
    }
    return i;
}

static bool enter(struct lineup *lineup, const struct mr_sweep_code *code, struct mr_error *error)
{
    if (!code->kernel || find_entrant(lineup, code) < lineup->count) {
        return true;
    }
    struct entrant *entrant = MR_APPEND(lineup->entrants, lineup->count, error);
    if (entrant) {
        entrant->code = code;
    }
    return entrant;
}

/* The control against the entrants from `first` on, as many as a trial takes. */
static bool run_trial(struct lineup *lineup, struct mr_sweep_trial *sweep_trial, size_t first,
                      const struct mr_monitor *monitor, struct mr_error *error)
{
    sweep_trial->count = MR_MIN(1 + lineup->count - first, (size_t)MR_MAX_CANDIDATES);
    for (size_t i = 0; i < sweep_trial->count; i++) {
        const struct mr_sweep_code *code = lineup->entrants[i > 0 ? first + i - 1 : 0].code;
        sweep_trial->programs[i] =
            (struct mr_loader_program){code->compiled.cubin, code->kernel->symbol};
        sweep_trial->cubins[i] = &code->analysis.cubin;
        if (!mr_signature_find_symbols(&code->analysis.cubin, sweep_trial->arguments,
                                       sweep_trial->symbols[i], error)) {
            return false;
        }
    }
    struct mr_sweep_trial_result result;
    if (!mr_trial_parent_run(sweep_trial, monitor, &result, error)) {
        return false;
    }
    if (first == 1) {
        lineup->summary = result.summary;
        lineup->entrants[0].outcome = result.outcomes[0];
    }
    lineup->summary.noise_floor = fmax(lineup->summary.noise_floor, result.summary.noise_floor);
    for (size_t i = 1; i < sweep_trial->count; i++) {
        lineup->entrants[first + i - 1].outcome = result.outcomes[i];
    }
    return true;
}

static bool run_trials(struct lineup *lineup, const struct mr_sweep_table *table,
                       const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_sweep *sweep = lineup->sweep;
    const struct mr_plan *plan = &sweep->plan;
    struct mr_sweep_trial sweep_trial = {
        .device = sweep->device.spec,
        .loader = &mr_cuda_loader,
        .shape = *table->shape,
        .arguments = mr_plan_arguments(plan, table->shape->block, error),
        .replay = sweep->replay,
        .tolerance = plan->tolerance,
        .time_limit_ms = plan->time_limit_ms,
        .seed = plan->seed,
        .cold = plan->cold,
        .needs_control = lineup->needs_control,
        .screens = mr_sweep_is_wide(sweep) && table->stage == MR_STAGE_ALONE};
    size_t others = MR_MAX_CANDIDATES - 1;
    size_t trials = MR_MAX(MR_DIVIDE_UP(lineup->count - 1, others), (size_t)1);
    bool ok = sweep_trial.arguments;
    for (size_t i = 0; ok && i < trials && (i == 0 || lineup->summary.timed); i++) {
        struct mr_monitor_part part = {monitor, (double)i / (double)trials, 1 / (double)trials};
        ok = run_trial(lineup, &sweep_trial, 1 + i * others,
                       &(struct mr_monitor){mr_monitor_part_proceed, &part}, error);
    }
    free(sweep_trial.arguments);
    return ok;
}

static void store(const struct lineup *lineup, struct mr_sweep_table *table)
{
    table->summary = lineup->summary;
    table->summary.control = 0;
    for (size_t i = table->count; i-- > 0;) {
        size_t entrant = find_entrant(lineup, table->rows[i].code);
        if (entrant < lineup->count) {
            table->rows[i].outcome = lineup->entrants[entrant].outcome;
            if (!lineup->needs_control && entrant == lineup->summary.control) {
                table->summary.control = i;
            }
        }
    }
}

/* A lone table of factors can do without what is written: the first that runs is its control. */
static bool time_block(struct mr_sweep *sweep, struct mr_sweep_table *tables, size_t count,
                       const struct mr_monitor *monitor, struct mr_error *error)
{
    struct lineup lineup = {.sweep = sweep,
                            .needs_control = mr_sweep_is_wide(sweep) || sweep->replay ||
                                             tables->stage != MR_STAGE_ALONE};
    const struct mr_sweep_code *control =
        mr_sweep_code_of(sweep, mr_sweep_control(sweep, tables->block));
    if (lineup.needs_control && !control->kernel) {
        return true;
    }
    bool ok = enter(&lineup, control, error);
    for (size_t t = 0; t < count; t++) {
        for (size_t i = 0; ok && i < tables[t].count; i++) {
            ok = enter(&lineup, tables[t].rows[i].code, error);
        }
    }
    ok = ok && (lineup.count == 0 || run_trials(&lineup, tables, monitor, error));
    for (size_t t = 0; ok && t < count; t++) {
        store(&lineup, &tables[t]);
    }
    free(lineup.entrants);
    return ok;
}

bool mr_time_variants(struct mr_sweep *sweep, size_t first_table, const struct mr_monitor *monitor,
                      struct mr_error *error)
{
    double share = 1 / (double)(sweep->table_count - first_table);
    bool ok = true;
    for (size_t t = first_table, end = t; ok && t < sweep->table_count; t = end) {
        while (end < sweep->table_count && sweep->tables[end].block == sweep->tables[t].block) {
            end++;
        }
        struct mr_monitor_part part = {monitor, (double)(t - first_table) * share,
                                       (double)(end - t) * share};
        ok = time_block(sweep, &sweep->tables[t], end - t,
                        &(struct mr_monitor){mr_monitor_part_proceed, &part}, error);
    }
    return ok;
}
