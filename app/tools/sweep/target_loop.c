#include "app/tools/sweep/target_loop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/console.h"
#include "app/support/text.h"
#include "app/tools/source/macro_probe.h"
#include "app/tools/source/source_file.h"
#include "app/tools/sweep/build_variants.h"
#include "render/support/output_file.h"

/* A --line with no file means the main file, unless only a header has a loop on that line. */
static const struct mr_source_loop *named_loop(const struct mr_plan *plan, size_t index,
                                               const struct mr_kernel_analysis *kernel)
{
    const struct mr_named_line *named = &plan->lines[index];
    const char *file = named->file;
    g_autofree char *real = realpath(file ? file : plan->path, NULL);
    const struct mr_source_loop *loop =
        real ? mr_analysis_loop_at(kernel, real, named->line) : NULL;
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

/* Offers the kernels that reach --line, or all if none does. A long list is cut short. */
static bool ask_for_kernel(const struct mr_sweep *sweep, size_t matches, struct mr_error *error)
{
    const struct mr_analysis *analysis = &sweep->original.analysis;
    size_t left = matches > 0 ? matches : analysis->kernel_count;
    const char *separator = "";
    mr_error_set(error, "choose a kernel with --kernel:");
    if (matches == 0 && sweep->plan.line_count > 0) {
        mr_error_set(error, "no kernel is seen to reach a loop on line %.100s; %s",
                     sweep->plan.typed_lines, error->message);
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
    const struct mr_source_loop *loops = kernel->source_loops;
    for (size_t i = 1; i < kernel->source_loop_count; i++) {
        if (loops[i].line != loops->line || strcmp(loops[i].file, loops->file) != 0) {
            return MR_FAIL(error,
                           "%.200s has several loops: choose with --line, or give --line all",
                           kernel->kernel->name);
        }
    }
    return true;
}

/* Finds out what the macros at the loop hold, unless the preprocessor's text shows that already. */
static bool probe_macros(struct mr_sweep *sweep, struct mr_loop_site *site, struct mr_error *error)
{
    g_autoptr(GArray) edits = mr_edits_new();
    if (!site->written || !sweep->original.analysis.is_preprocessed) {
        mr_macro_probe_ask(edits, site);
    }
    g_autofree char *log = edits->len > 0 ? mr_build_variants_log(sweep, edits) : NULL;
    return !log || mr_macro_probe_read(site, log, &sweep->sources, error);
}

/* In a script, the source is one of its strings. */
static const struct mr_source *load(struct mr_sweep *sweep, const char *path,
                                    struct mr_error *error)
{
    return sweep->string && mr_output_is_same_file(path, sweep->string->path)
               ? sweep->string
               : mr_source_file_load(&sweep->sources, path, error);
}

/* Gives the sweep's loop on that line, which is added unless it is there. NULL on failure. */
static const struct mr_loop_site *add_loop(struct mr_sweep *sweep, const char *path, uint32_t line,
                                           const struct mr_written_loop *written,
                                           struct mr_error *error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        mr_error_set(error, "the kernel reaches no loop at %.200s:%u", path, line);
        return NULL;
    }
    struct mr_loop_site site = {load(sweep, path, error), line, written};
    for (size_t i = 0; i < sweep->loop_count; i++) {
        if (sweep->loops[i].site.file == site.file && sweep->loops[i].site.line == line) {
            return &sweep->loops[i].site;
        }
    }
    char *pragma =
        site.file && probe_macros(sweep, &site, error) ? mr_loop_pragma_read(&site, error) : NULL;
    if (!pragma) {
        mr_error_set(error, "%.200s: %s", basename(path), error->message);
        return NULL;
    }
    sweep->loops[sweep->loop_count] = (struct mr_sweep_loop){site, pragma};
    return &sweep->loops[sweep->loop_count++].site;
}

/* With NVRTC the analysis misses the loop of a macro from -D or from a branch of an #if. */
static bool starts_with_macro(const struct mr_loop_site *site)
{
    struct mr_error ignored;
    size_t start = 0;
    return mr_source_find_loop_start(site->file, site->line, &start, &ignored) &&
           !mr_source_is(site->file, start, "for while do");
}

static bool add_named(struct mr_sweep *sweep, size_t index, struct mr_error *error)
{
    const struct mr_sweep_code *code = &sweep->original;
    const struct mr_named_line *named = &sweep->plan.lines[index];
    const struct mr_source_loop *loop =
        code->details ? named_loop(&sweep->plan, index, code->details) : NULL;
    const char *file = loop ? loop->file : named->file ? named->file : sweep->plan.path;
    const struct mr_loop_site *site =
        add_loop(sweep, file, named->line, loop ? loop->written : NULL, error);
    return site && (loop || starts_with_macro(site) || !code->details ||
                    MR_FAIL(error, "%.200s does not reach the loop on line %u", code->kernel->name,
                            named->line));
}

/* With --line all, a loop whose pragma cannot be changed is left out. */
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
        if (sweep->loop_count == MR_MAX_LOOPS) {
            return MR_FAIL(error, "a sweep takes at most %d loops: choose with --line",
                           MR_MAX_LOOPS);
        }
        ok = add_loop(sweep, loop->file, loop->line, loop->written, error);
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

/* The file, if it has a #define of the macro that can be changed; else NULL. */
static const struct mr_source *definer(struct mr_sweep *sweep, const char *path,
                                       const struct mr_macro_axis *macro)
{
    struct mr_error unreadable;
    const struct mr_source *file = load(sweep, path, &unreadable);
    g_autoptr(GArray) edits = mr_edits_new();
    if (file) {
        mr_macro_axis_set(edits, macro, file, "");
    }
    return edits->len > 0 ? file : NULL;
}

/* A macro is varied where it gets its value now: in the options, or in a source of the kernel. */
static void find_macros(struct mr_sweep *sweep)
{
    const struct mr_compile_options *options = &sweep->compiler.options;
    for (size_t i = 0; sweep->original.recipe.setting == 0 && i < sweep->plan.macro_count; i++) {
        const struct mr_macro_axis *macro = &sweep->plan.macros[i];
        if (is_set_by(macro, &options->defines) || is_set_by(macro, &options->extra)) {
            continue;
        }
        sweep->macro_files[i] = definer(sweep, sweep->plan.path, macro);
        for (const struct mr_source *source = sweep->original.analysis.sources.first;
             source && !sweep->macro_files[i]; source = source->next) {
            sweep->macro_files[i] = definer(sweep, source->path, macro);
        }
    }
}

/* The kernel's definition is the function of its name that its machine code comes from. */
static void find_pointers(struct mr_sweep *sweep)
{
    const struct mr_sweep_code *code = &sweep->original;
    size_t length = 0;
    const char *name = mr_text_bare_name(code->kernel->name, &length);
    for (const struct mr_source *seen = code->analysis.sources.first; seen; seen = seen->next) {
        struct mr_error unreadable;
        const struct mr_source *file = load(sweep, seen->path, &unreadable);
        for (size_t i = 0; file && !sweep->restriction.marked && i < file->function_count; i++) {
            const struct mr_written_function *function = &file->functions[i];
            const struct mr_token *token = &file->tokens[function->name];
            if (token->length == length && memcmp(token->text, name, length) == 0 &&
                mr_analysis_has_code(&code->analysis, code->details, seen, function->line,
                                     function->last_line)) {
                sweep->restriction =
                    mr_restrict_read(file, function, code->kernel->parameter_count);
            }
        }
    }
}

bool mr_target_loop_choose(struct mr_sweep *sweep, struct mr_error *error)
{
    bool ok = (sweep->original.kernel || choose_kernel(sweep, error)) &&
              (sweep->plan.line_count > 0 || mr_plan_only_races(&sweep->plan) ||
               add_reached(sweep, error));
    for (size_t i = 0; ok && i < sweep->plan.line_count; i++) {
        ok = add_named(sweep, i, error);
    }
    find_macros(sweep);
    if (ok && sweep->replay && sweep->original.details && sweep->plan.all_lines &&
        !sweep->plan.has_chosen_factors) {
        find_pointers(sweep);
    }
    return ok;
}

void mr_target_loop_list(const struct mr_sweep *sweep)
{
    const struct mr_sweep_code *code = &sweep->original;
    for (size_t i = 0; code->details && i < code->details->source_loop_count; i++) {
        const struct mr_source_loop *loop = &code->details->source_loops[i];
        bool in_main = strcmp(loop->file, code->compiled.aliases.source) == 0;
        fprintf(stderr, "  --line %s%s%-5u %s%s\n", in_main ? "" : basename(loop->file),
                in_main ? "" : ":", loop->line, mr_loop_describe(loop).text,
                mr_loop_describe_call(loop).text);
    }
}
