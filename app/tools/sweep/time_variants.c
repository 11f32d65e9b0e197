#include "app/tools/sweep/time_variants.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/sweep/arguments/signature.h"

/* The distinct machine codes in the tables of one block size. The control comes first. */
struct candidate_list {
    const struct mr_sweep *sweep;
    struct candidate {
        const struct mr_sweep_code *code;
        bool may_round;
        struct mr_variant_outcome outcome;
    } * candidates;
    size_t count;
    bool needs_control, is_unfused;
    struct mr_sweep_trial_summary summary; /* the first trial's, with the worst noise of all */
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
    g_autofree struct mr_arguments *arguments =
        mr_plan_arguments(plan, plan->shapes[block].block, error);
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

/* The index of the candidate that has this machine code, or the count if there is none. */
static size_t find_candidate(const struct candidate_list *list, const struct mr_sweep_code *code)
{
    bool merges = !list->sweep->plan.no_merge;
    size_t i = code->kernel ? 0 : list->count;
    while (i < list->count && list->candidates[i].code != code &&
           !(merges && list->candidates[i].code->recipe.setting == code->recipe.setting &&
             mr_cubin_same_code(list->candidates[i].code->kernel, code->kernel))) {
        i++;
    }
    return i;
}

static void add_candidate(struct candidate_list *list, const struct mr_sweep_code *code)
{
    if (code->kernel && find_candidate(list, code) == list->count) {
        list->candidates = g_renew(struct candidate, list->candidates, list->count + 1);
        list->candidates[list->count++] = (struct candidate){.code = code};
    }
}

/* Times the control against the candidates from `first` on, as many as one trial takes. */
static bool run_trial(struct candidate_list *list, struct mr_sweep_trial *sweep_trial, size_t first,
                      const struct mr_monitor *monitor, struct mr_error *error)
{
    size_t count = sweep_trial->count = MR_MIN(1 + list->count - first, (size_t)MR_MAX_CANDIDATES);
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = &list->candidates[i > 0 ? first + i - 1 : 0];
        const struct mr_sweep_code *code = candidate->code;
        sweep_trial->may_round[i] = candidate->may_round;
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
        list->summary = result.summary;
        list->candidates[0].outcome = result.outcomes[0];
    }
    sweep_trial->tolerance = list->summary.tolerance = result.summary.tolerance;
    list->summary.noise_floor = fmax(list->summary.noise_floor, result.summary.noise_floor);
    for (size_t i = 1; i < count; i++) {
        list->candidates[first + i - 1].outcome = result.outcomes[i];
    }
    return true;
}

static bool run_trials(struct candidate_list *list, const struct mr_sweep_table *table,
                       const struct mr_monitor *monitor, struct mr_error *error)
{
    const struct mr_sweep *sweep = list->sweep;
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
        .only_checks = list->is_unfused,
        .ignores_program = list->is_unfused,
        .cold = plan->cold,
        .needs_control = list->needs_control,
        .screens = mr_sweep_is_wide(sweep) && !mr_sweep_varies_nothing(sweep) &&
                   table->stage == MR_STAGE_ALONE};
    size_t others = MR_MAX_CANDIDATES - 1;
    size_t trials = MR_MAX(MR_DIVIDE_UP(list->count - 1, others), (size_t)1);
    bool ok = sweep_trial.arguments;
    for (size_t i = 0; ok && i < trials && (i == 0 || list->summary.timed); i++) {
        struct mr_monitor_part part = {monitor, (double)i / (double)trials, 1 / (double)trials};
        ok = run_trial(list, &sweep_trial, 1 + i * others,
                       &(struct mr_monitor){mr_monitor_part_proceed, &part}, error);
    }
    free(sweep_trial.arguments);
    return ok;
}

/*
 * The compiler fuses multiplications and additions differently in a rewrite, which changes the
 * rounding. A rival does the control's work if their results are equal when neither is fused.
 */
static bool check_unfused(struct mr_sweep *sweep, struct candidate *rival,
                          const struct mr_sweep_table *table, const struct mr_monitor *monitor,
                          struct mr_error *error)
{
    struct mr_recipe recipe = rival->code->recipe;
    if (!recipe.rival || sweep->rivals[recipe.rival - 1].lacks) {
        return true;
    }
    struct candidate pair[] = {{.code = mr_sweep_unfused(sweep, recipe, 0)},
                               {.code = mr_sweep_unfused(sweep, recipe, recipe.rival)}};
    struct candidate_list list = {sweep, pair, 2, .needs_control = true, .is_unfused = true};
    bool ok =
        !pair[0].code->kernel || !pair[1].code->kernel || run_trials(&list, table, monitor, error);
    rival->may_round = pair[1].outcome.checked && !pair[1].outcome.note.message[0];
    return ok;
}

static void store(const struct candidate_list *list, struct mr_sweep_table *table)
{
    table->summary = list->summary;
    table->summary.control = 0;
    for (size_t i = table->count; i-- > 0;) {
        size_t candidate = find_candidate(list, table->rows[i].code);
        if (candidate < list->count) {
            table->rows[i].outcome = list->candidates[candidate].outcome;
            if (!list->needs_control && candidate == list->summary.control) {
                table->summary.control = i;
            }
        }
    }
}

/*
 * Times tables that share a block size. If the original code fails to run in the first stage of a
 * one-loop sweep, the first variant that does run becomes the control.
 */
static bool time_block(struct mr_sweep *sweep, struct mr_sweep_table *tables, size_t count,
                       const struct mr_monitor *monitor, struct mr_error *error)
{
    struct candidate_list list = {.sweep = sweep,
                                  .needs_control = mr_sweep_is_wide(sweep) || sweep->replay ||
                                                   sweep->rival_count > 0 ||
                                                   tables->stage != MR_STAGE_ALONE};
    const struct mr_sweep_code *control =
        mr_sweep_code_of(sweep, mr_sweep_control(sweep, tables->block));
    if (list.needs_control && !control->kernel) {
        return true;
    }
    add_candidate(&list, control);
    for (size_t t = 0; t < count; t++) {
        for (size_t i = 0; i < tables[t].count; i++) {
            add_candidate(&list, tables[t].rows[i].code);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        struct mr_monitor_part none = {monitor, 0, 0};
        ok = check_unfused(sweep, &list.candidates[i], tables,
                           &(struct mr_monitor){mr_monitor_part_proceed, &none}, error);
    }
    ok = ok && (list.count == 0 || run_trials(&list, tables, monitor, error));
    sweep->plan.tolerance = fmax(sweep->plan.tolerance, list.summary.tolerance);
    for (size_t t = 0; ok && t < count; t++) {
        store(&list, &tables[t]);
    }
    free(list.candidates);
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
