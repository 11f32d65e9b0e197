#include "app/tools/source/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/console.h"
#include "app/support/text.h"
#include "app/tools/source/python_values.h"
#include "app/tools/source/script_layout.h"
#include "app/tools/source/source_file.h"
#include "app/tools/source/torch_source.h"
#include "kernels/portable.h"
#include "render/support/file_name.h"

#define COMPILERS "SourceModule DynamicSourceModule RawKernel RawModule load_inline"
#define MAX_MODULES 1000

/* Both are for a string that is not seen to reach a compiler. */
#define DEFINES_KERNEL "__global__[^;{}]*+\\{"
#define HAS_PLACEHOLDER                                                                            \
    "%\\(\\w+\\)[a-z]|\\$\\{\\w|\\{\\{ *[A-Za-z_]\\w* *\\}\\}|\\)\\s*\\{\\{|\\{%"

/* By enum mr_script_library. The arguments have keywords, and some have positions too. */
static const struct library {
    const char *functions, *headers;
    const char *folders, *source, *options;
    guint source_at, options_at;
} libraries[] = {
    {"SourceModule DynamicSourceModule", "include *[<\"]pycuda-", "include_dirs", "source",
     "options", 0, 2},
    {"RawKernel RawModule", "include *[<\"]cupy/", "", "code", "options", 0, 2},
    {"load_inline", NULL, "extra_include_paths", "cuda_sources", "extra_cuda_cflags", 2, 5},
};

struct reader {
    struct mr_script *script;
    const char *path, *text;
    const char *saved;
    GArray *modules;
    GHashTable *taken; /* the literals with kernels that are accounted for */
    GHashTable *known; /* each module's text and options, so that none is listed twice */
};

bool mr_script_is_one(const char *path)
{
    return mr_file_name_ends_in(path, ".py");
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* A list's items are joined by line ends, as load_inline does. */
static GPtrArray *items_of(struct mr_python_value *value)
{
    GPtrArray *items = value && value->items ? g_ptr_array_ref(value->items) : g_ptr_array_new();
    if (value && !value->items) {
        g_ptr_array_add(items, value);
    }
    return items;
}

static void append(const struct reader *reader, struct mr_python_string *string,
                   struct mr_python_value *value)
{
    g_autoptr(GPtrArray) pieces = mr_python_value_pieces(value);
    for (guint i = 0; i < pieces->len; i++) {
        const struct mr_python_value *piece = pieces->pdata[i];
        const struct mr_python_token *literal =
            (piece->is_separator ? piece->left : piece)->literal;
        guint start = string->origins->len;
        mr_python_string_read(string, reader->text, (uint32_t)(literal->text - reader->text),
                              literal->line);
        for (; piece->is_separator && start < string->origins->len; start++) {
            g_array_index(string->origins, struct mr_python_origin, start) =
                (struct mr_python_origin){0};
        }
    }
}

/* Adds the strings of an argument, which may be a list or NULL. False if any is computed. */
static bool read_words(const struct reader *reader, struct mr_python_value *value, GPtrArray *words)
{
    g_autoptr(GPtrArray) items = items_of(value);
    bool is_whole = !value || !value->is_computed;
    for (guint i = 0; i < items->len; i++) {
        struct mr_python_value *item = items->pdata[i];
        g_auto(mr_python_string) word = mr_python_string_new();
        is_whole &= !item->is_computed;
        if (!item->is_computed) {
            append(reader, &word, item);
            g_ptr_array_add(words, g_strdup(g_strstrip(word.text->str)));
        }
    }
    return is_whole;
}

/* Takes the value's literals that hold kernels. The line of the first, or 0; `is_new` if any was
 * free. */
static uint32_t take_kernels(struct reader *reader, struct mr_python_value *value, bool *is_new)
{
    g_autoptr(GPtrArray) items = items_of(value);
    uint32_t line = 0;
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(GPtrArray) pieces = mr_python_value_pieces(items->pdata[i]);
        for (guint k = 0; k < pieces->len; k++) {
            struct mr_python_value *piece = pieces->pdata[k];
            line = line || !piece->has_kernel ? line : piece->literal->line;
            *is_new |= piece->has_kernel && g_hash_table_add(reader->taken, piece);
        }
    }
    return line;
}

/* Reads the arguments other than the source. */
static void read_call(const struct reader *reader, const struct mr_python_call *call,
                      struct mr_script_module *module, struct mr_python_string *string)
{
    const struct library *library = &libraries[module->library];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) backend = g_ptr_array_new_with_free_func(g_free);
    if (!read_words(reader, mr_python_call_argument(call, library->options, library->options_at),
                    module->options)) {
        g_strlcpy(module->note, "The script computes some compiler options: give those after --. ",
                  sizeof module->note);
    }
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    read_words(reader, mr_python_call_argument(call, library->folders, G_MAXUINT), folders);
    for (guint i = 0; i < folders->len; i++) {
        g_ptr_array_add(module->options, g_strconcat("-I", folders->pdata[i], NULL));
    }
    if (mr_text_starts(call->name->text, "Dynamic")) {
        g_ptr_array_add(module->options, g_strdup("-rdc=true"));
    }
    read_words(reader, mr_python_call_argument(call, "backend", 3), backend);
    module->uses_nvrtc &= backend->len == 0 || strcmp(backend->pdata[0], "nvcc") != 0;
    read_words(reader, mr_python_call_argument(call, "name_expressions", G_MAXUINT), names);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *instance = g_strdup_printf(MR_INSTANCE_FORMAT, i, (char *)names->pdata[i]);
        mr_python_string_add(string, strchr(names->pdata[i], '<') ? instance : "", NULL);
    }
}

/* Takes the string. `call` may be NULL. */
static void add_module(struct reader *reader, struct mr_script_module module,
                       struct mr_python_string *string, const struct mr_python_call *call)
{
    const char *headers = libraries[module.library].headers;
    module.needs_headers =
        headers ? matches(headers, string->text->str) : mr_torch_source_trim(string);
    module.uses_nvrtc = module.library == MR_SCRIPT_CUPY;
    module.options = g_ptr_array_new_with_free_func(g_free);
    if (call) {
        read_call(reader, call, &module, string);
    }
    g_ptr_array_add(module.options, NULL);
    uint32_t moved = mr_script_layout(string);
    size_t used = strlen(module.note);
    if (moved) {
        snprintf(module.note + used, sizeof module.note - used,
                 "The loop at line %u is joined out of the script's order, and is listed at its "
                 "neighbour's line.",
                 moved);
    }
    g_strchomp(module.note);
    g_autofree char *options = g_strjoinv(" ", (char **)module.options->pdata);
    if (!g_hash_table_add(reader->known, g_strdup_printf("%d %s %s", module.uses_nvrtc, options,
                                                         string->text->str))) {
        g_ptr_array_unref(module.options);
        return;
    }
    module.source = mr_sources_add(&reader->script->sources, reader->path, string->text->str);
    module.source->origins = g_array_ref(string->origins);
    module.source->saved = g_strdup(reader->saved);
    g_array_append_val(reader->modules, module);
}

static bool is_computed(struct mr_python_value *value)
{
    g_autoptr(GPtrArray) items = items_of(value);
    bool found = value->is_computed;
    for (guint i = 0; i < items->len; i++) {
        found |= ((struct mr_python_value *)items->pdata[i])->is_computed;
    }
    return found;
}

/* Adds a module or a template, if the value holds a kernel. `call` is NULL if none is seen. */
static void add_value(struct reader *reader, struct mr_python_value *value,
                      enum mr_script_library library, const struct mr_python_call *call)
{
    bool is_new = false;
    uint32_t line = take_kernels(reader, value, &is_new);
    bool is_template = is_computed(value);
    if (line == 0 || (!is_new && (!call || is_template)) || reader->modules->len > MAX_MODULES) {
        return;
    }
    g_auto(mr_python_string) string = mr_python_string_new();
    g_autoptr(GPtrArray) items = items_of(value);
    for (guint i = 0; i < items->len; i++) {
        append(reader, &string, items->pdata[i]);
        mr_python_string_add(&string, "\n", NULL);
    }
    if (!call && !matches(DEFINES_KERNEL, string.text->str)) {
        return;
    }
    if (is_template || (!call && matches(HAS_PLACEHOLDER, string.text->str))) {
        g_array_append_val(reader->script->templates, line);
    } else {
        bool is_torch = !call && matches("torch[/:]", string.text->str);
        add_module(reader,
                   (struct mr_script_module){.line = line, is_torch ? MR_SCRIPT_TORCH : library},
                   &string, call);
    }
}

/* Whole strings come first, so that one which is also filled in somewhere is no template. */
static void add_calls(struct reader *reader, const GPtrArray *calls, bool templates)
{
    for (guint i = 0; i < calls->len; i++) {
        const struct mr_python_call *call = calls->pdata[i];
        enum mr_script_library library = MR_SCRIPT_PYCUDA;
        while (!mr_text_among(call->name->text, call->name->length, libraries[library].functions)) {
            library++;
        }
        struct mr_python_value *source =
            mr_python_call_argument(call, libraries[library].source, libraries[library].source_at);
        if (source && is_computed(source) == templates) {
            add_value(reader, source, library, call);
        }
    }
}

/* For a string that reaches its compiler through the script's own functions. */
static enum mr_script_library guess_library(const GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++) {
        const struct mr_python_token *token = &g_array_index(tokens, struct mr_python_token, i);
        for (enum mr_script_library library = 0; library < MR_COUNT(libraries); library++) {
            if (mr_text_among(token->text, token->length, libraries[library].functions)) {
                return library;
            }
        }
    }
    return MR_SCRIPT_PYCUDA;
}

static int by_line(const void *a, const void *b)
{
    return (int)((const struct mr_script_module *)a)->line -
           (int)((const struct mr_script_module *)b)->line;
}

bool mr_script_read(struct mr_script *script, const char *path, struct mr_error *error)
{
    *script = (struct mr_script){.templates = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_autofree char *saved = NULL;
    g_autofree char *text = mr_source_file_read_both(path, &saved, error);
    g_autofree char *real = realpath(path, NULL);
    if (!text) {
        return false;
    }
    g_auto(mr_python_values) values = {0};
    mr_python_values_read(&values, text, COMPILERS);
    g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof *script->modules);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader reader = {script, real ? real : path, text, saved, modules, taken, known};
    add_calls(&reader, values.calls, false);
    add_calls(&reader, values.calls, true);
    enum mr_script_library library = guess_library(values.tokens);
    for (guint i = 0; i < values.all->len; i++) {
        struct mr_python_value *value = values.all->pdata[i];
        if (value->has_kernel && !value->is_used) {
            add_value(&reader, value, library, NULL);
        }
    }
    g_array_sort(modules, by_line);
    script->modules = g_array_steal(modules, &script->count);
    if (script->count > MAX_MODULES) {
        return MR_FAIL(error, "%.200s has over %d strings with kernels", path, MAX_MODULES);
    }
    return script->count + script->templates->len > 0 ||
           MR_FAIL(error,
                   "%.200s has no string with a __global__ function; if it reads its kernels from "
                   "a file, give that file",
                   path);
}

void mr_script_destroy(struct mr_script *script)
{
    for (size_t i = 0; i < script->count; i++) {
        g_ptr_array_unref(script->modules[i].options);
    }
    free(script->modules);
    g_clear_pointer(&script->templates, g_array_unref);
    mr_sources_destroy(&script->sources);
    *script = (struct mr_script){0};
}

bool mr_script_say_templates(const struct mr_script *script, const char *path,
                             struct mr_error *error)
{
    for (guint i = 0; i < script->templates->len; i++) {
        mr_error_set(error,
                     "%.200s:%u: this string is only a template, which the script completes when "
                     "it runs; save the result as a .cu file, and give that",
                     path, g_array_index(script->templates, uint32_t, i));
        if (script->count > 0 || i + 1 < script->templates->len) {
            mr_say("%s", error->message);
        }
    }
    return script->count > 0;
}

static bool defines(const struct mr_script_module *module, const char *kernel)
{
    size_t length = 0;
    const char *name = mr_text_bare_name(kernel, &length);
    return mr_source_name(module->source, &(struct mr_token){name, .length = (uint32_t)length})
        ->function;
}

bool mr_script_may_hold(const struct mr_script *script, size_t module, const char *kernel)
{
    bool is_defined = false;
    for (size_t i = 0; kernel && i < script->count; i++) {
        is_defined |= defines(&script->modules[i], kernel);
    }
    return !is_defined || defines(&script->modules[module], kernel);
}

static bool holds_line(const struct mr_script_module *module, uint32_t line)
{
    const struct mr_source *source = module->source;
    return line == 0 || line == module->line ||
           source->tokens[mr_source_line_start(source, line)].line == line;
}

const struct mr_script_module *mr_script_choose(const struct mr_script *script, const char *kernel,
                                                uint32_t line, struct mr_error *error)
{
    const struct mr_script_module *first = NULL;
    bool is_one_text = true;
    g_autoptr(GString) lines = g_string_new("");
    for (size_t i = 0; i < script->count; i++) {
        const struct mr_script_module *module = &script->modules[i];
        if (mr_script_may_hold(script, i, kernel) &&
            (script->count == 1 || holds_line(module, line))) {
            g_string_append_printf(lines, "%s%u", first ? ", " : "", module->line);
            first = first ? first : module;
            is_one_text &= strcmp(first->source->text, module->source->text) == 0;
        }
    }
    if (!first) {
        mr_error_set(error, "no loop of a kernel starts on line %u", line);
    } else if (!is_one_text) {
        mr_error_set(error,
                     "the script has kernels in several strings, from lines %.300s: choose with "
                     "--kernel or --line, from what `inspect` lists",
                     lines->str);
    }
    return is_one_text ? first : NULL;
}
