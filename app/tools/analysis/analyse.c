#include "app/tools/analysis/analyse.h"

#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/call_repair.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/loop_macros.h"
#include "app/tools/analysis/loop_match.h"
#include "app/tools/analysis/macro_expansion.h"
#include "app/tools/analysis/reachable_loops.h"
#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/ptx.h"

static bool is_beside(const char *path, const char *main_file)
{
    size_t length = main_file ? (size_t)(basename(main_file) - main_file) : 0;
    return length > 0 && strncmp(path, main_file, length) == 0 && !strchr(path + length, '/');
}

static struct mr_source *add_source(struct mr_sources *sources, const struct mr_compiled *compiled,
                                    struct mr_loop_macros *macros, const char *file,
                                    const char *text)
{
    g_autofree char *expanded = mr_macro_expansion_of(compiled, file);
    bool may_be_edited = compiled->altered && !expanded;
    if (!expanded && !compiled->is_built_in) {
        expanded = mr_loop_macros_expand(macros, file, text);
    }
    struct mr_source *source = mr_sources_add(sources, file, expanded ? expanded : text);
    mr_source_set_original(source, expanded ? text : NULL);
    /* Only the preprocessor's text shows the pragmas as they were edited. */
    for (size_t i = 0; may_be_edited && i < source->loop_count; i++) {
        source->loops[i].asked = MR_ASKED_UNREADABLE;
        source->tokens[source->loops[i].keyword].factor = NULL;
    }
    return source;
}

/* NULL for a file that cannot be read, whose code then counts as a library's. */
static const struct mr_source *load_source(struct mr_sources *sources,
                                           const struct mr_compiled *compiled,
                                           struct mr_loop_macros *macros, const char *file)
{
    g_autofree char *real = realpath(file, NULL);
    const struct mr_embedded_source *own =
        compiled->is_built_in ? mr_embedded_sources_find(file) : NULL;
    const char *text = own ? own->asset->data : NULL;
    const char *main_file = compiled->aliases.source;
    if (main_file && strcmp(file, main_file) == 0) {
        text = compiled->text;
    } else if (own) {
        file = own->path;
    } else if (compiled->is_built_in || !real ||
               (mr_analysis_is_system_header(file) && !is_beside(file, main_file))) {
        return NULL;
    } else {
        file = real;
    }
    const struct mr_source *known = mr_sources_find(sources, file);
    struct mr_error ignored;
    g_autofree char *read = text || known ? NULL : mr_source_file_read(file, &ignored);
    return known || (!text && !read)
               ? known
               : add_source(sources, compiled, macros, file, text ? text : read);
}

/* The path of a file that nvdisasm names, for the caller to free. */
static char *path_of(const struct mr_compiled *compiled, const char *listed, bool *is_stale)
{
    struct mr_line_table table = {.cubin = {compiled->cubin, compiled->cubin_size}};
    for (struct mr_line_table_file named;
         compiled->is_prebuilt && mr_line_table_next(&table, &named);) {
        if (strcmp(named.listed, listed) == 0) {
            *is_stale = mr_line_table_is_stale(&named);
            return g_strdup(named.path);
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

/* Afterwards a place's `file` is its source's own `path`, so the pointers can be compared. */
static void load_sources(struct mr_analysis *analysis, const struct mr_compiled *compiled)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal); /* by listed name */
    g_auto(mr_loop_macros) macros = {.compiled = compiled};
    for (size_t i = 0; i < analysis->sass.place_count; i++) {
        const char **file = &analysis->sass.places[i].file;
        if (!g_hash_table_contains(paths, *file)) {
            bool is_stale = false;
            g_autofree char *path = path_of(compiled, *file, &is_stale);
            const struct mr_source *source =
                is_stale ? NULL : load_source(&analysis->sources, compiled, &macros, path);
            g_hash_table_insert(paths, (char *)*file,
                                source ? source->path : (char *)g_intern_string(path));
        }
        *file = g_hash_table_lookup(paths, *file);
    }
}

/* What ptxas's log says after each function's symbol, by that symbol. */
static GHashTable *list_properties(const char *log)
{
    static const char heading[] = "Function properties for ";
    GHashTable *properties = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = log; at && (at = strstr(at, heading));) {
        at += strlen(heading);
        g_hash_table_insert(properties, g_strndup(at, strcspn(at, "\n")), (char *)at);
    }
    return properties;
}

/* From ptxas's log if there is one, or else from the stores that are marked as spills. */
static uint32_t spill_bytes(const struct mr_kernel_analysis *kernel, GHashTable *properties)
{
    const char *entry = g_hash_table_lookup(properties, kernel->kernel->symbol);
    const char *figure = entry ? strstr(entry, "stack frame, ") : NULL;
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
                           GHashTable *properties, struct mr_error *error)
{
    struct mr_kernel_analysis *kernel = &analysis->kernels[analysis->kernel_count++];
    kernel->kernel = found;
    kernel->code = g_hash_table_lookup(analysis->sass.by_symbol, found->symbol);
    if (!kernel->code) {
        return MR_FAIL(error, "nvdisasm listed no code for %s", found->name);
    }
    kernel->spill_bytes = spill_bytes(kernel, properties);
    mr_flow_graph_find_loops(kernel);
    mr_reachable_loops_find(analysis, kernel);
    mr_loop_match(analysis, kernel);
    return true;
}

bool mr_analyse(struct mr_analysis *analysis, const struct mr_compiled *compiled, const char *name,
                struct mr_error *error)
{
    *analysis = (struct mr_analysis){0};
    const struct mr_cubin *cubin = &analysis->cubin;
    if (!mr_cubin_read(&analysis->cubin, compiled->cubin, compiled->cubin_size, error)) {
        return false;
    }
    /* Use the template instance's symbol if it is a kernel. If not, the error shows `name`. */
    if (name && compiled->symbol && mr_cubin_find(cubin, compiled->symbol, error)) {
        name = compiled->symbol;
    }
    const struct mr_cubin_kernel *only = mr_cubin_find(cubin, name, error);
    bool ok = false;
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        ok |= !name || mr_cubin_kernel_matches(&cubin->kernels[i], name);
    }
    if (!ok || !mr_sass_read(&analysis->sass, cubin, only, error)) {
        return false;
    }
    analysis->is_preprocessed = compiled->preprocessed;
    load_sources(analysis, compiled);
    mr_call_repair(analysis);
    g_autoptr(GHashTable) properties = list_properties(compiled->log);
    analysis->kernels = g_new0(struct mr_kernel_analysis, cubin->kernel_count);
    for (size_t i = 0; ok && i < cubin->kernel_count; i++) {
        if (!name || mr_cubin_kernel_matches(&cubin->kernels[i], name)) {
            ok = analyse_kernel(analysis, &cubin->kernels[i], properties, error);
        }
    }
    return ok;
}
