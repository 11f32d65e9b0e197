#include "app/tools/tune/seen_compiles.h"

#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/flags/words.h"

/* As PyTorch writes them. */
#define NINJA_FLAGS "^cuda_cflags = (.*)\\n+cuda_post_cflags = ?(.*)$"
#define NINJA_SOURCE "^build .*: cuda_compile (.+)$"

static void clear(void *item)
{
    struct mr_seen_compile *compile = item;
    g_free(compile->text);
    g_free(compile->command.folder);
    g_strfreev(compile->command.words);
    g_free(compile->nvrtc);
}

static void add(GArray *compiles, struct mr_seen_compile compile)
{
    for (char **word = compile.command.words; *word; word++) {
        compile.is_for_torch |= g_str_has_prefix(*word, "-DTORCH_EXTENSION_NAME");
    }
    g_array_append_val(compiles, compile);
}

static void add_command(GArray *compiles, const struct mr_record *source,
                        const struct mr_record *command)
{
    const char *folder = mr_record_payload(command);
    const char *compiler = folder + strlen(folder) + 1;
    bool is_nvcc = strcmp(compiler, "nvcc") == 0;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, is_nvcc ? "nvcc" : "nvrtc");
    for (const char *word = compiler; (word += strlen(word) + 1) < folder + command->size;) {
        g_strv_builder_add(words, word);
    }
    add(compiles, (struct mr_seen_compile){g_strdup(mr_record_payload(source)),
                                           {g_strdup(folder), .words = g_strv_builder_end(words)},
                                           .nvrtc = is_nvcc ? NULL : g_strdup(compiler)});
}

static GMatchInfo *match_lines(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

/* Ninja writes `$` before a space, a colon or a `$`. The caller frees the result. */
static char *expand_for_ninja(const GMatchInfo *match, const char *groups)
{
    g_autoptr(GRegex) escape = g_regex_new("\\$([ :$])", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_match_info_expand_references(match, groups, NULL);
    return g_regex_replace(escape, text, -1, 0, "\\1", 0, NULL);
}

/* PyTorch compiles an extension only once, but keeps its source and flags in its build folder. */
static void add_ninja(GArray *compiles, const char *path)
{
    struct mr_error ignored;
    g_autofree char *build = mr_source_file_read(path, &ignored);
    g_autoptr(GMatchInfo) flags = match_lines(NINJA_FLAGS, build ? build : "");
    if (!g_match_info_matches(flags)) {
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *line = expand_for_ninja(flags, "nvcc \\1 \\2");
    g_auto(GStrv) words = mr_words_split_shell(line, &ignored);
    g_autoptr(GMatchInfo) source = match_lines(NINJA_SOURCE, build);
    for (; words && g_match_info_matches(source); g_match_info_next(source, NULL)) {
        g_autofree char *name = expand_for_ninja(source, "\\1");
        g_autofree char *file = g_canonicalize_filename(name, folder);
        char *text = mr_source_file_read(file, &ignored);
        if (text) {
            add(compiles, (struct mr_seen_compile){
                              text, {g_strdup(folder), .words = g_strdupv(words)}, NULL, false});
        }
    }
}

GArray *mr_seen_compiles_read(struct mr_records journal)
{
    GArray *compiles = g_array_new(false, false, sizeof(struct mr_seen_compile));
    g_array_set_clear_func(compiles, clear);
    MR_EACH_RECORD (ninja, journal, MR_RECORD_NINJA) {
        add_ninja(compiles, mr_record_payload(ninja));
    }
    /* NVRTC uses a program's address again, so a command has the last source before it. */
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const struct mr_record *next = mr_record_next(journal, NULL, MR_RECORD_SOURCE);
    MR_EACH_RECORD (command, journal, MR_RECORD_COMMAND) {
        for (; next && next < command; next = mr_record_next(journal, next, MR_RECORD_SOURCE)) {
            g_ptr_array_add(sources, (void *)next);
        }
        for (guint i = sources->len; i-- > 0;) {
            const struct mr_record *source = sources->pdata[i];
            if (source->process == command->process && source->address == command->address) {
                add_command(compiles, source, command);
                break;
            }
        }
    }
    return compiles;
}
