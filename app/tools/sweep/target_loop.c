#include "app/tools/sweep/target_loop.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/console.h"
#include "app/support/text.h"
#include "app/tools/analysis/macro_probe.h"
#include "app/tools/sweep/build_variants.h"
#include "app/tools/sweep/rewrite_pragma.h"

static bool is_same_loop(const struct mr_source_loop *a, const struct mr_source_loop *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

/* A bare number means the main file, unless only a header has a loop on that line. */
static const struct mr_source_loop *named_loop(const struct mr_plan *plan, size_t index,
                                               const struct mr_kernel_analysis *kernel)
{
    const struct mr_named_line *named = &plan->lines[index];
    const char *file = named->file[0] ? named->file : NULL;
    char absolute[PATH_MAX];
    const struct mr_source_loop *loop = realpath(file ? file : plan->path, absolute)
                                            ? mr_analysis_loop_at(kernel, absolute, named->line)
                                            : NULL;
    return loop ? loop : mr_analysis_loop_at(kernel, file, named->line);
}

static bool reaches_named(const struct mr_plan *plan, const struct mr_kernel_analysis *kernel)
{
    bool reaches = plan->line_count > 0;
    for (size_t i = 0; reaches && i < plan->line_count; i++) {
        reaches = named_loop(plan, i, kernel);
    }
    return reaches;
}

/* Offers the kernels that reach --line, or all if none does. The list is cut between names. */
static bool ask_for_kernel(const struct mr_sweep *sweep, size_t matches, struct mr_error *error)
{
    const struct mr_analysis *analysis = &sweep->original.analysis;
    size_t left = matches > 0 ? matches : analysis->kernel_count;
    const char *separator = "";
    mr_error_set(error, "choose a kernel with --kernel:");
    if (matches == 0 && sweep->plan.line_count > 0) {
        mr_error_set(error, "no kernel is seen to reach a loop on line %.100s; %s",
                     sweep->plan.options->sweep.line, error->message);
    }
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        const char *name = mr_cubin_kernel_label(&analysis->cubin, analysis->kernels[i].kernel);
        if (matches > 0 && !reaches_named(&sweep->plan, &analysis->kernels[i])) {
            continue;
        }
        if (strlen(error->message) + strlen(name) + 60 > sizeof error->message) {
            return MR_FAIL(error, "%s and %zu more, which `inspect` lists", error->message, left);
        }
        mr_error_set(error, "%s%s '%s'", error->message, separator, name);
        separator = ",";
        left--;
    }
    return false;
}

static bool choose_kernel(struct mr_sweep *sweep, struct mr_error *error)
{
    struct mr_sweep_code *code = &sweep->original;
    const struct mr_analysis *analysis = &code->analysis;
    const struct mr_kernel_analysis *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        if (analysis->kernel_count == 1 || reaches_named(&sweep->plan, &analysis->kernels[i])) {
            found = &analysis->kernels[i];
            matches++;
        }
    }
    if (matches != 1) {
        return ask_for_kernel(sweep, matches, error);
    }
    code->details = found;
    code->kernel = found->kernel;
    return true;
}

static bool has_one_loop(const struct mr_kernel_analysis *kernel, struct mr_error *error)
{
    for (size_t i = 1; i < kernel->source_loop_count; i++) {
        if (!is_same_loop(kernel->source_loops, &kernel->source_loops[i])) {
            return MR_FAIL(error,
                           "%.200s has several loops: choose with --line, or give --line all",
                           kernel->kernel->name);
        }
    }
    return true;
}

static bool probe_macros(struct mr_sweep *sweep, struct mr_sweep_loop *loop, const char *text,
                         struct mr_error *error)
{
    g_autofree char *probe = mr_macro_probe_text(text, loop->line);
    char *log =
        probe ? mr_build_variants_log(sweep, (struct mr_replacement){loop->file, probe}) : NULL;
    bool ok =
        !log || mr_macro_probe_read(text, loop->line, log, &sweep->probed, &loop->written, error);
    free(log);
    return ok;
}

/* Finds the loop's pragma, also inside a macro. `is_macro` is set if only a macro shows the loop.
 */
static bool read_loop(struct mr_sweep *sweep, struct mr_sweep_loop *loop, bool *is_macro,
                      struct mr_error *error)
{
    char *text = mr_compile_read_source(loop->file, error);
    struct mr_loop_site site = {0};
    bool is_expanded = loop->written && loop->written->source->original;
    bool ok = text && (is_expanded ||
                       (mr_rewrite_pragma_find(text, loop->line, loop->written, &site, error) &&
                        probe_macros(sweep, loop, text, error)));
    *is_macro = site.is_macro;
    text = ok ? mr_sweep_loop_expose(loop, text, error) : text;
    ok = ok && text && mr_rewrite_pragma_find(text, loop->line, loop->written, &site, error);
    snprintf(loop->old_pragma, sizeof loop->old_pragma, "%s", site.pragma);
    free(text);
    return ok || MR_FAIL(error, "%.200s: %s", mr_text_file_name(loop->file), error->message);
}

/* A loop that is there already is not added again. */
static bool add_loop(struct mr_sweep *sweep, const char *file, uint32_t line,
                     const struct mr_written_loop *written, bool *is_macro, struct mr_error *error)
{
    struct mr_sweep_loop loop = {.line = line, .written = written};
    if (!realpath(file, loop.file)) {
        return MR_FAIL(error, "the kernel reaches no loop at %.200s:%u", file, line);
    }
    bool ok = read_loop(sweep, &loop, is_macro, error);
    for (size_t i = 0; ok && i < sweep->loop_count; i++) {
        if (sweep->loops[i].line == line && strcmp(sweep->loops[i].file, loop.file) == 0) {
            return true;
        }
    }
    if (ok) {
        sweep->loops[sweep->loop_count++] = loop;
    }
    return ok;
}

static bool add_named(struct mr_sweep *sweep, size_t index, struct mr_error *error)
{
    const struct mr_sweep_code *code = &sweep->original;
    const struct mr_named_line *named = &sweep->plan.lines[index];
    const struct mr_source_loop *loop =
        code->details ? named_loop(&sweep->plan, index, code->details) : NULL;
    const char *file = loop ? loop->file : named->file[0] ? named->file : sweep->plan.path;
    bool is_macro = false;
    return add_loop(sweep, file, loop ? loop->line : named->line, loop ? loop->written : NULL,
                    &is_macro, error) &&
           (loop || is_macro || !code->details ||
            MR_FAIL(error, "%.200s does not reach the loop on line %u", code->kernel->name,
                    named->line));
}

/* With --line all, one whose pragma cannot be changed is passed over. */
static bool add_reached(struct mr_sweep *sweep, struct mr_error *error)
{
    const struct mr_kernel_analysis *kernel = sweep->original.details;
    bool all = sweep->plan.all_lines;
    if (!kernel) {
        return MR_FAIL(error, "since the machine code cannot be read, --line must name the loop");
    }
    bool ok = all || has_one_loop(kernel, error);
    for (size_t i = 0; ok && i < kernel->source_loop_count; i++) {
        const struct mr_source_loop *loop = &kernel->source_loops[i];
        bool is_macro = false;
        if (sweep->loop_count == MR_MAX_LOOPS) {
            return MR_FAIL(error, "a sweep takes at most %d loops: choose with --line",
                           MR_MAX_LOOPS);
        }
        ok = add_loop(sweep, loop->file, loop->line, loop->written, &is_macro, error);
        if (!ok && all) {
            mr_say("warning: a loop is left out: %s", error->message);
            ok = true;
        }
    }
    return ok && (sweep->loop_count > 0 || sweep->plan.macro_count > 0 || sweep->replay ||
                  MR_FAIL(error, "%.200s reaches no loop", kernel->kernel->name));
}

static bool is_set_by(const struct mr_macro_axis *macro, const struct mr_names *options)
{
    bool found = false;
    for (size_t i = 0; i < options->count; i++) {
        found |= mr_macro_axis_is_set_by(macro, options->items[i]);
    }
    return found;
}

static bool defines(const char *path, const struct mr_macro_axis *macro, char real[PATH_MAX])
{
    struct mr_error unreadable;
    char *text = mr_compile_read_source(path, &unreadable);
    bool found =
        text && mr_macro_axis_find(macro, text, &(struct mr_span){0}) && realpath(path, real);
    free(text);
    return found;
}

/* A macro is varied where it gets its value now: in the options, or in a source of the kernel. */
static void find_macros(struct mr_sweep *sweep)
{
    const struct mr_compile_options *options = &sweep->compiler.options;
    const struct mr_sources *sources = sweep->original.analysis.sources;
    for (size_t i = 0; sweep->original.recipe.setting == 0 && i < sweep->plan.macro_count; i++) {
        const struct mr_macro_axis *macro = &sweep->plan.macros[i];
        bool found = is_set_by(macro, &options->defines) || is_set_by(macro, &options->extra) ||
                     defines(sweep->plan.path, macro, sweep->macro_files[i]);
        for (const struct mr_source *source = sources ? sources->first : NULL; !found && source;
             source = source->next) {
            found = defines(source->path, macro, sweep->macro_files[i]);
        }
    }
}

bool mr_target_loop_choose(struct mr_sweep *sweep, struct mr_error *error)
{
    bool ok = (sweep->original.kernel || choose_kernel(sweep, error)) &&
              (sweep->plan.line_count > 0 || add_reached(sweep, error));
    for (size_t i = 0; ok && i < sweep->plan.line_count; i++) {
        ok = add_named(sweep, i, error);
    }
    find_macros(sweep);
    return ok;
}

void mr_target_loop_list(const struct mr_sweep *sweep)
{
    const struct mr_sweep_code *code = &sweep->original;
    for (size_t i = 0; code->details && i < code->details->source_loop_count; i++) {
        const struct mr_source_loop *loop = &code->details->source_loops[i];
        bool in_main = strcmp(loop->file, code->compiled.aliases.source) == 0;
        fprintf(stderr, "  --line %s%s%-5u %s\n", in_main ? "" : mr_text_file_name(loop->file),
                in_main ? "" : ":", loop->line, mr_loop_describe(loop).text);
    }
}
