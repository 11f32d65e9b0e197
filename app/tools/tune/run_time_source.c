#include "app/tools/tune/run_time_source.h"

#include "app/support/scratch_folder.h"
#include "app/support/text.h"
#include "app/tools/source/script.h"
#include "app/tools/source/script_imports.h"
#include "app/tools/source/script_match.h"
#include "app/tools/source/source_file.h"
#include "app/tools/source/torch_source.h"

#define MOST_COMPILES 6

/* Whether the text has the kernel, or includes a file that names it. */
static bool may_hold(const char *text, const char *name, const GPtrArray *files)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*[(,)]", escaped);
    bool found = g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
    for (guint i = 0; i < files->len; i++) {
        found |= strstr(text, basename((const char *)files->pdata[i])) != NULL;
    }
    return found;
}

static void add_unit(struct mr_run_time_source *source, struct mr_source_unit unit)
{
    unit.rank = source->units->len; /* no two are equally likely, since --source cannot choose */
    g_array_append_val(source->units, unit);
}

/* PyTorch's cuda.cu is only a copy, in its build folder. */
static bool was_compiled(const char *path, const struct mr_seen_compile *compile)
{
    struct mr_error unreadable;
    g_autofree char *text = mr_source_file_read(path, &unreadable);
    g_autoptr(GString) file = g_string_new(text);
    g_autoptr(GString) compiled = g_string_new(compile->text);
    g_string_replace(file, "\r", "", 0);
    g_string_replace(compiled, "\r", "", 0);
    return text && strstr(compiled->str, g_strstrip(file->str)) &&
           !(compile->is_for_torch && strcmp(basename(path), "cuda.cu") == 0);
}

static bool add_copy(struct mr_run_time_source *source, const struct mr_seen_compile *compile,
                     struct mr_error *error)
{
    g_auto(mr_python_string) copy = mr_python_string_new();
    mr_python_string_add(&copy, compile->text, NULL);
    if (compile->is_for_torch) {
        mr_torch_source_trim(&copy);
    }
    source->scratch = source->scratch ? source->scratch : mr_scratch_create(error);
    if (!source->scratch) {
        return false;
    }
    g_autofree char *name = g_strdup_printf("generated-%u.cu", source->units->len + 1);
    g_autofree char *path = g_build_filename(source->scratch, name, NULL);
    add_unit(source,
             (struct mr_source_unit){g_intern_string(path), .compile = compile, .is_copy = true});
    return mr_scratch_write(source->scratch, name, copy.text->str, copy.text->len, error);
}

/*
 * The file that holds the text: the script itself, or else the only one that the script reaches. A
 * look-alike, such as an old copy, must not get the patch. Its path is NULL if there is none, or
 * if it has the text twice.
 */
static struct mr_source_unit find_holder(struct mr_run_time_source *source,
                                         const struct mr_seen_compile *compile,
                                         const GPtrArray *files, const char *script)
{
    struct mr_source_unit holder = {0};
    size_t count = 0;
    for (guint i = 0; i < files->len; i++) {
        struct mr_source_unit unit = {files->pdata[i], .compile = compile};
        bool is_script = mr_script_is_one(unit.path);
        if (script && !mr_script_imports_reach(script, unit.path)) {
            continue;
        }
        bool has_text = !is_script && was_compiled(unit.path, compile);
        unit.string = is_script ? mr_script_match(&source->strings, unit.path, compile->text,
                                                  compile->is_for_torch, &has_text)
                                : NULL;
        if (has_text) {
            holder = is_script && !unit.string ? (struct mr_source_unit){0} : unit;
            count++;
        }
        if (has_text && unit.path == script) {
            return holder;
        }
    }
    return count == 1 ? holder : (struct mr_source_unit){0};
}

/* A file alone may lack what the script put before it, so the copy follows it. */
static bool add_compile(struct mr_run_time_source *source, const struct mr_seen_compile *compile,
                        const GPtrArray *files, const char *script, struct mr_error *error)
{
    struct mr_source_unit holder = find_holder(source, compile, files, script);
    if (holder.path) {
        add_unit(source, holder);
    }
    return holder.string || add_copy(source, compile, error);
}

bool mr_run_time_source_find(struct mr_run_time_source *source, const char *kernel,
                             const GArray *compiles, struct mr_source_tree *tree, bool insists,
                             struct mr_error *error)
{
    *source = (struct mr_run_time_source){
        .units = g_array_new(false, false, sizeof(struct mr_source_unit))};
    size_t length = 0;
    const char *start = mr_text_bare_name(kernel, &length);
    g_autofree char *name = g_strndup(start, length);
    if (compiles->len == 0) {
        return true;
    }
    g_autoptr(GPtrArray) files = mr_source_tree_naming(tree, name);
    bool is_own = files->len > 0 || (insists && !g_str_has_prefix(kernel, "cupy"));
    bool ok = true;
    for (guint i = 0; ok && is_own && i < compiles->len && source->units->len < MOST_COMPILES;
         i++) {
        const struct mr_seen_compile *compile = &g_array_index(compiles, struct mr_seen_compile, i);
        ok = !may_hold(compile->text, name, files) ||
             add_compile(source, compile, files, tree->script, error);
    }
    return ok;
}

void mr_run_time_source_destroy(struct mr_run_time_source *source)
{
    g_clear_pointer(&source->units, g_array_unref);
    mr_sources_destroy(&source->strings);
    g_clear_pointer(&source->scratch, mr_scratch_destroy);
}
