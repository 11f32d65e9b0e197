#include "app/sweep/timing.h"

#include <stdlib.h>

#include "app/sweep/signature.h"

bool mr_timing_check_arguments(const struct mr_sweep *sweep, size_t block,
                               const struct mr_cubin_kernel *kernel, struct mr_error *error)
{
    struct mr_arguments *arguments =
        mr_plan_arguments(&sweep->plan, sweep->plan.shapes[block].block, error);
    bool ok = arguments && mr_signature_check(kernel, arguments, error);
    free(arguments);
    return ok;
}

/* Gives each row that compiled its entrant. */
static bool enter(const struct mr_sweep *sweep, const struct mr_sweep_table *table,
                  struct mr_heat *heat, size_t *entrants, struct mr_error *error)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct mr_sweep_row *row = &table->rows[i];
        const struct mr_sweep_code *code = row->code;
        if (!code->kernel) {
            continue;
        }
        if (!mr_signature_check(code->kernel, heat->arguments, error)) {
            return false;
        }
        if (row->twin != i && !sweep->plan.options->sweep.no_merge) {
            entrants[i] = entrants[row->twin];
        } else {
            entrants[i] = heat->count;
            heat->programs[heat->count++] =
                (struct mr_program){code->compiled.cubin, code->kernel->symbol};
        }
    }
    return true;
}

static bool time_table(const struct mr_sweep *sweep, struct mr_sweep_table *table,
                       const struct mr_watch *watch, struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    struct mr_heat heat = {.device = sweep->device.spec,
                           .loader = &mr_cuda_loader,
                           .shape = *table->shape,
                           .arguments = mr_plan_arguments(plan, table->shape->block, error),
                           .tolerance = plan->tolerance,
                           .time_limit_ms = plan->time_limit_ms,
                           .seed = plan->seed,
                           .cold = plan->options->sweep.cold};
    size_t entrants[MR_MAX_ENTRANTS] = {0};
    struct mr_heat_result result;
    bool ok = heat.arguments && enter(sweep, table, &heat, entrants, error) &&
              mr_heat_run(&heat, watch, &result, error);
    free(heat.arguments);
    if (!ok) {
        return false;
    }
    table->summary = result.summary;
    for (size_t i = table->count; i-- > 0;) {
        if (table->rows[i].code->kernel) {
            table->rows[i].outcome = result.outcomes[entrants[i]];
            table->summary.control =
                entrants[i] == result.summary.control ? i : table->summary.control;
        }
    }
    return true;
}

bool mr_timing_run(struct mr_sweep *sweep, const struct mr_watch *watch, struct mr_error *error)
{
    double share = 1 / (double)sweep->plan.shape_count;
    bool ok = true;
    for (size_t t = 0; ok && t < sweep->plan.shape_count; t++) {
        struct mr_watch_part part = {watch, (double)t * share, share};
        ok = time_table(sweep, &sweep->tables[t], &(struct mr_watch){mr_watch_part_proceed, &part},
                        error);
    }
    return ok;
}
