#include "app/tools/sweep/sweep_report.h"

#include "app/support/json_text.h"
#include "app/tools/analysis/hot_loop.h"

static json_t *integer_if(bool known, size_t value)
{
    return known ? json_integer((json_int_t)value) : json_null();
}

static json_t *extent_of(struct mr_extent extent)
{
    return extent.x ? json_pack("[i, i, i]", (int)extent.x, (int)extent.y, (int)extent.z)
                    : json_null();
}

static void add_code(json_t *object, const struct mr_sweep_row *row)
{
    const struct mr_sweep_code *code = row->code;
    const struct mr_cubin_kernel *kernel =
        code->kernel ? code->kernel : &(struct mr_cubin_kernel){0};
    json_object_update_new(
        object,
        json_pack(
            "{s:o, s:s?, s:o, s:o, s:o, s:o, s:o}", "copies",
            integer_if(mr_sweep_row_copies(row) != MR_COPIES_UNKNOWN, mr_sweep_row_copies(row)),
            "loop", row->loop ? mr_loop_unrolling_name(row->loop->unrolling) : NULL, "registers",
            integer_if(code->kernel, (size_t)kernel->registers), "stack_bytes",
            integer_if(code->kernel, kernel->stack_bytes), "spill_bytes",
            integer_if(code->details, code->details ? code->details->spill_bytes : 0), "code_bytes",
            integer_if(code->kernel, kernel->code_bytes), "compile_ms",
            mr_report_real_if(code->kernel, code->compiled.elapsed_ms)));
    const struct mr_machine_loop *hot = code->details ? mr_hot_loop_find(code->details) : NULL;
    json_object_set_new(object, "hot_loop_instructions", integer_if(hot, hot ? hot->count : 0));
}

static json_t *loop_of(const struct mr_sweep_loop *loop)
{
    return loop ? json_pack("{s:o, s:I, s:o}", "file", mr_json_text(loop->site.file->path), "line",
                            (json_int_t)loop->site.line, "pragma", mr_json_text(loop->old_pragma))
                : json_null();
}

static void add_recipe(json_t *object, const struct mr_sweep *sweep, const struct mr_recipe *recipe)
{
    json_t *changes = json_array();
    json_t *macros = json_object();
    for (size_t i = 0; i < sweep->loop_count; i++) {
        if (recipe->factors[i]) {
            json_t *change = loop_of(&sweep->loops[i]);
            json_object_set_new(change, "factor",
                                json_string(sweep->plan.factors[recipe->factors[i]].name));
            json_array_append_new(changes, change);
        }
    }
    for (size_t i = 0; recipe->setting > 0 && i < sweep->plan.macro_count; i++) {
        json_object_set_new(macros, sweep->plan.macros[i].name,
                            mr_json_text(mr_plan_value(&sweep->plan, recipe->setting, i)));
    }
    json_object_update_new(object, json_pack("{s:o, s:o, s:b}", "changes", changes, "macros",
                                             macros, "restrict", recipe->restricts));
}

static json_t *row_of(const struct mr_sweep *sweep, const struct mr_sweep_table *table,
                      size_t index)
{
    const struct mr_sweep_row *row = &table->rows[index];
    const struct mr_variant_outcome *outcome = &row->outcome;
    json_t *object =
        json_pack("{s:s, s:o, s:s?, s:o}", "factor", row->factor->name, "block",
                  extent_of(table->shape->block), "same_code_as",
                  row->twin == index ? NULL : table->rows[row->twin].factor->name, "line",
                  table->loop ? json_integer(table->loop->site.line) : json_null());
    add_recipe(object, sweep, &row->code->recipe);
    add_code(object, row);
    json_object_set_new(object, "occupancy",
                        mr_report_real_if(outcome->occupancy > 0, outcome->occupancy));
    mr_report_add_measurement(object, &outcome->measurement);
    if (!outcome->checked) {
        json_object_set_new(object, "correct", json_null());
        json_object_set_new(object, "verdict", json_null());
    }
    const char *note = outcome->note.message;
    json_object_set_new(object, "difference", mr_json_text(outcome->failed ? NULL : note));
    json_object_set_new(object, "error", mr_json_text(outcome->failed ? note : NULL));
    return object;
}

json_t *mr_sweep_report_shape(const struct mr_launch_shape *shape)
{
    return json_pack("{s:o, s:o, s:I}", "grid", extent_of(shape->grid), "block",
                     extent_of(shape->block), "shared_bytes", (json_int_t)shape->shared_bytes);
}

static json_t *launch_of(const struct mr_sweep_table *table)
{
    const struct mr_sweep_trial_summary *summary = &table->summary;
    json_t *launch = mr_sweep_report_shape(table->shape);
    json_object_update_new(
        launch,
        json_pack(
            "{s:s?, s:o, s:b}", "control",
            summary->timed ? table->rows[summary->control].factor->name : NULL, "noise_floor",
            mr_report_real_if(summary->timed && summary->noise_floor >= 0, summary->noise_floor),
            "in_cache", summary->in_cache));
    return launch;
}

static json_t *best_of(const struct mr_sweep *sweep, const struct mr_advice *advice)
{
    if (!advice->table) {
        return json_null();
    }
    struct mr_recipe control = mr_sweep_control(sweep, advice->table->block);
    json_t *best = json_pack(
        "{s:s, s:o, s:o}", "factor",
        (advice->row ? advice->row : advice->table->rows)->factor->name, "block",
        extent_of(advice->table->shape->block), "speedup",
        mr_report_real_if(advice->table->summary.control == 0, advice->row ? advice->speedup : 1));
    add_recipe(best, sweep, advice->row ? &advice->row->code->recipe : &control);
    return best;
}

static void add_table(json_t *document, const struct mr_sweep *sweep,
                      const struct mr_sweep_table *table)
{
    const char *key = table->stage == MR_STAGE_CONFIRMATION ? "confirmation" : "variants";
    for (size_t i = 0; i < table->count; i++) {
        json_array_append_new(json_object_get(document, key), row_of(sweep, table, i));
    }
    if (!mr_sweep_table_leads(sweep, table)) {
        return;
    }
    json_array_append_new(json_object_get(document, "launches"), launch_of(table));
    for (size_t i = 0; i < table->summary.warning_count; i++) {
        const struct mr_sweep_trial_warning *warning = &table->summary.warnings[i];
        mr_sweep_report_add_warning(document, warning->kind, table->shape, warning->text.message);
    }
}

void mr_sweep_report_add_warning(json_t *document, const char *kind,
                                 const struct mr_launch_shape *shape, const char *message)
{
    json_array_append_new(json_object_get(document, "warnings"),
                          json_pack("{s:s, s:o, s:o}", "kind", kind, "block",
                                    extent_of(shape->block), "message", mr_json_text(message)));
}

json_t *mr_sweep_report_json(const struct mr_sweep *sweep)
{
    struct mr_advice advice = mr_advice_of(sweep);
    const struct mr_sweep_loop *loop = (advice.table ? advice.table : sweep->tables)->loop;
    g_autofree char *compiler = mr_compiler_describe(&sweep->compiler);
    json_t *document = mr_json_document();
    json_object_update_new(
        document,
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:[], s:f, s:[], s:[], s:[], s:[], s:o, s:o, s:o}",
                  "device", sweep->has_gpu ? mr_report_device(&sweep->device) : json_null(),
                  "compiler", mr_json_text(compiler), "file", mr_json_text(sweep->plan.path),
                  "kernel", mr_json_text(sweep->original.kernel->name), "loop", loop_of(loop),
                  "loops", "tolerance", sweep->plan.tolerance, "launches", "variants",
                  "confirmation", "warnings", "missing", mr_json_text(sweep->untimed.message),
                  "best", best_of(sweep, &advice), "conclusion", mr_json_text(advice.sentence)));
    for (size_t i = 0; i < sweep->loop_count; i++) {
        json_array_append_new(json_object_get(document, "loops"), loop_of(&sweep->loops[i]));
    }
    for (size_t t = 0; t < sweep->table_count; t++) {
        add_table(document, sweep, &sweep->tables[t]);
    }
    return document;
}
