#include "app/tools/tune/kernel_source.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/tools/toolchain/binary.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/project/compile_commands.h"

struct search {
    struct mr_kernel_source *source;
    const struct mr_survey *survey;
    struct mr_bytes image;
    const struct mr_cubin *cubin;
    const struct mr_cubin_kernel *kernel;
};

/* An object file holds the symbols of its kernels as text, to register them with the runtime. */
static bool holds_symbol(const char *object, const char *symbol)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return object && g_file_get_contents(object, &bytes, &size, NULL) &&
           memmem(bytes, size, symbol, strlen(symbol) + 1);
}

/* A build that the user did not name is used only if one of its objects has the kernel. */
static bool search_build(const struct search *search, const char *build, bool is_asked,
                         struct mr_error *error)
{
    struct mr_kernel_source *source = search->source;
    struct mr_compile_commands commands;
    bool ok = mr_compile_commands_read(&commands, build, error);
    for (size_t i = 0; ok && !source->path && i < commands.count; i++) {
        const struct mr_compile_command *entry = &commands.entries[i];
        if (holds_symbol(entry->object, search->kernel->symbol) ||
            (is_asked && commands.count == 1)) {
            source->path = g_strdup(entry->file);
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

static void search_above(const struct search *search, const char *executable)
{
    g_autofree char *folder = g_strdup(executable);
    for (char *slash = NULL; !search->source->path && (slash = strrchr(folder, '/'));) {
        struct mr_error none;
        *slash = '\0';
        if (is_trusted(folder, executable)) {
            search_build(search, *folder ? folder : "/", false, &none);
        }
    }
}

static bool find_path(const struct search *search, const char *build, struct mr_error *error)
{
    struct mr_kernel_source *source = search->source;
    if (build && !search_build(search, build, true, error)) {
        return false;
    }
    MR_EACH_RECORD (start, search->survey->journal, MR_RECORD_START) {
        if (!build && !source->path) {
            search_above(search, mr_record_payload(start));
        }
        /* Ask the executable before the cubin, whose line information does not name a .cu file
         * if all its kernels lie in headers. */
        if (!source->path) {
            source->path = mr_binary_find_source(mr_record_payload(start), search->kernel->symbol,
                                                 search->cubin->arch);
        }
    }
    if (!source->path) {
        source->path = mr_line_table_find_unit(search->image, (struct mr_bytes){0});
    }
    return source->path ||
           MR_FAIL(
               error,
               "the source of %.200s is not known: add --source FILE.cu, %sor build the program "
               "with -lineinfo; if it is a library's kernel, choose another with --kernel",
               search->kernel->name, build ? "" : "or -p BUILD_DIR, ");
}

/* Without the build's flags, adds an -I for the folder of each header in the line information. */
static void guess_folders(const struct search *search)
{
    struct mr_kernel_source *source = search->source;
    struct mr_names *includes = &source->flags.options.includes;
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = search->image};
         mr_line_table_next(&table, &file);) {
        char *slash = strrchr(file.path, '/');
        bool is_toolkits = g_str_has_prefix(file.path, "/usr/") ||
                           strstr(file.path, "/../include/") ||
                           strstr(file.path, "-linux/include/");
        if (!slash || is_toolkits || access(file.path, R_OK) != 0 ||
            strcmp(file.path, source->path) == 0) {
            continue;
        }
        *slash = '\0';
        if (includes->count == 0 || !g_strv_contains(includes->items, file.path)) {
            mr_names_add(includes, g_intern_string(file.path));
        }
    }
}

/*
 * Compiles for the architecture of the code that ran, which may be newer than the build's if the
 * driver compiled PTX. A suffix such as the `a` of sm_90a comes from that code, or else from the
 * flags.
 */
static void choose_arch(const struct search *search)
{
    struct mr_kernel_source *source = search->source;
    const char *suffix = mr_cubin_arch_suffix(search->cubin);
    const char *of_flags =
        source->flags.options.arch ? strpbrk(source->flags.options.arch, "af") : NULL;
    snprintf(source->arch, sizeof source->arch, "sm_%d%s", search->cubin->arch,
             *suffix || !of_flags ? suffix : of_flags);
    source->flags.options.arch = source->arch;
}

bool mr_kernel_source_find(struct mr_kernel_source *source, const char *path,
                           const struct mr_compile_options *typed, const struct mr_survey *survey,
                           const struct mr_cubin *cubin, const struct mr_cubin_kernel *kernel,
                           struct mr_error *error)
{
    *source = (struct mr_kernel_source){.path = g_strdup(path), .build = g_strdup(typed->build)};
    struct search search = {source, survey, {cubin->image, cubin->size}, cubin, kernel};
    if ((!path && !find_path(&search, typed->build, error)) ||
        !mr_build_flags_read(&source->flags, typed, source->build, source->path, cubin->arch,
                             error)) {
        return false;
    }
    if (!typed->arch) {
        choose_arch(&search);
    }
    if (!source->build && !path) {
        guess_folders(&search);
    }
    return true;
}

void mr_kernel_source_destroy(struct mr_kernel_source *source)
{
    mr_build_flags_destroy(&source->flags);
    g_free(source->path);
    g_free(source->build);
    *source = (struct mr_kernel_source){0};
}
