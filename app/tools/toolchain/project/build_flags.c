#include "app/tools/toolchain/project/build_flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/console.h"
#include "app/support/text.h"
#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/flags/nvcc_flags.h"
#include "app/tools/toolchain/flags/words.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "render/support/text_file.h"

#define MAX_OPTIONS_FILE_BYTES (1U << 20)
#define MAX_OPTIONS_FILES 32

/* Which program the words were written for. Only nvcc splits a value at its commas. */
enum dialect { FOR_NVCC, FOR_NVRTC, FOR_CLANG, FOR_HOST_COMPILER };

struct sorter {
    struct mr_build_flags *flags;
    const char *folder; /* where the build's command runs; NULL for the user's own flags */
    enum dialect dialect;
    bool uses_nvrtc;
    int card; /* 0 until it is needed */
    const char *arch;
    int options_files;
    struct mr_error *error;
};

/* Frees the text, and gives its interned copy. */
static const char *intern(char *text)
{
    g_autofree char *taken = text;
    return g_intern_string(taken);
}

/* Keeps a flag and its value as one word, in the short spelling. */
static void keep(struct sorter *sorter, const char *name, const char *value)
{
    mr_names_add(&sorter->flags->options.extra,
                 intern(g_strconcat(name, name[2] ? "=" : "", value, NULL)));
}

static void keep_as_written(struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    mr_names_add(&sorter->flags->options.extra,
                 intern(g_strjoin("=", flag->word, flag->takes_next ? flag->value : NULL, NULL)));
}

static void set_aside(struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    g_string_append_printf(sorter->flags->set_aside, " %s", flag->word);
    if (flag->takes_next && flag->value) {
        g_string_append_printf(sorter->flags->set_aside, " %s", flag->value);
    }
}

/* Lower is better. sm_100a beats sm_100 on an sm_100 card, but runs on no other card. */
static int arch_distance(const char *arch, int card)
{
    int number = mr_gpu_arch_from_name(arch);
    return 2 * mr_gpu_arch_distance(number, card) + !strpbrk(arch, "af") +
           (strchr(arch, 'a') && number != card ? 2 * MR_ARCH_FAR : 0);
}

/* "arch=compute_80,code=[sm_80,sm_86]" names two. "native" and "all" name none. */
static void consider_arches(struct sorter *sorter, const char *value)
{
    const char *virtual = strstr(value, "compute_");
    bool is_family = virtual && virtual[strlen("compute_") +
                                        strspn(virtual + strlen("compute_"), "0123456789")] == 'f';
    const char *prefix = strstr(value, "sm_") ? "sm_" : "compute_";
    for (const char *at = strstr(value, prefix); at; at = strstr(at + 1, prefix)) {
        char *end = NULL;
        long number = strtol(at + strlen(prefix), &end, 10);
        const char *suffix = *end == 'a' ? "a" : *end == 'f' || is_family ? "f" : "";
        const char *arch = intern(g_strdup_printf("sm_%ld%s", number, suffix));
        sorter->card = sorter->card ? sorter->card : mr_gpu_arch_of_first_card();
        sorter->card = sorter->card ? sorter->card : MR_DEFAULT_ARCH;
        if (!sorter->arch ||
            arch_distance(arch, sorter->card) <= arch_distance(sorter->arch, sorter->card)) {
            sorter->arch = arch;
        }
    }
}

/* Translates a standard as clang or gcc names it into the nearest that nvcc knows. */
static const char *standard_for_nvcc(const struct sorter *sorter, const char *value)
{
    static const char *const names[][2] = {{"98 03", "c++03"},
                                           {"0x 11", "c++11"},
                                           {"1y 14", "c++14"},
                                           {"1z 17", "c++17"},
                                           {"2a 20 2b 23 2c 26", "c++20"}};
    const char *year = sorter->dialect == FOR_CLANG || g_str_has_prefix(value, "gnu++")
                           ? strstr(value, "++")
                           : NULL;
    for (size_t i = 0; year && i < MR_COUNT(names); i++) {
        if (mr_text_among(year + 2, strlen(year + 2), names[i][0])) {
            return names[i][1];
        }
    }
    return value;
}

static bool is_overridden(const struct sorter *sorter, const char *macro)
{
    const struct mr_names *typed = &sorter->flags->options.defines;
    size_t length = strcspn(macro, "=");
    for (size_t i = 0; sorter->folder && i < typed->count; i++) {
        if (strcspn(typed->items[i], "=") == length &&
            strncmp(typed->items[i], macro, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Resolves a name from the build's folder. A name that is not found there stays as it is. */
static const char *locate(struct sorter *sorter, const char *name)
{
    const char *path = sorter->folder && *name != '/'
                           ? intern(g_build_filename(sorter->folder, name, NULL))
                           : NULL;
    return path && access(path, F_OK) == 0 ? path : g_intern_string(name);
}

/* NOLINTBEGIN(misc-no-recursion): options files nest, up to their limit. */
static bool sort_words(struct sorter *sorter, const char *const *words);

static bool sort_options_file(struct sorter *sorter, const char *name, const char *path)
{
    struct mr_error *error = sorter->error;
    if (++sorter->options_files > MAX_OPTIONS_FILES) {
        return MR_FAIL(error, "%s %s: the limit is %d such files", name, path, MAX_OPTIONS_FILES);
    }
    g_autofree char *text = mr_text_file_read(path, MAX_OPTIONS_FILE_BYTES, error);
    g_auto(GStrv) words = !text          ? NULL
                          : *name == '@' ? mr_words_split_shell(text, error)
                                         : mr_words_split_list(text, " \t\r\n", false);
    return words ? sort_words(sorter, (const char *const *)words)
                 : MR_FAIL(error, "%s %s: %s", name, path, error->message);
}

/*
 * Sorts the value of -Xcompiler, -Xptxas or the like. nvcc gives the value to a shell, which takes
 * off quotes such as those of PyTorch's '-fPIC'.
 */
static bool sort_forwarded(struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    g_auto(GStrv) parts = mr_words_split_list(flag->value, ",", true);
    g_autofree char *line = g_strjoinv(" ", parts);
    g_auto(GStrv) words = mr_words_split_shell(line, sorter->error);
    if (!words) {
        return MR_FAIL(sorter->error, "%s: %s", flag->name, sorter->error->message);
    }
    if (flag->kind == MR_FLAG_TOOL_OPTIONS) {
        for (char **word = words; *word; word++) {
            keep(sorter, flag->name, *word);
        }
        return true;
    }
    enum dialect outer = sorter->dialect;
    sorter->dialect = FOR_HOST_COMPILER;
    bool ok = sort_words(sorter, (const char *const *)words);
    sorter->dialect = outer;
    return ok;
}

/* One macro or one path. */
static bool sort_item(struct sorter *sorter, const struct mr_nvcc_flag *flag, const char *item)
{
    const char *value = flag->kind == MR_FLAG_MACRO ? item : locate(sorter, item);
    if (flag->kind == MR_FLAG_OPTIONS_FILE) {
        return sort_options_file(sorter, flag->name, value);
    }
    if (flag->kind == MR_FLAG_MACRO && is_overridden(sorter, value)) {
        g_string_append_printf(sorter->flags->set_aside, " %s%s", flag->name, value);
    } else if (flag->kind != MR_FLAG_FOLDER || !sorter->folder) {
        keep(sorter, flag->name, value);
    } else if (*value == '/' && access(value, F_OK) == 0) { /* builds list missing folders */
        mr_names_add(&sorter->flags->options.includes, value);
    }
    return true;
}

/* Splits a flag's value at commas, as nvcc does, unless the whole value is a path that exists. */
static bool sort_list(struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    bool is_macro = flag->kind == MR_FLAG_MACRO;
    if (sorter->dialect != FOR_NVCC || !*flag->value ||
        (!is_macro && access(locate(sorter, flag->value), F_OK) == 0)) {
        return sort_item(sorter, flag, flag->value);
    }
    g_auto(GStrv) items = mr_words_split_list(flag->value, ",", is_macro);
    bool ok = true;
    for (char **item = items; ok && *item; item++) {
        ok = sort_item(sorter, flag, *item);
    }
    return ok;
}

static bool is_unused(const struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    if (sorter->dialect == FOR_CLANG) {
        return flag->kind < MR_FLAG_OPTIONS_FILE && flag->kind != MR_FLAG_ARCH &&
               flag->kind != MR_FLAG_STANDARD;
    }
    bool links_late = mr_text_among(flag->word, strlen(flag->word), "-dlto --dlink-time-opt");
    bool is_for_other = sorter->uses_nvrtc != (sorter->dialect == FOR_NVRTC);
    return flag->kind == MR_FLAG_UNUSED || (sorter->uses_nvrtc && flag->needs_nvcc) ||
           (sorter->folder && flag->kind == MR_FLAG_UNKNOWN && (is_for_other || links_late));
}

static bool sort_flag(struct sorter *sorter, const struct mr_nvcc_flag *flag)
{
    if (is_unused(sorter, flag)) {
        set_aside(sorter, flag);
        return true;
    }
    if (flag->kind <= MR_FLAG_PLAIN) {
        keep_as_written(sorter, flag);
        return true;
    }
    if (flag->kind == MR_FLAG_RELOCATABLE) {
        sorter->flags->is_relocatable = g_strcmp0(flag->value, "false") != 0;
        return true;
    }
    if (!flag->value) {
        return MR_FAIL(sorter->error, "%.60s needs a value", flag->word);
    }
    switch (flag->kind) {
    case MR_FLAG_ARCH:
        consider_arches(sorter, flag->value);
        return true;
    case MR_FLAG_STANDARD:
        keep(sorter, flag->name, standard_for_nvcc(sorter, flag->value));
        return true;
    case MR_FLAG_HOST_OPTIONS:
    case MR_FLAG_TOOL_OPTIONS:
        return sort_forwarded(sorter, flag);
    default:
        return sort_list(sorter, flag);
    }
}

/* The words end with a NULL. */
static bool sort_words(struct sorter *sorter, const char *const *words)
{
    bool ok = true;
    for (; ok && words && *words && !(sorter->folder && strcmp(*words, "&&") == 0); words++) {
        struct mr_nvcc_flag flag = mr_nvcc_flag_read(words[0], words[1]);
        if (sorter->dialect == FOR_CLANG && strcmp(*words, "-Werror") == 0) {
            flag.takes_next = false; /* only nvcc's has a value */
        }
        if (sorter->dialect != FOR_HOST_COMPILER || (flag.kind >= MR_FLAG_MACRO && flag.value)) {
            ok = sort_flag(sorter, &flag);
            words += flag.takes_next && flag.value;
        } else if (sorter->uses_nvrtc) {
            g_string_append_printf(sorter->flags->set_aside, " -Xcompiler=%s", *words);
        } else {
            keep(sorter, "-Xcompiler", *words);
        }
    }
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

/* A launcher such as ccache may stand before nvcc. */
static bool sort_command(struct sorter *sorter, const struct mr_compile_command *command)
{
    const char *const *words = (const char *const *)command->words;
    sorter->folder = command->folder;
    sorter->dialect = FOR_CLANG;
    for (const char *const *word = words; *word && sorter->dialect == FOR_CLANG; word++) {
        bool is_nvrtc = strcmp(*word, "nvrtc") == 0;
        if (is_nvrtc || (g_str_has_prefix(basename(*word), "nvcc") &&
                         mr_nvcc_flag_read(*word, NULL).kind == MR_FLAG_UNKNOWN)) {
            sorter->dialect = is_nvrtc ? FOR_NVRTC : FOR_NVCC;
            words = word + 1;
        }
    }
    return sort_words(sorter, words);
}

/* `command` is NULL if there is no build. */
static bool sort_all(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                     const struct mr_compile_command *command, int card, struct mr_error *error)
{
    struct mr_compile_options without_extra = *typed;
    without_extra.extra.count = 0;
    flags->options = mr_compile_options_copy(&without_extra);
    flags->set_aside = g_string_new("");
    flags->source = command ? g_intern_string(command->file) : flags->source;
    struct sorter sorter = {flags, .uses_nvrtc = mr_compiler_kind_for(typed) == MR_COMPILER_NVRTC,
                            .card = card, .error = error};
    if (command && !sort_command(&sorter, command)) {
        return false;
    }
    sorter.folder = NULL;
    bool runs = !card || !sorter.arch || arch_distance(sorter.arch, card) < 2 * MR_ARCH_FAR;
    const char *of_build = runs ? sorter.arch : NULL;
    sorter.arch = NULL;
    sorter.dialect = sorter.uses_nvrtc ? FOR_NVRTC : FOR_NVCC;
    bool ok = sort_words(&sorter, typed->extra.items);
    flags->options.arch = typed->arch ? typed->arch : sorter.arch ? sorter.arch : of_build;
    return ok;
}

bool mr_build_flags_read(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                         const char *build, const char *source, int card, struct mr_error *error)
{
    *flags = (struct mr_build_flags){.source = source};
    struct mr_compile_commands commands = {0};
    const struct mr_compile_command *command =
        build && mr_compile_commands_read(&commands, build, error)
            ? mr_compile_commands_find(&commands, source, &flags->other_entries, error)
            : NULL;
    bool ok = (command || !build) && sort_all(flags, typed, command, card, error);
    mr_compile_commands_destroy(&commands);
    return ok;
}

bool mr_build_flags_read_command(struct mr_build_flags *flags,
                                 const struct mr_compile_options *typed,
                                 const struct mr_compile_command *command, int card,
                                 struct mr_error *error)
{
    *flags = (struct mr_build_flags){0};
    return sort_all(flags, typed, command, card, error);
}

void mr_build_flags_destroy(struct mr_build_flags *flags)
{
    mr_compile_options_destroy(&flags->options);
    if (flags->set_aside) {
        g_string_free(flags->set_aside, true);
    }
    *flags = (struct mr_build_flags){0};
}

void mr_build_flags_say(const struct mr_build_flags *flags)
{
    if (flags->other_entries > 0) {
        mr_say("the build compiles %s %zu times; the first command is used",
               basename(flags->source), flags->other_entries + 1);
    }
    if (flags->set_aside->len > 0) {
        mr_say("set aside:%s", flags->set_aside->str);
    }
}
