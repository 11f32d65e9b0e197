#include "app/tools/tune/kernel_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/support/text.h"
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

static bool take_path(struct mr_kernel_source *source, const char *path)
{
    snprintf(source->path, sizeof source->path, "%s", path ? path : "");
    return path;
}

/* An object names each of its kernels in plain text, to register it with the runtime. */
static bool holds_symbol(const char *object, const char *symbol)
{
    struct mr_error unreadable;
    size_t size = 0;
    char *bytes = object ? mr_scratch_read("", object + 1, &size, &unreadable) : NULL;
    bool found = bytes && memmem(bytes, size, symbol, strlen(symbol) + 1);
    free(bytes);
    return found;
}

/* A build that was not asked for counts only if one of its objects has the kernel. */
static bool search_build(const struct search *search, const char *build, bool is_asked,
                         struct mr_error *error)
{
    struct mr_compile_commands commands;
    bool ok = mr_compile_commands_read(&commands, build, error);
    const char *found = NULL;
    for (size_t i = 0; ok && !found && i < commands.count; i++) {
        const struct mr_compile_command *entry = &commands.entries[i];
        if (holds_symbol(entry->object, search->kernel->symbol) ||
            (is_asked && commands.count == 1)) {
            found = entry->file;
        }
    }
    if (take_path(search->source, found)) {
        snprintf(search->source->build, sizeof search->source->build, "%s", build);
    }
    mr_compile_commands_destroy(&commands);
    return ok;
}

/* A build's flags can name programs to run, so a stranger's, as in /tmp, is not taken unasked. */
static bool is_trusted(const char *folder, const char *executable)
{
    char path[2 * PATH_MAX];
    struct stat file;
    struct stat program;
    snprintf(path, sizeof path, "%s/compile_commands.json", folder);
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (file.st_uid == geteuid() ||
            (stat(executable, &program) == 0 && file.st_uid == program.st_uid));
}

static void search_above(const struct search *search, const char *executable)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", executable);
    for (char *slash = NULL; !search->source->path[0] && (slash = strrchr(folder, '/'));) {
        struct mr_error none;
        *slash = '\0';
        if (is_trusted(folder, executable)) {
            search_build(search, *folder ? folder : "/", false, &none);
        }
    }
}

/* Only the executable knows the name of a .cu file whose kernels all lie in headers. */
static void search_binary(const struct search *search, const char *executable)
{
    struct mr_binary binary;
    struct mr_compiled compiled = {0};
    struct mr_error none;
    if (mr_binary_open(&binary, executable, &none) &&
        mr_binary_find_kernel(&compiled, &binary, search->kernel->symbol, search->cubin->arch,
                              &none)) {
        take_path(search->source, compiled.aliases.source);
    }
    mr_compiled_destroy(&compiled);
    mr_binary_close(&binary);
}

static bool find_path(const struct search *search, const char *build, struct mr_error *error)
{
    struct mr_kernel_source *source = search->source;
    if (build && !search_build(search, build, true, error)) {
        return false;
    }
    MR_EACH_RECORD (start, search->survey->journal, MR_RECORD_START) {
        if (!build && !source->path[0]) {
            search_above(search, mr_record_payload(start));
        }
        if (!source->path[0]) {
            search_binary(search, mr_record_payload(start));
        }
    }
    if (!source->path[0]) {
        char *unit = mr_line_table_find_unit(search->image, (struct mr_bytes){0});
        take_path(source, unit);
        free(unit);
    }
    return source->path[0] ||
           MR_FAIL(
               error,
               "the source of %.200s is not known: add --source FILE.cu, %sor build the program "
               "with -lineinfo; if it is a library's kernel, choose another with --kernel",
               search->kernel->name, build ? "" : "or -p BUILD_DIR, ");
}

static bool is_listed(const struct mr_kernel_source *source, const char *folder)
{
    bool found = false;
    for (size_t i = 0; i < source->folder_count; i++) {
        found |= strcmp(source->folders[i], folder) == 0;
    }
    return found;
}

/* The build's own -I are lost, but the headers that gave code say where some of them led. */
static bool guess_folders(const struct search *search, struct mr_error *error)
{
    struct mr_kernel_source *source = search->source;
    struct mr_line_table_file file;
    bool ok = true;
    for (struct mr_line_table table = {.cubin = search->image};
         ok && mr_line_table_next(&table, &file);) {
        char *slash = strrchr(file.path, '/');
        bool is_toolkits = mr_text_starts(file.path, "/usr/") ||
                           strstr(file.path, "/../include/") ||
                           strstr(file.path, "-linux/include/");
        if (!slash || is_toolkits || access(file.path, R_OK) != 0 ||
            strcmp(file.path, source->path) == 0) {
            continue;
        }
        *slash = '\0';
        if (!is_listed(source, file.path)) {
            char *folder = strdup(file.path);
            ok = mr_text_list_add(&source->folders, &source->folder_count, folder, error);
            mr_names_add(&source->flags.options.includes, ok ? folder : NULL);
        }
    }
    return ok;
}

/*
 * The number is that of the code that ran, since the driver compiles PTX for a newer card. The
 * suffix is that code's too, or else that of the flags.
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

bool mr_kernel_source_find(struct mr_kernel_source *source, const struct mr_options *options,
                           const struct mr_survey *survey, const struct mr_cubin *cubin,
                           const struct mr_cubin_kernel *kernel, struct mr_error *error)
{
    *source = (struct mr_kernel_source){0};
    struct search search = {source, survey, {cubin->image, cubin->size}, cubin, kernel};
    const struct mr_compile_options *typed = &options->compile;
    snprintf(source->build, sizeof source->build, "%s", typed->build ? typed->build : "");
    if (!(take_path(source, options->tune.source) || find_path(&search, typed->build, error)) ||
        !mr_build_flags_read(&source->flags, typed, source->build[0] ? source->build : NULL,
                             source->path, cubin->arch, error)) {
        return false;
    }
    if (!typed->arch) {
        choose_arch(&search);
    }
    return source->build[0] || options->tune.source || guess_folders(&search, error);
}

void mr_kernel_source_destroy(struct mr_kernel_source *source)
{
    mr_build_flags_destroy(&source->flags);
    mr_text_list_destroy(source->folders, source->folder_count);
    *source = (struct mr_kernel_source){0};
}
