#include "app/tools/tune/kernel_source.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/tools/toolchain/binary.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/project/compile_commands.h"
#include "render/support/output_file.h"

struct search {
    struct mr_kernel_source *source;
    const struct mr_kernel_source_params *params;
    struct mr_bytes image;
    char *path; /* the one file that the build or the line information names */
};

/* An object file holds the symbols of its kernels as text, to register them with the runtime. */
static bool holds_symbol(const char *object, const char *symbol)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return object && g_file_get_contents(object, &bytes, &size, NULL) &&
           memmem(bytes, size, symbol, strlen(symbol) + 1);
}

/* For a file that the user named, which need not hold each kernel of the program. */
static bool may_hold_kernel(const struct mr_kernel_source_params *params, const char *path)
{
    g_autoptr(GArray) units =
        params->insists ? NULL : mr_source_tree_units(params->tree, params->kernel->name);
    bool found = params->insists;
    for (guint i = 0; !found && i < units->len; i++) {
        found = mr_output_is_same_file(g_array_index(units, struct mr_source_unit, i).path, path);
    }
    return found;
}

/* A build that the user did not name is used only if one of its objects has the kernel. */
static bool search_build(struct search *search, const char *build, bool is_asked,
                         struct mr_error *error)
{
    struct mr_kernel_source *source = search->source;
    struct mr_compile_commands commands;
    bool ok = mr_compile_commands_read(&commands, build, error);
    for (size_t i = 0; ok && !search->path && i < commands.count; i++) {
        const struct mr_compile_command *entry = &commands.entries[i];
        if (holds_symbol(entry->object, search->params->kernel->symbol) ||
            (is_asked && commands.count == 1 && may_hold_kernel(search->params, entry->file))) {
            search->path = g_strdup(entry->file);
            source->build = source->build ? source->build : g_strdup(build);
        }
    }
    mr_compile_commands_destroy(&commands);
    return ok;
}

/*
 * A build's flags can name programs to run. So a compile_commands.json that was not asked for must
 * belong to the user or to the program's owner, and not to a stranger who can write to /tmp.
 */
static bool is_trusted(const char *folder, const char *executable)
{
    g_autofree char *path = g_strconcat(folder, "/compile_commands.json", NULL);
    struct stat file;
    struct stat program;
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (file.st_uid == geteuid() ||
            (stat(executable, &program) == 0 && file.st_uid == program.st_uid));
}

static void search_above(struct search *search, const char *executable)
{
    g_autofree char *folder = g_strdup(executable);
    for (char *slash = NULL; !search->path && (slash = strrchr(folder, '/'));) {
        struct mr_error none;
        *slash = '\0';
        if (is_trusted(folder, executable)) {
            search_build(search, *folder ? folder : "/", false, &none);
        }
    }
}

/* It fails only if the build that -p names cannot be read. */
static bool find_path(struct search *search, struct mr_error *error)
{
    const struct mr_kernel_source_params *params = search->params;
    if (params->build && !search_build(search, params->build, true, error)) {
        return false;
    }
    MR_EACH_RECORD (start, params->survey->journal, MR_RECORD_START) {
        if (!params->build && !search->path) {
            search_above(search, mr_record_payload(start));
        }
        /* Ask the executable before the cubin, whose line information does not name a .cu file
         * if all its kernels lie in headers. */
        if (!search->path) {
            search->path = mr_binary_find_source(mr_record_payload(start), params->kernel->symbol,
                                                 params->cubin->arch);
        }
    }
    if (!search->path) {
        search->path = mr_line_table_find_unit(search->image, (struct mr_bytes){0});
    }
    return true;
}

/* Without the build's flags, adds an -I for the folder of each header in the line information. */
static void guess_folders(const struct search *search)
{
    struct mr_names *includes = &search->source->folders;
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = search->image};
         mr_line_table_next(&table, &file);) {
        bool is_toolkits = g_str_has_prefix(file.path, "/usr/") ||
                           strstr(file.path, "/../include/") ||
                           strstr(file.path, "-linux/include/");
        if (!strchr(file.path, '/') || is_toolkits || access(file.path, R_OK) != 0 ||
            strcmp(file.path, search->path) == 0) {
            continue;
        }
        g_autofree char *folder = g_path_get_dirname(file.path);
        if (includes->count == 0 || !g_strv_contains(includes->items, folder)) {
            mr_names_add(includes, g_intern_string(folder));
        }
    }
}

/* CUB's and Thrust's kernels are compiled into the program, but are a library's all the same. */
static bool may_be_own(const struct mr_kernel_source_params *params)
{
    return !g_regex_match_simple("^(cub|thrust)::", params->kernel->name, G_REGEX_RAW, 0) &&
           holds_symbol(params->tree->executable, params->kernel->symbol);
}

static bool find_on_disk(struct mr_kernel_source *source,
                         const struct mr_kernel_source_params *params, struct mr_error *error)
{
    const char *name = params->kernel->name;
    struct search search = {source, params, {params->cubin->image, params->cubin->size}, NULL};
    if (params->path && !may_hold_kernel(params, params->path)) {
        return MR_FAIL(error, "%.200s is not seen in %.200s", name, params->path);
    }
    if (!params->path && !find_path(&search, error)) {
        return false;
    }
    if (search.path && !source->build) {
        guess_folders(&search);
    }
    struct mr_source_unit known = {.path =
                                       g_intern_string(params->path ? params->path : search.path)};
    g_free(search.path);
    source->units = known.path
                        ? g_array_append_vals(g_array_new(false, false, sizeof known), &known, 1)
                        : mr_source_tree_units(params->tree, name);
    if (source->units->len == 0 && params->insists && may_be_own(params)) {
        g_array_unref(source->units);
        source->units = mr_source_tree_units(params->tree, NULL);
    }
    return source->units->len > 0 ||
           MR_FAIL(error,
                   "no source of %.200s lies near the program or the current folder, so it may be "
                   "a library's; if it is yours, add --source FILE.cu%s",
                   name, params->build ? "" : ", or -p BUILD_DIR");
}

bool mr_kernel_source_find(struct mr_kernel_source *source,
                           const struct mr_kernel_source_params *params, struct mr_error *error)
{
    *source = (struct mr_kernel_source){.build = g_strdup(params->build)};
    if (params->path || params->build) {
        return find_on_disk(source, params, error);
    }
    if (!mr_run_time_source_find(&source->run_time, params->kernel->name, params->compiles,
                                 params->tree, params->insists, error)) {
        return false;
    }
    if (source->run_time.units->len == 0) {
        return find_on_disk(source, params, error);
    }
    source->units = g_array_ref(source->run_time.units);
    return true;
}

void mr_kernel_source_destroy(struct mr_kernel_source *source)
{
    mr_run_time_source_destroy(&source->run_time);
    g_clear_pointer(&source->units, g_array_unref);
    g_free((void *)source->folders.items);
    g_free(source->build);
    *source = (struct mr_kernel_source){0};
}
