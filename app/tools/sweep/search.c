#include "app/tools/sweep/search.h"

#include <string.h>

#include "app/tools/sweep/advice.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/sweep/rivals.h"
#include "app/tools/sweep/target_loop.h"
#include "app/tools/sweep/time_variants.h"
#include "app/tools/toolchain/gpu_arch.h"

#define MAX_VARIANTS 2000

/* The rows that combine the loops' winners: the best winner, the best two, and so on. */
#define BEST(count)                                                                                \
    {                                                                                              \
        MR_FACTOR_NUMBER, count, "best " #count, ""                                                \
    }
static const struct mr_factor joined[] = {BEST(1), BEST(2), BEST(3), BEST(4),
                                          BEST(5), BEST(6), BEST(7), BEST(8)};
static const struct mr_factor restricted[] = {{MR_FACTOR_NUMBER, 1, "restrict", ""},
                                              {MR_FACTOR_NUMBER, 2, "best, restrict", ""}};
static const struct mr_factor advised = {MR_FACTOR_NUMBER, 0, "advised", ""};

static void warn_of_debugging(const struct mr_names *extra)
{
    for (size_t i = 0; i < extra->count; i++) {
        if (strcmp(extra->items[i], "-G") == 0 || strcmp(extra->items[i], "--device-debug") == 0) {
            mr_say("warning: %s turns the optimizer off, and unrolling with it", extra->items[i]);
        }
    }
}

bool mr_search_prepare(struct mr_sweep *sweep, const struct mr_compile_options *typed,
                       struct mr_error *error)
{
    if (!mr_sass_can_read(mr_gpu_arch_from_name(sweep->compiler.arch), error)) {
        mr_say("warning: copies and spills are unknown: %s", error->message);
    }
    if (!mr_target_loop_choose(sweep, error) || !mr_rivals_add_files(sweep, typed, error)) {
        return false;
    }
    warn_of_debugging(&sweep->compiler.options.extra);
    const struct mr_plan *plan = &sweep->plan;
    if (plan->factor_count + sweep->rival_count > MR_MAX_CANDIDATES) {
        return MR_FAIL(error, "a sweep takes at most %d factors and files together",
                       MR_MAX_CANDIDATES - 1);
    }
    size_t count = sweep->loop_count * plan->factor_count * plan->setting_count *
                   (plan->compiles_each_block ? plan->shape_count : 1);
    return count <= MAX_VARIANTS ||
           MR_FAIL(error,
                   "that is %zu variants, and the limit is %d: name fewer loops, factors or values",
                   count, MAX_VARIANTS);
}

static void add_row(struct mr_sweep *sweep, const struct mr_factor *factor, struct mr_recipe recipe)
{
    struct mr_sweep_table *table = &sweep->tables[sweep->table_count - 1];
    table->rows[table->count++] =
        (struct mr_sweep_row){.factor = factor, .code = mr_sweep_code_of(sweep, recipe)};
}

/* Adds a table with its first row, and returns that row's recipe. The other tables may move. */
static struct mr_recipe add_table(struct mr_sweep *sweep, enum mr_sweep_stage stage, uint32_t block,
                                  uint32_t setting)
{
    sweep->tables = g_renew(struct mr_sweep_table, sweep->tables, sweep->table_count + 1);
    sweep->tables[sweep->table_count++] =
        (struct mr_sweep_table){stage, block, setting, .shape = &sweep->plan.shapes[block]};
    struct mr_recipe recipe = mr_sweep_control(sweep, block);
    recipe.setting = setting;
    add_row(sweep, sweep->plan.factors, recipe);
    return recipe;
}

/* With several loops, a default factor is left out if it must give the same code as another. */
static bool is_needless(const struct mr_sweep *sweep, const struct mr_sweep_loop *loop,
                        const struct mr_factor *factor)
{
    const struct mr_plan *plan = &sweep->plan;
    const struct mr_kernel_analysis *details = sweep->original.details;
    if (sweep->loop_count == 1 || plan->has_chosen_factors) {
        return false;
    }
    const struct mr_source_loop *found =
        details ? mr_analysis_loop_at(details, loop->site.file->path, loop->site.line) : NULL;
    bool has_fixed_trips = found && found->unrolling == MR_LOOP_FULLY_UNROLLED &&
                           found->copies != MR_COPIES_UNKNOWN && plan->macro_count == 0 &&
                           !plan->compiles_each_block;
    return (factor->kind == MR_FACTOR_NONE && !loop->old_pragma[0]) ||
           (has_fixed_trips && factor->number >= found->copies);
}

static void add_rivals(struct mr_sweep *sweep, struct mr_recipe recipe)
{
    bool leads = mr_sweep_table_leads(sweep, &sweep->tables[sweep->table_count - 1]);
    for (recipe.rival = 1; leads && recipe.rival <= sweep->rival_count; recipe.rival++) {
        add_row(sweep, &sweep->rivals[recipe.rival - 1].factor, recipe);
        if (!sweep->rivals[recipe.rival - 1].lacks) {
            mr_sweep_unfused(sweep, recipe, 0);
            mr_sweep_unfused(sweep, recipe, recipe.rival);
        }
    }
}

static void add_loops(struct mr_sweep *sweep, uint32_t block, uint32_t setting)
{
    const struct mr_plan *plan = &sweep->plan;
    if (sweep->loop_count == 0) {
        add_rivals(sweep, add_table(sweep, MR_STAGE_ALONE, block, setting));
    }
    for (size_t loop = 0; loop < sweep->loop_count; loop++) {
        struct mr_recipe recipe = add_table(sweep, MR_STAGE_ALONE, block, setting);
        sweep->tables[sweep->table_count - 1].loop = &sweep->loops[loop];
        for (size_t i = 1; i < plan->factor_count; i++) {
            recipe.factors[loop] = (uint8_t)i;
            if (!is_needless(sweep, &sweep->loops[loop], &plan->factors[i])) {
                add_row(sweep, &plan->factors[i], recipe);
            }
        }
        add_rivals(sweep, mr_sweep_control(sweep, block));
    }
}

static void add_alone(struct mr_sweep *sweep)
{
    if (sweep->restriction.marked) { /* it is timed later, but need not wait to be compiled */
        struct mr_recipe marked = mr_sweep_control(sweep, 0);
        marked.restricts = 1;
        mr_sweep_code_of(sweep, marked);
    }
    for (uint32_t block = 0; block < sweep->plan.shape_count; block++) {
        for (uint32_t setting = sweep->original.recipe.setting; setting < sweep->plan.setting_count;
             setting++) {
            add_loops(sweep, block, setting);
        }
    }
}

/* Winners are added one at a time, since two may cancel out, as when both need more registers. */
static void join_winners(struct mr_sweep *sweep, size_t first_table)
{
    struct winner {
        size_t loop;
        uint8_t factor;
        double time_ms;
    } winners[MR_MAX_LOOPS];
    size_t count = 0;
    for (size_t loop = 0; loop < sweep->loop_count; loop++) {
        const struct mr_sweep_row *row =
            mr_advice_winner(sweep, &sweep->tables[first_table + loop]);
        if (!row) {
            continue;
        }
        double time_ms = row->outcome.measurement.time.median_ms;
        size_t place = count++;
        for (; place > 0 && winners[place - 1].time_ms > time_ms; place--) {
            winners[place] = winners[place - 1];
        }
        winners[place] = (struct winner){loop, row->code->recipe.factors[loop], time_ms};
    }
    if (count < 2) {
        return;
    }
    const struct mr_sweep_table *first = &sweep->tables[first_table];
    struct mr_recipe recipe = add_table(sweep, MR_STAGE_TOGETHER, first->block, first->setting);
    for (size_t i = 0; i < MR_MIN(count, MR_COUNT(joined)); i++) {
        recipe.factors[winners[i].loop] = winners[i].factor;
        add_row(sweep, &joined[i], recipe);
    }
}

void mr_search_add_together(struct mr_sweep *sweep)
{
    size_t count = sweep->loop_count > 1 ? sweep->table_count : 0;
    for (size_t t = 0; t < count; t += sweep->loop_count) {
        join_winners(sweep, t);
    }
}

void mr_search_add_restrict(struct mr_sweep *sweep)
{
    struct mr_advice advice = mr_advice_of(sweep);
    if (!sweep->restriction.marked || (!advice.table && !sweep->untimed.message[0])) {
        return;
    }
    struct mr_recipe best = advice.row ? advice.row->code->recipe : (struct mr_recipe){0};
    struct mr_recipe alone = add_table(sweep, MR_STAGE_RESTRICT, 0, sweep->original.recipe.setting);
    alone.restricts = best.restricts = 1;
    add_row(sweep, &restricted[0], alone);
    if (advice.row) {
        add_row(sweep, &restricted[1], best);
    }
}

void mr_search_add_confirmation(struct mr_sweep *sweep)
{
    struct mr_advice advice = mr_advice_of(sweep);
    if (advice.row && advice.table->summary.control == 0) {
        struct mr_recipe best = advice.row->code->recipe;
        add_table(sweep, MR_STAGE_CONFIRMATION, advice.table->block,
                  sweep->original.recipe.setting);
        add_row(sweep, &advised, best);
    }
}

static enum mr_exit run_stage(struct mr_sweep *sweep, size_t first_table, struct mr_error *error)
{
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "compiling");
    bool built = mr_build_variants(sweep, first_table, &progress.monitor, error);
    bool fits = built && mr_time_variants_check_arguments(sweep, error);
    mr_progress_bar_end(&progress);
    mr_progress_bar_begin(&progress, "timing");
    bool ok = fits && (sweep->untimed.message[0] ||
                       mr_time_variants(sweep, first_table, &progress.monitor, error));
    mr_progress_bar_end(&progress);
    return ok ? MR_EXIT_DONE : built && !fits ? MR_EXIT_USAGE : MR_EXIT_FAILED;
}

enum mr_exit mr_search_run(struct mr_sweep *sweep, struct mr_error *error)
{
    static void (*const stages[])(struct mr_sweep *) = {
        add_alone, mr_search_add_together, mr_search_add_restrict, mr_search_add_confirmation};
    enum mr_exit status =
        mr_time_variants_check_arguments(sweep, error) ? MR_EXIT_DONE : MR_EXIT_USAGE;
    for (size_t i = 0; status == MR_EXIT_DONE && i < MR_COUNT(stages); i++) {
        size_t first_table = sweep->table_count;
        stages[i](sweep);
        status = sweep->table_count > first_table ? run_stage(sweep, first_table, error) : status;
    }
    return status;
}
