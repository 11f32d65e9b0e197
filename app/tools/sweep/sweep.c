#include "app/tools/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

void mr_sweep_code_destroy(struct mr_sweep_code *code)
{
    mr_analysis_destroy(&code->analysis);
    mr_compiled_destroy(&code->compiled);
}

void mr_sweep_destroy(struct mr_sweep *sweep)
{
    for (struct mr_sweep_code *code = sweep->original.next, *next = NULL; code; code = next) {
        next = code->next;
        mr_sweep_code_destroy(code);
        free(code);
    }
    mr_sweep_code_destroy(&sweep->original);
    for (size_t i = 0; i < sweep->loop_count; i++) {
        free(sweep->loops[i].old_pragma);
    }
    for (size_t i = 0; i < sweep->rival_count; i++) {
        mr_build_flags_destroy(&sweep->rivals[i].flags);
        mr_script_destroy(&sweep->rivals[i].script);
    }
    mr_sources_destroy(&sweep->sources);
    free(sweep->tables);
}

struct mr_sweep_code *mr_sweep_code_of(struct mr_sweep *sweep, struct mr_recipe recipe)
{
    struct mr_sweep_code *code = &sweep->original;
    while (memcmp(&code->recipe, &recipe, sizeof recipe) != 0) {
        if (!code->next) {
            code->next = g_new0(struct mr_sweep_code, 1);
            code->next->recipe = recipe;
        }
        code = code->next;
    }
    return code;
}

struct mr_sweep_code *mr_sweep_unfused(struct mr_sweep *sweep, struct mr_recipe recipe,
                                       uint32_t rival)
{
    recipe.rival = rival;
    recipe.unfused = 1;
    return mr_sweep_code_of(sweep, recipe);
}

bool mr_sweep_add_edits(GArray *edits, const struct mr_sweep *sweep, const struct mr_recipe *recipe,
                        struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    for (size_t i = 0; recipe->setting > 0 && i < plan->macro_count; i++) {
        if (sweep->macro_files[i]) {
            mr_macro_axis_set(edits, &plan->macros[i], sweep->macro_files[i],
                              mr_plan_value(plan, recipe->setting, i));
        }
    }
    if (recipe->restricts) {
        mr_restrict_set(edits, &sweep->restriction);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < sweep->loop_count; i++) {
        const struct mr_factor *factor = &plan->factors[recipe->factors[i]];
        ok = factor->kind == MR_FACTOR_AS_WRITTEN ||
             mr_loop_pragma_set(edits, &sweep->loops[i].site, factor->pragma, error);
    }
    return ok;
}

struct mr_recipe mr_sweep_control(const struct mr_sweep *sweep, uint32_t block)
{
    return (struct mr_recipe){.block = sweep->plan.compiles_each_block ? block : 0,
                              .setting = sweep->original.recipe.setting};
}

size_t mr_sweep_changes(const struct mr_sweep *sweep, const struct mr_recipe *recipe)
{
    size_t changes = recipe->restricts + (recipe->setting != sweep->original.recipe.setting);
    for (size_t i = 0; i < sweep->loop_count; i++) {
        changes += recipe->factors[i] != 0;
    }
    return changes;
}

bool mr_sweep_table_leads(const struct mr_sweep *sweep, const struct mr_sweep_table *table)
{
    return table->stage == MR_STAGE_ALONE &&
           (table == sweep->tables || table[-1].block != table->block);
}

bool mr_sweep_table_has_no_output(const struct mr_sweep_table *table)
{
    bool found = false;
    for (size_t i = 0; i < table->summary.warning_count; i++) {
        found |= strcmp(table->summary.warnings[i].kind, "no-output") == 0;
    }
    return found;
}

bool mr_sweep_table_is_one_code(const struct mr_sweep_table *table)
{
    bool same = table->count > 1;
    for (size_t i = 0; i < table->count; i++) {
        same &= table->rows[i].twin == 0;
    }
    return same;
}
