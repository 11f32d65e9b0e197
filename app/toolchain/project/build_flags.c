#include "app/toolchain/project/build_flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/text.h"
#include "app/toolchain/command_line.h"
#include "app/toolchain/gpu_arch.h"
#include "app/toolchain/project/compile_commands.h"

#define SWITCHES_ASIDE                                                                             \
    "-c --compile -dw --device-w -cubin --cubin -ptx --ptx -fatbin --fatbin -dlink --device-link " \
    "-link --link -lib --lib -run --run -shared --shared -E --preprocess -M -MM -MD -MMD -MP "     \
    "--generate-dependencies-with-compile --generate-nonsystem-dependencies-with-compile "         \
    "-keep --keep -save-temps --save-temps -dryrun --dryrun -no-compress --no-compress"

enum kind { KEPT, ASIDE, ARCH, MACRO, FOLDER, PATH, OPTIONS_FILE };

/* The flags that take a value. Of a one-letter flag, it may be attached with no equals sign. */
static const char *const with_values[] = {
    [KEPT] = "-Xcompiler --compiler-options -Xptxas --ptxas-options -Xcudafe -Xcicc -std --std "
             "-maxrregcount --maxrregcount -rdc --relocatable-device-code",
    [ASIDE] = "-o --output-file -odir --output-directory -x --x -MF --dependency-output -MT -MQ "
              "--dependency-target-name -l --library -L --library-path -Xlinker --linker-options "
              "-Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xarchive -cudart --cudart "
              "-keep-dir --keep-dir -t --threads -Werror --Werror -compress-mode --compress-mode",
    [ARCH] = "-arch --gpu-architecture -gencode --generate-code -code --gpu-code",
    [MACRO] = "-D --define-macro -U --undefine-macro",
    [FOLDER] = "-I --include-path",
    [PATH] = "-isystem --system-include -include --pre-include -ccbin --compiler-bindir",
    [OPTIONS_FILE] = "-optf --options-file",
};

struct sorter {
    struct mr_build_flags *flags;
    const char *folder; /* where the build's command runs; NULL for what was typed */
    bool is_foreign;    /* the command is not nvcc's, so only macros and folders carry over */
    int card;           /* 0 until it is needed */
    char arch[16];
    int options_files;
    struct mr_error *error;
};

struct flag {
    enum kind kind;
    const char *word, *value;
    int name_length;
    bool takes_next;
};

/* Takes the text over. */
static const char *own(struct sorter *sorter, char *text)
{
    struct mr_build_flags *flags = sorter->flags;
    return mr_text_list_add(&flags->strings, &flags->string_count, text, sorter->error) ? text
                                                                                        : NULL;
}

static bool keep(struct sorter *sorter, struct mr_names *list, char *text)
{
    const char *kept = own(sorter, text);
    mr_names_add(list, kept);
    return kept;
}

static struct flag read_flag(const char *word, const char *next)
{
    int length = (int)strcspn(word, "=");
    for (enum kind kind = KEPT; kind <= OPTIONS_FILE; kind++) {
        if (mr_text_among(word, (size_t)length, with_values[kind])) {
            const char *value = word[length] ? word + length + 1 : next;
            return (struct flag){value ? kind : KEPT, word, value, length, !word[length] && next};
        }
    }
    if (mr_text_starts(word, "-isystem/")) {
        return (struct flag){PATH, word, word + strlen("-isystem"), (int)strlen("-isystem"), false};
    }
    if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
        return (struct flag){word[1] == 'I' ? FOLDER : MACRO, word, word + 2, 2, false};
    }
    const char *dot = word[0] == '-' ? NULL : strrchr(word, '.');
    bool is_input = dot && mr_text_among(dot, strlen(dot), ".cu .c .cc .cpp .cxx .o .a .so");
    bool is_library = mr_text_starts(word, "-L") ||
                      (mr_text_starts(word, "-l") && strcmp(word, "-lineinfo") != 0);
    bool aside = is_input || is_library || mr_text_among(word, strlen(word), SWITCHES_ASIDE);
    return (struct flag){aside ? ASIDE : KEPT, word, NULL, length, false};
}

static bool set_aside(struct sorter *sorter, const struct flag *flag)
{
    char *text = mr_text_format("%s%s%s", flag->word, flag->takes_next ? " " : "",
                                flag->takes_next ? flag->value : "");
    return mr_text_list_add(&sorter->flags->set_aside, &sorter->flags->set_aside_count, text,
                            sorter->error);
}

/* "arch=compute_80,code=[sm_80,sm_86]" has two. "native" and "all" have none, and leave the
 * default. */
static void consider_arches(struct sorter *sorter, const char *value)
{
    const char *prefix = strstr(value, "sm_") ? "sm_" : "compute_";
    for (const char *at = strstr(value, prefix); at; at = strstr(at + 1, prefix)) {
        const char *number = at + strlen(prefix);
        char name[sizeof sorter->arch];
        snprintf(name, sizeof name, "sm_%.*s", (int)MR_MIN(strspn(number, "0123456789af"), 4U),
                 number);
        sorter->card = sorter->card ? sorter->card : mr_gpu_arch_of_first_card();
        sorter->card = sorter->card ? sorter->card : MR_DEFAULT_ARCH;
        if (!*sorter->arch ||
            mr_gpu_arch_distance(mr_gpu_arch_from_name(name), sorter->card) <=
                mr_gpu_arch_distance(mr_gpu_arch_from_name(sorter->arch), sorter->card)) {
            memcpy(sorter->arch, name, sizeof name);
        }
    }
}

/* NOLINTBEGIN(misc-no-recursion): options files nest, up to their limit. */
static bool sort_words(struct sorter *sorter, const char *const *words, size_t count);

static bool sort_options_file(struct sorter *sorter, const char *path)
{
    char **words = NULL;
    size_t count = 0;
    bool ok = mr_options_file_read(path, &sorter->options_files, &words, &count, sorter->error) &&
              sort_words(sorter, (const char *const *)words, count);
    mr_text_list_destroy(words, count);
    return ok;
}

/* As seen from where the build runs. A header or program that is not there is searched for. */
static const char *locate(struct sorter *sorter, const char *name, size_t length)
{
    const char *path =
        sorter->folder && *name != '/'
            ? own(sorter, mr_text_format("%s/%.*s", sorter->folder, (int)length, name))
            : NULL;
    return path && access(path, F_OK) == 0 ? path : own(sorter, strndup(name, length));
}

static bool sort_path(struct sorter *sorter, const struct flag *flag, const char *path)
{
    struct mr_compile_options *options = &sorter->flags->options;
    if (flag->kind == OPTIONS_FILE) {
        return sort_options_file(sorter, path);
    }
    if (flag->kind ==
        FOLDER) { /* builds name folders that are not there, and nvcc passes over them */
        if (*path == '/' && access(path, F_OK) == 0) {
            mr_names_add(&options->includes, path);
        }
        return true;
    }
    return keep(sorter, &options->extra,
                mr_text_format("%.*s=%s", flag->name_length, flag->word, path));
}

/* A path that exists is one path, whatever commas it has. */
static bool sort_paths(struct sorter *sorter, const struct flag *flag)
{
    const char *whole = locate(sorter, flag->value, strlen(flag->value));
    if (!whole || access(whole, F_OK) == 0) {
        return whole && sort_path(sorter, flag, whole);
    }
    bool ok = true;
    for (const char *at = flag->value; ok && *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        const char *path = locate(sorter, at, length);
        ok = path && sort_path(sorter, flag, path);
        at += length;
    }
    return ok;
}

static bool is_overridden(const struct sorter *sorter, const char *macro)
{
    const struct mr_names *typed = &sorter->flags->options.defines;
    size_t length = strcspn(macro, "=");
    for (size_t i = 0; i < typed->count; i++) {
        if (strcspn(typed->items[i], "=") == length &&
            strncmp(typed->items[i], macro, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool sort_flag(struct sorter *sorter, const struct flag *flag)
{
    struct mr_names *extra = &sorter->flags->options.extra;
    bool is_nvccs = sorter->is_foreign && flag->kind < MACRO && !mr_text_starts(flag->word, "-std");
    bool links_late =
        sorter->folder && mr_text_among(flag->word, strlen(flag->word), "-dlto --dlink-time-opt");
    bool is_rdc =
        mr_text_among(flag->word, (size_t)flag->name_length, "-rdc --relocatable-device-code");
    if (is_rdc || mr_text_among(flag->word, strlen(flag->word), "-dc --device-c")) {
        sorter->flags->is_relocatable =
            !is_rdc || !flag->value || strcmp(flag->value, "false") != 0;
        return true;
    }
    if (flag->kind == ASIDE || is_nvccs || links_late) {
        return set_aside(sorter, flag);
    }
    if (flag->kind == ARCH) {
        consider_arches(sorter, flag->value);
        return true;
    }
    if (flag->kind == OPTIONS_FILE || (flag->kind >= FOLDER && sorter->folder)) {
        return sort_paths(sorter, flag);
    }
    if (flag->kind == MACRO && sorter->folder && is_overridden(sorter, flag->value)) {
        return set_aside(sorter, flag);
    }
    return keep(sorter, extra, strdup(flag->word)) &&
           (!flag->takes_next || keep(sorter, extra, strdup(flag->value)));
}

static bool sort_words(struct sorter *sorter, const char *const *words, size_t count)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count && !(sorter->folder && strcmp(words[i], "&&") == 0); i++) {
        struct flag flag = read_flag(words[i], i + 1 < count ? words[i + 1] : NULL);
        ok = sort_flag(sorter, &flag);
        i += flag.takes_next;
    }
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

static bool sort_command(struct sorter *sorter, const struct mr_compile_command *command)
{
    size_t compiler = 0;
    while (compiler < command->count &&
           !mr_text_starts(mr_text_file_name(command->words[compiler]), "nvcc")) {
        compiler++;
    }
    sorter->folder = command->folder;
    sorter->is_foreign = compiler == command->count;
    size_t first = sorter->is_foreign ? 0 : compiler + 1;
    bool ok =
        sort_words(sorter, (const char *const *)command->words + first, command->count - first);
    sorter->folder = NULL;
    sorter->is_foreign = false;
    return ok;
}

static bool sort_entry(struct sorter *sorter, const char *build)
{
    struct mr_build_flags *flags = sorter->flags;
    struct mr_compile_commands commands;
    const struct mr_compile_command *command =
        mr_compile_commands_read(&commands, build, sorter->error)
            ? mr_compile_commands_find(&commands, flags->source, &flags->other_entries,
                                       sorter->error)
            : NULL;
    flags->source =
        command && sort_command(sorter, command) ? own(sorter, strdup(command->file)) : NULL;
    mr_compile_commands_destroy(&commands);
    return flags->source;
}

bool mr_build_flags_read(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                         const char *build, const char *source, struct mr_error *error)
{
    *flags = (struct mr_build_flags){.options = mr_compile_options_copy(typed), .source = source};
    struct mr_compile_options *options = &flags->options;
    struct sorter sorter = {.flags = flags, .error = error};
    options->extra.count = 0;
    if (build && !sort_entry(&sorter, build)) {
        return false;
    }
    char of_build[sizeof sorter.arch];
    memcpy(of_build, sorter.arch, sizeof of_build);
    *sorter.arch = '\0';
    if (!sort_words(&sorter, typed->extra.items, typed->extra.count)) {
        return false;
    }
    const char *arch = *sorter.arch ? sorter.arch : of_build;
    if (typed->arch || !*arch) {
        return true;
    }
    options->arch = own(&sorter, strdup(arch));
    return options->arch;
}

void mr_build_flags_destroy(struct mr_build_flags *flags)
{
    mr_compile_options_destroy(&flags->options);
    mr_text_list_destroy(flags->set_aside, flags->set_aside_count);
    mr_text_list_destroy(flags->strings, flags->string_count);
    *flags = (struct mr_build_flags){0};
}

void mr_build_flags_say(const struct mr_build_flags *flags)
{
    if (flags->other_entries > 0) {
        fprintf(stderr, "mandelroll: the build compiles %s %zu times; the first command is used\n",
                mr_text_file_name(flags->source), flags->other_entries + 1);
    }
    for (size_t i = 0; i < flags->set_aside_count; i++) {
        fprintf(stderr, "%s%s%s", i == 0 ? "mandelroll: set aside: " : " ", flags->set_aside[i],
                i + 1 == flags->set_aside_count ? "\n" : "");
    }
}
