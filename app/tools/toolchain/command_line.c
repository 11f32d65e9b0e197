#include "app/tools/toolchain/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/flags/nvcc_flags.h"

#define HOST_OPTIONS_FILE "host-options"
#define MAX_FOLDERS 3000 /* nvcc lists them in one argument to a shell, of at most 128 KiB */
#define PLAIN_SIGNS "_+-=,.:/@% "

struct builder {
    const char *scratch, *mirror;
    struct mr_path_aliases *aliases;
    GStrvBuilder *words;
    bool is_nvcc;
    GString *host_options; /* a response file, which gcc or clang reads itself */
    struct mr_error *error;
};

static void add(struct builder *builder, const char *before, const char *text)
{
    g_autofree char *word = g_strconcat(before, text, NULL);
    g_strv_builder_add(builder->words, word);
}

static bool check_plain(struct builder *builder, const char *text)
{
    for (const char *at = text; builder->is_nvcc && *at; at++) {
        if (isascii(*at) && !isalnum((unsigned char)*at) && !strchr(PLAIN_SIGNS, *at)) {
            return MR_FAIL(builder->error,
                           "nvcc would give its shell the %c in '%.200s'; only macros, folders and "
                           "-Xcompiler may hold any character",
                           *at, text);
        }
    }
    return true;
}

static bool add_plain(struct builder *builder, const char *before, const char *text)
{
    add(builder, before, text);
    return check_plain(builder, text);
}

/* Adds an option for another of nvcc's stages. nvcc would split it at a bare comma. */
static bool add_tool_option(struct builder *builder, const char *flag, const char *text)
{
    g_autoptr(GString) word = g_string_new(NULL);
    g_string_printf(word, "=%s", text);
    g_string_replace(word, ",", builder->is_nvcc ? "\\," : ",", 0);
    add(builder, flag, word->str);
    return check_plain(builder, text);
}

static void add_host_option(struct builder *builder, const char *before, const char *text)
{
    g_string_append(builder->host_options, before);
    for (; *text; text++) {
        g_string_append_printf(builder->host_options, "\\%c", *text);
    }
    g_string_append_c(builder->host_options, '\n');
}

static bool add_macro(struct builder *builder, const char *flag, const char *text)
{
    if (!text || !*text) {
        return MR_FAIL(builder->error, "%s needs a macro's name", flag);
    }
    if (!builder->is_nvcc) {
        return add_plain(builder, flag, text);
    }
    add_host_option(builder, flag, text);
    return true;
}

/* `name` is empty, or a slash and the name of a file in the folder. */
static bool add_alias(struct builder *builder, const char *flag, const char *folder,
                      const char *mirror, const char *name)
{
    if (builder->aliases->folders && builder->aliases->folders->len > MAX_FOLDERS) {
        return MR_FAIL(builder->error, "a compile can have at most %d include folders",
                       MAX_FOLDERS);
    }
    g_autofree char *real = realpath(folder, NULL);
    if (!real) {
        return MR_FAIL(builder->error, "%s %s: %s", flag, folder, strerror(errno));
    }
    if (!g_file_test(real, G_FILE_TEST_IS_DIR)) {
        return MR_FAIL(builder->error, "%s %s: it is a file, and %s takes its folder", flag, folder,
                       flag);
    }
    g_autofree char *alias =
        mr_path_aliases_add(builder->aliases, builder->scratch, mirror, real, builder->error);
    g_autofree char *before = g_strconcat(flag, flag[2] ? "=" : "", alias, NULL);
    return alias && add_plain(builder, before, name);
}

static bool add_folder(struct builder *builder, const char *flag, const char *folder)
{
    return add_alias(builder, flag, folder, builder->mirror, "");
}

/*
 * Adds a header or a host compiler. The file keeps its name, from which nvcc tells what kind of
 * compiler it is. A file that does not exist here is left for the compiler to search for.
 */
static bool add_file(struct builder *builder, const char *flag, const char *path)
{
    bool is_header = strcmp(flag, "-include") == 0;
    const char *mirror = is_header ? builder->mirror : "";
    const char *name = basename(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return add_alias(builder, flag, path, mirror, "");
    }
    if (!exists || (name == path && !is_header)) {
        return add_plain(builder, is_header ? "-include=" : "-ccbin=", path);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *below = g_strconcat("/", name, NULL);
    return add_alias(builder, flag, folder, mirror, below);
}

/* Adds a flag as build_flags.h gives it: one word, with its value attached. */
static bool add_extra(struct builder *builder, const char *word)
{
    struct mr_nvcc_flag flag = mr_nvcc_flag_read(word, "");
    switch (flag.kind) {
    case MR_FLAG_MACRO:
        return add_macro(builder, flag.name, flag.value);
    case MR_FLAG_FOLDER:
        return add_folder(builder, flag.name, flag.value);
    case MR_FLAG_SYSTEM_FOLDER: /* compilers skip a missing one, and builds rely on that */
        return access(flag.value, F_OK) != 0 ||
               add_folder(builder, builder->is_nvcc ? flag.name : "-I", flag.value);
    case MR_FLAG_HEADER:
    case MR_FLAG_HOST_COMPILER:
        return add_file(builder, flag.name, flag.value);
    case MR_FLAG_HOST_OPTIONS:
        add_host_option(builder, "", flag.value);
        return true;
    case MR_FLAG_TOOL_OPTIONS:
        return add_tool_option(builder, flag.name, flag.value);
    default:
        return add_plain(builder, "", word);
    }
}

static void add_fixed(struct builder *builder, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    g_strv_builder_addv(builder->words, (const char **)words);
}

/*
 * The user's options after -- follow all of ours but NVRTC's header folders, so that one which
 * lacks its value cannot take an option of ours for that value.
 */
static bool add_all(struct builder *builder, const struct mr_compiler *compiler,
                    const char *own_folder)
{
    const struct mr_compile_options *options = &compiler->options;
    add(builder, "", compiler->program);
    if (builder->is_nvcc) {
        add_fixed(builder, compiler->ptx_only ? "-ptx -o " MR_ALIAS_OF_SCRATCH "/" MR_PTX_FILE
                                              : "-cubin -o " MR_ALIAS_OF_SCRATCH "/" MR_CUBIN_FILE);
        add_fixed(builder, "-x cu " MR_ALIAS_OF_SOURCE " --keep --keep-dir=" MR_ALIAS_OF_SCRATCH
                           " -Xcompiler @" MR_ALIAS_OF_SCRATCH "/" HOST_OPTIONS_FILE);
    }
    add(builder, compiler->ptx_only ? "-arch=compute" : "-arch=sm", strchr(compiler->arch, '_'));
    add_fixed(builder, "-lineinfo --ptxas-options=-v");
    bool ok = (!compiler->host || add_file(builder, "-ccbin", compiler->host)) &&
              (!own_folder || add_folder(builder, "-I", own_folder));
    for (size_t i = 0; ok && i < options->includes.count; i++) {
        ok = add_folder(builder, "-I", options->includes.items[i]);
    }
    for (size_t i = 0; ok && i < options->defines.count; i++) {
        ok = add_macro(builder, "-D", options->defines.items[i]);
    }
    for (size_t i = 0; ok && i < options->extra.count; i++) {
        ok = add_extra(builder, options->extra.items[i]);
    }
    if (compiler->headers) {
        g_autofree char *cccl = g_build_filename(compiler->headers, "cccl", NULL);
        add(builder, "-I", compiler->headers);
        add(builder, "-I", cccl);
    }
    return ok;
}

char **mr_command_line_make(const struct mr_compiler *compiler, const char *scratch,
                            const char *mirror, const char *own_folder,
                            struct mr_path_aliases *aliases, struct mr_error *error)
{
    g_autoptr(GString) host_options = g_string_new("");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    struct builder builder = {
        scratch, mirror, aliases, words, compiler->kind == MR_COMPILER_NVCC, host_options, error};
    bool ok =
        add_all(&builder, compiler, own_folder) &&
        mr_scratch_write(scratch, HOST_OPTIONS_FILE, host_options->str, host_options->len, error);
    return ok ? g_strv_builder_end(words) : NULL;
}
