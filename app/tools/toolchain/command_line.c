#include "app/tools/toolchain/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/support/text.h"
#include "app/tools/toolchain/compile_child.h"
#include "app/tools/toolchain/flags/nvcc_flags.h"

#define HOST_OPTIONS_FILE "host-options"
#define MAX_FOLDERS 3000 /* nvcc lists them in one argument to a shell, of at most 128 KiB */
#define PLAIN_SIGNS "_+-=,.:/@% "

struct builder {
    struct mr_command_line *line;
    bool is_nvcc;
    GString *host_options; /* a response file, which gcc or clang reads itself */
    struct mr_error *error;
};

/* Takes the argument over. */
static void add(struct builder *builder, char *argument)
{
    g_ptr_array_add(builder->line->words, argument);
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
    add(builder, g_strconcat(before, text, NULL));
    return check_plain(builder, text);
}

/* One option for another of nvcc's stages, which nvcc would split at a bare comma. */
static bool add_tool_option(struct builder *builder, const char *flag, const char *text)
{
    GString *word = g_string_new(NULL);
    g_string_printf(word, "%s=%s", flag, text);
    g_string_replace(word, ",", builder->is_nvcc ? "\\," : ",", 0);
    add(builder, g_string_free(word, false));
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
    struct mr_command_line *line = builder->line;
    char real[PATH_MAX];
    struct stat status;
    if (line->aliases->count > MAX_FOLDERS) {
        return MR_FAIL(builder->error, "a compile can have at most %d include folders",
                       MAX_FOLDERS);
    }
    if (!realpath(folder, real) || stat(real, &status) != 0) {
        return MR_FAIL(builder->error, "%s %s: %s", flag, folder, strerror(errno));
    }
    if (!S_ISDIR(status.st_mode)) {
        return MR_FAIL(builder->error, "%s %s: it is a file, and %s takes its folder", flag, folder,
                       flag);
    }
    char *alias = mr_path_aliases_add(line->aliases, line->scratch, mirror, real, builder->error);
    char before[96];
    snprintf(before, sizeof before, "%s%s%s", flag, flag[2] ? "=" : "", alias ? alias : "");
    bool ok = alias && add_plain(builder, before, name);
    free(alias);
    return ok;
}

static bool add_folder(struct builder *builder, const char *flag, const char *folder)
{
    return add_alias(builder, flag, folder, builder->line->mirror, "");
}

/* It keeps its own name, which tells what a program is. One that is not here is searched for. */
static bool add_file(struct builder *builder, const char *flag, const char *path)
{
    bool is_header = strcmp(flag, "-include") == 0;
    const char *mirror = is_header ? builder->line->mirror : "";
    const char *name = mr_text_file_name(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return add_alias(builder, flag, path, mirror, "");
    }
    if (!exists || (name == path && !is_header)) {
        return add_plain(builder, is_header ? "-include=" : "-ccbin=", path);
    }
    char folder[PATH_MAX];
    char below[NAME_MAX + 2];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    snprintf(below, sizeof below, "/%s", name);
    return add_alias(builder, flag, folder, mirror, below);
}

/* One word of build_flags.h, which has its value attached. */
static bool add_extra(struct builder *builder, const char *word)
{
    struct mr_nvcc_flag flag = mr_nvcc_flag_read(word, "");
    switch (flag.kind) {
    case MR_FLAG_MACRO:
        return add_macro(builder, flag.name, flag.value);
    case MR_FLAG_FOLDER:
        return add_folder(builder, flag.name, flag.value);
    case MR_FLAG_SYSTEM_FOLDER: /* compilers pass over one that is absent, and builds count on it */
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
    for (char **word = words; *word; word++) {
        add(builder, g_strdup(*word));
    }
}

/* Those after -- come last, so that one with no value cannot take an option of ours for it. */
static bool add_all(struct builder *builder, const char *own_folder)
{
    const struct mr_compiler *compiler = builder->line->compiler;
    const struct mr_compile_options *options = &compiler->options;
    add(builder, g_strdup(compiler->program));
    if (builder->is_nvcc) {
        add_fixed(builder, compiler->ptx_only ? "-ptx -o " MR_ALIAS_OF_SCRATCH "/" MR_PTX_FILE
                                              : "-cubin -o " MR_ALIAS_OF_SCRATCH "/" MR_CUBIN_FILE);
        add_fixed(builder, "-x cu " MR_ALIAS_OF_SOURCE " --keep --keep-dir=" MR_ALIAS_OF_SCRATCH
                           " -Xcompiler @" MR_ALIAS_OF_SCRATCH "/" HOST_OPTIONS_FILE);
    }
    add(builder, g_strconcat(compiler->ptx_only ? "-arch=compute" : "-arch=sm",
                             strchr(compiler->arch, '_'), NULL));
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
    if (*compiler->headers) {
        add(builder, g_strconcat("-I", compiler->headers, NULL));
        add(builder, g_strconcat("-I", compiler->headers, "/cccl", NULL));
    }
    return ok;
}

bool mr_command_line_make(struct mr_command_line *line, const char *own_folder,
                          struct mr_error *error)
{
    g_autoptr(GString) host_options = g_string_new("");
    struct builder builder = {line, line->compiler->kind == MR_COMPILER_NVCC, host_options, error};
    line->words = g_ptr_array_new_with_free_func(g_free);
    return add_all(&builder, own_folder) &&
           mr_scratch_write(line->scratch, HOST_OPTIONS_FILE, host_options->str, host_options->len,
                            error);
}

void mr_command_line_destroy(struct mr_command_line *line)
{
    if (line->words) {
        g_ptr_array_unref(line->words);
    }
    *line = (struct mr_command_line){0};
}
