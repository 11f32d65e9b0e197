#include "app/tools/analysis/analyse.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/findings.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/loop_match.h"
#include "app/tools/analysis/macro_expansion.h"
#include "app/tools/analysis/reachable_loops.h"
#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/ptx.h"

static bool is_beside(const char *path, const char *main_file)
{
    size_t length = main_file ? (size_t)(mr_text_file_name(main_file) - main_file) : 0;
    return length > 0 && strncmp(path, main_file, length) == 0 && !strchr(path + length, '/');
}

static struct mr_source *add_source(struct mr_sources *sources, const struct mr_compiled *compiled,
                                    const char *file, const char *text)
{
    char *expanded = mr_macro_expansion_of(compiled, file);
    struct mr_source *source = mr_sources_add(sources, file, expanded ? expanded : text);
    if (source && expanded) {
        source->original = strdup(text);
    }
    /* The original's pragmas may be gone, and nobody is to be told off for ours. */
    for (size_t i = 0; source && compiled->altered && i < source->loop_count; i++) {
        bool is_rolled = expanded && source->loops[i].asked == 1;
        source->loops[i].asked = is_rolled ? 1 : MR_ASKED_UNREADABLE;
        source->tokens[source->loops[i].keyword].factor = NULL;
    }
    free(expanded);
    return source;
}

/* `source` stays NULL for a file that cannot be read: its code is then like a library's. */
static bool load_source(struct mr_sources *sources, const struct mr_compiled *compiled,
                        const char *file, const struct mr_source **source, struct mr_error *error)
{
    char real[PATH_MAX];
    const struct mr_embedded_source *own =
        compiled->is_built_in ? mr_embedded_sources_find(file) : NULL;
    const char *text = own ? own->asset->data : NULL;
    const char *main_file = compiled->aliases.source;
    if (main_file && strcmp(file, main_file) == 0) {
        text = compiled->text;
    } else if (own) {
        file = own->path;
    } else if (compiled->is_built_in ||
               (mr_analysis_is_system_header(file) && !is_beside(file, main_file)) ||
               !realpath(file, real)) {
        return true;
    } else {
        file = real;
    }
    *source = mr_sources_find(sources, file);
    char *read = text || *source ? NULL : mr_source_file_read(file, error);
    if (*source || (!text && !read)) {
        return true;
    }
    *source = add_source(sources, compiled, file, text ? text : read);
    free(read);
    return *source;
}

/* The path of a file that nvdisasm names, for the caller to free; or NULL. */
static char *path_of(const struct mr_compiled *compiled, const char *listed, bool *is_stale)
{
    struct mr_line_table table = {.cubin = {compiled->cubin, compiled->cubin_size}};
    for (struct mr_line_table_file named;
         compiled->is_prebuilt && mr_line_table_next(&table, &named);) {
        if (strcmp(named.listed, listed) == 0) {
            *is_stale = mr_line_table_is_stale(&named);
            return strdup(named.path);
        }
    }
    struct mr_ptx_file file;
    for (const char *ptx = compiled->ptx; mr_ptx_take_file(&ptx, &file);) {
        if (strcmp(file.listed, listed) == 0) {
            return mr_path_aliases_restore(&compiled->aliases, file.path);
        }
    }
    return mr_path_aliases_restore(&compiled->aliases, listed);
}

/* Afterwards a place in a source holds that source's own `path`, so pointers can be compared. */
static bool load_sources(struct mr_analysis *analysis, const struct mr_compiled *compiled,
                         struct mr_error *error)
{
    struct mr_sass *sass = &analysis->sass;
    bool *done = mr_allocate(sass->place_count + 1, sizeof *done, error);
    bool ok = done;
    for (size_t i = 0; ok && i < sass->place_count; i++) {
        if (done[i]) {
            continue;
        }
        const char *file = sass->places[i].file;
        const struct mr_source *source = NULL;
        bool is_stale = false;
        char *path = path_of(compiled, file, &is_stale);
        ok = mr_text_list_add(&analysis->paths, &analysis->path_count, path, error) &&
             (is_stale || load_source(analysis->sources, compiled, path, &source, error));
        for (size_t k = i; ok && k < sass->place_count; k++) {
            if (!done[k] && strcmp(sass->places[k].file, file) == 0) {
                sass->places[k].file = source ? source->path : path;
                done[k] = true;
            }
        }
    }
    free(done);
    return ok;
}

/* From ptxas's log if there is one, or else from the instructions that it has marked. */
static uint32_t spill_bytes(const struct mr_kernel_analysis *kernel, const char *log)
{
    char *heading = mr_text_format("Function properties for %s\n", kernel->kernel->symbol);
    const char *entry = log && heading ? strstr(log, heading) : NULL;
    const char *figure = entry ? strstr(entry, "stack frame, ") : NULL;
    free(heading);
    if (figure) {
        return (uint32_t)strtoul(figure + strlen("stack frame, "), NULL, 10);
    }
    uint32_t bytes = 0;
    for (size_t i = 0; i < kernel->code->count; i++) {
        const struct mr_instruction *instruction = &kernel->code->instructions[i];
        if (instruction->spill && mr_instruction_is(instruction, "STL")) {
            bytes += 4 * mr_instruction_words(instruction);
        }
    }
    return bytes;
}

static bool analyse_kernel(struct mr_analysis *analysis, const struct mr_cubin_kernel *found,
                           const char *log, struct mr_error *error)
{
    struct mr_kernel_analysis *kernel = MR_APPEND(analysis->kernels, analysis->kernel_count, error);
    if (!kernel) {
        return false;
    }
    kernel->kernel = found;
    for (size_t i = 0; i < analysis->sass.function_count; i++) {
        if (strcmp(analysis->sass.functions[i].symbol, found->symbol) == 0) {
            kernel->code = &analysis->sass.functions[i];
        }
    }
    if (!kernel->code) {
        return MR_FAIL(error, "nvdisasm listed no code for %s", found->name);
    }
    kernel->spill_bytes = spill_bytes(kernel, log);
    return mr_flow_graph_find_loops(kernel, error) &&
           mr_reachable_loops_find(analysis, kernel, error) &&
           mr_loop_match(analysis, kernel, error) && mr_findings_make(analysis, kernel, error);
}

bool mr_analyse(struct mr_analysis *analysis, const struct mr_compiled *compiled, const char *name,
                struct mr_error *error)
{
    *analysis = (struct mr_analysis){.sources = mr_allocate(1, sizeof(struct mr_sources), error)};
    const struct mr_cubin *cubin = &analysis->cubin;
    if (!analysis->sources ||
        !mr_cubin_read(&analysis->cubin, compiled->cubin, compiled->cubin_size, error)) {
        return false;
    }
    /* An instance that is no kernel is missed under the name that the user gave. */
    if (name && compiled->symbol && mr_cubin_find(cubin, compiled->symbol, error)) {
        name = compiled->symbol;
    }
    const struct mr_cubin_kernel *only = mr_cubin_find(cubin, name, error);
    bool ok = false;
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        ok |= !name || mr_cubin_kernel_matches(&cubin->kernels[i], name);
    }
    ok = ok && mr_sass_read(&analysis->sass, cubin, only, error) &&
         load_sources(analysis, compiled, error);
    for (size_t i = 0; ok && i < cubin->kernel_count; i++) {
        if (!name || mr_cubin_kernel_matches(&cubin->kernels[i], name)) {
            ok = analyse_kernel(analysis, &cubin->kernels[i], compiled->log, error);
        }
    }
    return ok;
}
