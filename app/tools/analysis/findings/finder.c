#include "app/tools/analysis/findings/finder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/tools/analysis/findings/sine_path.h"

#define MAX_CALL_DEPTH 8

struct mr_finder mr_finder_new(const struct mr_analysis *analysis,
                               const struct mr_kernel_analysis *kernel, struct mr_ptx_module *ptx)
{
    struct mr_finder finder = {analysis,
                               kernel,
                               ptx,
                               g_array_new(FALSE, FALSE, sizeof(struct mr_finding)),
                               g_ptr_array_new(),
                               g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < kernel->code->count; i++) {
        const struct mr_ptx_function *function = mr_finder_function(&finder, i);
        if (function && !g_ptr_array_find(finder.functions, function, NULL)) {
            g_ptr_array_add(finder.functions, (void *)function);
            mr_sine_path_find(function, finder.sine_path);
        }
    }
    return finder;
}

void mr_finder_destroy(struct mr_finder *finder)
{
    g_array_unref(finder->findings);
    g_ptr_array_unref(finder->functions);
    g_hash_table_unref(finder->sine_path);
}

void mr_finder_add(struct mr_finder *finder, const char *kind, const char *file, uint32_t line,
                   const char *format, ...)
{
    struct mr_finding finding = {kind, file, line, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.sentence, sizeof finding.sentence, format, arguments);
    va_end(arguments);
    for (guint i = 0; i < finder->findings->len; i++) {
        const struct mr_finding *old = &g_array_index(finder->findings, struct mr_finding, i);
        if (old->file == file && strcmp(old->sentence, finding.sentence) == 0) {
            return;
        }
    }
    g_array_append_val(finder->findings, finding);
}

const struct mr_ptx_function *mr_finder_function(const struct mr_finder *finder, size_t instruction)
{
    return mr_ptx_module_function_at(finder->ptx,
                                     finder->kernel->code->instructions[instruction].ptx_line);
}

const struct mr_ptx_statement *mr_finder_statement(const struct mr_finder *finder,
                                                   size_t instruction)
{
    const struct mr_ptx_function *function = mr_finder_function(finder, instruction);
    uint32_t line = finder->kernel->code->instructions[instruction].ptx_line;
    return function ? mr_ptx_function_statement_at(function, line) : NULL;
}

bool mr_finder_is_in_sine(const struct mr_finder *finder, size_t instruction)
{
    const struct mr_ptx_function *function = mr_finder_function(finder, instruction);
    return function &&
           (mr_sine_path_is_function(function->name) ||
            g_hash_table_contains(finder->sine_path, mr_finder_statement(finder, instruction)));
}

/* The first call of the subroutine that holds the instruction, or MR_NONE. */
static size_t find_call(const struct mr_sass_function *code, size_t instruction)
{
    while (instruction > 0 && !code->instructions[instruction].starts_function) {
        instruction--;
    }
    const char *name = instruction > 0 ? code->instructions[instruction].label : NULL;
    for (size_t i = 0; name && i < code->count; i++) {
        if (mr_instruction_is(&code->instructions[i], "CALL") &&
            g_str_has_suffix(code->instructions[i].operands, name)) {
            return i;
        }
    }
    return MR_NONE;
}

struct mr_line_info mr_finder_place(const struct mr_finder *finder, size_t instruction)
{
    const struct mr_sass_function *code = finder->kernel->code;
    const struct mr_line_info *places = finder->analysis->sass.places;
    size_t outermost = MR_NONE;
    for (int depth = 0; depth < MAX_CALL_DEPTH && instruction != MR_NONE; depth++) {
        size_t place = code->instructions[instruction].place;
        size_t users = mr_analysis_users_place(finder->analysis, place);
        if (users != MR_NONE) {
            return places[users];
        }
        for (; place != MR_NONE; place = places[place].caller) {
            outermost = place;
        }
        instruction = find_call(code, instruction);
    }
    return outermost == MR_NONE ? (struct mr_line_info){0} : places[outermost];
}

/* ptxas may unroll inner loops, so it is the innermost loop that holds all of the branches. */
const struct mr_machine_loop *mr_finder_ptx_loop(const struct mr_finder *finder,
                                                 const struct mr_machine_loop *loop,
                                                 const struct mr_ptx_function **function)
{
    size_t found = MR_NONE;
    *function = NULL;
    for (size_t i = 0; i < loop->count; i++) {
        size_t at = loop->members[i];
        const struct mr_ptx_statement *branch =
            mr_instruction_is(&finder->kernel->code->instructions[at], "BRA")
                ? mr_finder_statement(finder, at)
                : NULL;
        if (!branch || branch->loop == MR_NONE) {
            continue;
        }
        if (!*function) {
            *function = mr_finder_function(finder, at);
            found = branch->loop;
        } else if (*function != mr_finder_function(finder, at)) {
            return NULL;
        }
        while (found != MR_NONE && !mr_ptx_function_nests(*function, found, branch->loop)) {
            found = (*function)->loops[found].parent;
        }
    }
    return found == MR_NONE ? NULL : &(*function)->loops[found];
}

GPtrArray *mr_finder_machine_loops(const struct mr_finder *finder, const struct mr_origins *origins)
{
    GPtrArray *loops = g_ptr_array_new();
    for (size_t i = 0; i < finder->kernel->loop_count; i++) {
        const struct mr_ptx_function *function = NULL;
        struct mr_machine_loop *loop = &finder->kernel->loops[i];
        if (g_hash_table_contains(origins->loops, mr_finder_ptx_loop(finder, loop, &function))) {
            g_ptr_array_add(loops, loop);
        }
    }
    return loops;
}
