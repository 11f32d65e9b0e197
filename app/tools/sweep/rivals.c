#include "app/tools/sweep/rivals.h"

#include <string.h>

#include "app/support/console.h"
#include "app/support/number_format.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/toolchain/gpu_arch.h"

struct mr_sweep_rival *mr_rivals_add(struct mr_sweep *sweep, const char *name, const char *path,
                                     const struct mr_compile_options *options)
{
    struct mr_sweep_rival *rival = &sweep->rivals[sweep->rival_count++];
    *rival = (struct mr_sweep_rival){
        .factor = {.kind = MR_FACTOR_NUMBER}, .path = path, .compiler = sweep->compiler};
    g_strlcpy(rival->factor.name, name, sizeof rival->factor.name);
    rival->compiler.options = rival->flags.options = mr_compile_options_copy(options);
    return rival;
}

/* A script's string is compiled as its library would compile it. */
static bool read_script(struct mr_sweep_rival *rival, const struct mr_sweep *sweep,
                        struct mr_compile_options typed, struct mr_error *error)
{
    typed.kernel = rival->flags.options.kernel;
    typed.arch = sweep->compiler.arch;
    typed.nvrtc = sweep->compiler.options.nvrtc;
    mr_build_flags_destroy(&rival->flags);
    const struct mr_script_module *module =
        mr_script_read(&rival->script, rival->path, error) &&
                mr_script_say_templates(&rival->script, rival->path, error)
            ? mr_script_choose(&rival->script, typed.kernel, 0, error)
            : NULL;
    if (module && *module->note) {
        mr_say("%s", module->note);
    }
    rival->string = module ? module->source : NULL;
    return module &&
           mr_script_flags_read(&rival->flags, &typed, module, mr_gpu_arch_from_name(typed.arch),
                                error) &&
           mr_compiler_open(&rival->compiler, &rival->flags.options, NULL, error);
}

/* A rewrite that lies in another folder still finds the headers beside the original. */
static void add_own_folder(struct mr_sweep_rival *rival, const struct mr_sweep *sweep)
{
    g_autofree char *folder = g_path_get_dirname(sweep->original.compiled.aliases.source);
    mr_names_add(&rival->flags.options.includes, g_intern_string(folder));
    rival->compiler.options = rival->flags.options;
}

/* The file's name, with its folders if another file has that name too. */
static const char *name_of(const struct mr_names *paths, size_t index)
{
    size_t namesakes = 0;
    for (size_t i = 0; i < paths->count; i++) {
        namesakes += strcmp(basename(paths->items[i]), basename(paths->items[index])) == 0;
    }
    return namesakes > 1 ? paths->items[index] : basename(paths->items[index]);
}

bool mr_rivals_add_files(struct mr_sweep *sweep, const struct mr_compile_options *typed,
                         struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    struct mr_compile_options options = sweep->compiler.options;
    /* By name, since a rewrite may add `const` to its parameters. */
    if (!mr_expression_mentions_block(plan->kernel)) {
        options.kernel = sweep->original.kernel->name;
    }
    for (size_t i = 0; i < plan->against.count; i++) {
        const char *path = plan->against.items[i];
        struct mr_sweep_rival *rival =
            mr_rivals_add(sweep, name_of(&plan->against, i), path, &options);
        if (!mr_script_is_one(path)) {
            add_own_folder(rival, sweep);
        } else if (!read_script(rival, sweep, *typed, error)) {
            return MR_FAIL(error, "--against: %s", error->message);
        }
    }
    return true;
}

bool mr_rivals_check_fit(const struct mr_sweep *sweep, const struct mr_sweep_code *code,
                         struct mr_error *error)
{
    const struct mr_cubin_kernel *original = sweep->original.kernel;
    if (!mr_cubin_same_parameters(code->kernel, original)) {
        return MR_FAIL(error, "its parameters differ in number or size from those of %.300s",
                       original->signature);
    }
    for (size_t i = 0; sweep->replay && i < sweep->replay->region_count; i++) {
        const struct mr_replay_region *region = &sweep->replay->regions[i];
        if (!region->variable || region->before == region->after) {
            continue;
        }
        const struct mr_cubin_variable *variable =
            mr_cubin_find_variable(&code->analysis.cubin, region->variable, error);
        if (!variable || variable->bytes != region->bytes) {
            return MR_FAIL(error,
                           "it lacks the variable %.200s of %zu bytes, which the launch writes",
                           region->variable, region->bytes);
        }
    }
    return true;
}

static const struct mr_sweep_rival *rival_of(const struct mr_sweep *sweep,
                                             const struct mr_sweep_row *row)
{
    return mr_sweep_row_is_rival(row) ? &sweep->rivals[row->code->recipe.rival - 1] : NULL;
}

bool mr_rivals_check_ran(const struct mr_sweep *sweep, struct mr_error *error)
{
    for (size_t i = 0; i < sweep->tables->count; i++) {
        const struct mr_sweep_row *row = &sweep->tables->rows[i];
        const struct mr_sweep_rival *rival = rival_of(sweep, row);
        if (rival && !rival->lacks && row->outcome.failed) {
            return MR_FAIL(error, "--against %.100s: %s", rival->path, row->outcome.note.message);
        }
    }
    return true;
}

static void say_hot_loop(const struct mr_machine_loop *loop, GString *text)
{
    if (!loop) {
        g_string_append(text, "no loop");
        return;
    }
    g_string_append_printf(text, "a hot loop of %zu instructions", loop->count);
    if (loop->copies != MR_COPIES_UNKNOWN && loop->copies > 1) {
        g_string_append_printf(text, " for %u copies of its body", loop->copies);
    }
}

static void say_code(const struct mr_sweep_code *code, GString *text)
{
    g_string_append_printf(text, "%d registers", code->kernel->registers);
    if (code->details) {
        g_string_append(text, " and ");
        say_hot_loop(mr_hot_loop_find(code->details), text);
    }
}

static void say_race(const struct mr_sweep_table *table, const struct mr_sweep_row *row,
                     GString *text)
{
    const struct mr_variant_outcome *outcome = &row->outcome;
    const struct mr_measurement *measurement = &outcome->measurement;
    const char *name = row->factor->name;
    if (outcome->failed) {
        g_string_append_printf(text, " %s failed: %s.", name, outcome->note.message);
        return;
    }
    if (row->twin == 0) {
        g_string_append_printf(text, " %s gives the same machine code.", name);
        return;
    }
    if (outcome->checked && !measurement->correct) {
        g_string_append_printf(text, " %s does different work, so it gets no speed-up: %s.", name,
                               outcome->note.message);
    } else if (!outcome->checked || mr_sweep_table_has_no_output(table) ||
               measurement->card_is_shared) {
        g_string_append_printf(text, " %s gets no verdict.", name);
    } else {
        g_string_append_printf(text, " %s %s in %s, ", name,
                               outcome->note.message[0] ? "does the same work"
                                                        : "gives the same results",
                               mr_format_time(measurement->time.median_ms).text);
        if (measurement->verdict == MR_VERDICT_FASTER ||
            measurement->verdict == MR_VERDICT_SLOWER) {
            g_string_append_printf(text, "which is %s: %s as fast.",
                                   measurement->verdict == MR_VERDICT_FASTER ? "faster" : "slower",
                                   mr_format_ratio(measurement->speedup).text);
        } else {
            g_string_append(text, measurement->verdict == MR_VERDICT_UNCLEAR
                                      ? "which is within the noise."
                                      : "which is the same speed.");
        }
    }
    if (measurement->correct && outcome->note.message[0]) {
        g_string_append(text,
                        " Its results differ only in rounding, since the compiler fuses other "
                        "multiplications and additions: with -fmad=false they are equal.");
    }
    g_string_append(text, " It has ");
    say_code(row->code, text);
    g_string_append(text, ", where the original has ");
    say_code(table->rows->code, text);
    g_string_append_c(text, '.');
}

/* The control has the user's flags, so their gain is this row's loss. */
static void say_flags(const struct mr_sweep_table *table, const struct mr_sweep_row *row,
                      const char *flags, GString *text)
{
    const struct mr_measurement *measurement = &row->outcome.measurement;
    if (!row->outcome.checked || !measurement->correct || measurement->card_is_shared ||
        mr_sweep_table_has_no_output(table)) {
        return;
    }
    if (measurement->verdict != MR_VERDICT_FASTER && measurement->verdict != MR_VERDICT_SLOWER) {
        g_string_append_printf(text, " Compiling with %s makes no clear difference.", flags);
        return;
    }
    g_string_append_printf(
        text, " Compiling with %s is %s: the kernel as written takes %s instead of %s, %s as fast.",
        flags, measurement->verdict == MR_VERDICT_SLOWER ? "a gain" : "a loss",
        mr_format_time(table->rows->outcome.measurement.time.median_ms).text,
        mr_format_time(measurement->time.median_ms).text,
        mr_format_ratio(1 / measurement->speedup).text);
}

void mr_rivals_say(const struct mr_sweep *sweep, uint32_t block, GString *text)
{
    for (size_t t = 0; t < sweep->table_count; t++) {
        const struct mr_sweep_table *table = &sweep->tables[t];
        for (size_t i = 0; table->block == block && table->rows->code->kernel && i < table->count;
             i++) {
            const struct mr_sweep_rival *rival = rival_of(sweep, &table->rows[i]);
            if (rival && rival->lacks) {
                say_flags(table, &table->rows[i], rival->lacks, text);
            } else if (rival) {
                say_race(table, &table->rows[i], text);
            }
        }
    }
}
