#include "app/tools/analysis/loop_macros.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/analysis.h"
#include "app/tools/source/source_file.h"

#define MAX_DEPTH 32
#define MAX_STEPS 10000 /* of one use: macros that each use another twice grow without bounds */
#define MAX_BYTES (1U << 20)

#define WRITES_LOOP "\\b(for|(no)?unroll)\\b|\\bwhile\\b(?! *\\( *(0|false) *\\))"
#define INCLUDE "^[ \\t]*#[ \\t]*include[ \\t]*[\"<]([^\">\\n]+)"

struct definition {
    GPtrArray *parameters; /* NULL if it has no list of them */
    char *body;            /* on one line; NULL if the macro is to stay as it is */
    bool is_active;        /* it is being expanded, and so is not expanded again */
};

struct expansion {
    GHashTable *definitions;
    int depth, steps;
};

static void free_definition(void *data)
{
    struct definition *definition = data;
    g_clear_pointer(&definition->parameters, g_ptr_array_unref);
    g_free(definition->body);
    g_free(definition);
}

/* The length of the word, quoted text or single character that starts the text. */
static size_t piece_length(const char *text)
{
    if (*text != '"' && *text != '\'') {
        return MR_MAX(mr_source_word_length(text), 1U);
    }
    size_t length = 1;
    while (text[length] && text[length] != *text && text[length] != '\n') {
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    }
    return length + (text[length] == *text);
}

/* The text on one line, without comments. For no `end`, it runs to the end of its directive. */
static char *flatten(const char *text, const char *end)
{
    GString *line = g_string_new("");
    while (*text && (end ? text < end : *text != '\n' && *text != '\r')) {
        const char *next = text + piece_length(text);
        bool is_blank = true;
        if (mr_text_starts(text, "/*")) {
            next = strstr(text + 2, "*/") ? strstr(text + 2, "*/") + 2 : text + strlen(text);
        } else if (text[0] == '/' && text[1] == '/') {
            next = text + strcspn(text, "\r\n");
        } else if (*text == '\\') {
            next += strspn(next, "\r");
            next += *next == '\n';
        } else {
            is_blank = g_ascii_isspace(*text);
        }
        g_string_append_len(line, is_blank ? " " : text, is_blank ? 1 : next - text);
        text = next;
    }
    return g_string_free(line, FALSE);
}

/* Splits the list that `*text` opens at its commas, and moves past it. NULL if it does not end. */
static GPtrArray *take_list(const char **text)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    const char *start = *text + 1;
    int depth = 0;
    for (const char *at = start; *at; at += piece_length(at)) {
        if (depth == 0 && (*at == ',' || *at == ')')) {
            g_ptr_array_add(items, g_strstrip(g_strndup(start, (size_t)(at - start))));
            start = at + 1;
        }
        depth += (*at == '(') - (*at == ')');
        if (depth < 0) {
            *text = start;
            return g_steal_pointer(&items);
        }
    }
    return NULL;
}

static void add_definition(GHashTable *definitions, const struct mr_define *define)
{
    g_autofree char *line = flatten(define->name.text + define->name.length, NULL);
    const char *body = line;
    struct definition *definition = g_new0(struct definition, 1);
    definition->parameters = *body == '(' ? take_list(&body) : NULL;
    definition->body = g_strstrip(g_strdup(body));
    char *name = g_strndup(define->name.text, define->name.length);
    const struct definition *other = g_hash_table_lookup(definitions, name);
    /* A value under an #if may be a default, which the build's -D replaced. */
    bool is_default = define->name.branch_first && define->is_constant && !definition->parameters;
    if (is_default || (other && g_strcmp0(other->body, definition->body) != 0)) {
        g_clear_pointer(&definition->body, g_free);
    }
    g_hash_table_replace(definitions, name, definition);
}

static char *find_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
}

/* A binary does not record its -I folders, so those above the file are tried, with their include/.
 */
static char *find_header(const struct mr_compiled *compiled, const char *includer, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(includer);
    char *found = find_in(*name == '/' ? "/" : folder, name);
    const GPtrArray *given = compiled->aliases.folders;
    for (guint i = 0; !found && given && i < given->len; i++) {
        found = find_in(given->pdata[i], name);
    }
    for (; !found && compiled->is_prebuilt && strchr(folder, '/'); *strrchr(folder, '/') = '\0') {
        g_autofree char *include = g_build_filename(folder, "include", NULL);
        found = find_in(folder, name);
        found = found ? found : find_in(include, name);
    }
    return found;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

/* Reads the macros of a file and of its headers, once. `text` may be NULL for a file on disk. */
static const struct mr_source *read_file(struct mr_loop_macros *macros, const char *path,
                                         const char *text, int depth)
{
    const struct mr_source *file = mr_sources_find(&macros->files, path);
    struct mr_error ignored;
    g_autofree char *read = file || text ? NULL : mr_source_file_read(path, &ignored);
    if (file || (!text && !read)) {
        return file;
    }
    file = mr_sources_add(&macros->files, path, text ? text : read);
    for (size_t i = 0; i < file->define_count; i++) {
        add_definition(macros->definitions, &file->defines[i]);
    }
    g_autoptr(GRegex) include = g_regex_new(INCLUDE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, file->text, 0, &match);
         depth < MAX_DEPTH && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *header = find_header(macros->compiled, path, name);
        if (header && !mr_analysis_is_system_header(header)) {
            read_file(macros, header, NULL, depth + 1);
        }
    }
    return file;
}

static void expand(struct expansion *expansion, GString *out, const char *text);

/* The argument for a word of the macro's body, for the caller to free; NULL if it is no parameter.
 */
static char *argument_for(const GPtrArray *parameters, const GPtrArray *arguments, const char *word)
{
    bool is_rest = strcmp(word, "__VA_ARGS__") == 0;
    for (guint i = 0; parameters && i < parameters->len; i++) {
        if (strcmp(parameters->pdata[i], is_rest ? "..." : word) == 0) {
            GString *text = g_string_new("");
            for (guint k = i; k < arguments->len && (k == i || is_rest); k++) {
                g_string_append_printf(text, k > i ? ", %s" : "%s", (char *)arguments->pdata[k]);
            }
            return g_string_free(text, FALSE);
        }
    }
    return NULL;
}

/* The macro's body with its arguments put in, and # and ## applied. */
static char *substitute(struct expansion *expansion, const struct definition *definition,
                        const GPtrArray *arguments)
{
    GString *out = g_string_new("");
    for (const char *at = definition->body; *at && out->len < MAX_BYTES;) {
        size_t hashes = strspn(at, "#");
        at += hashes ? hashes + strspn(at + hashes, " ") : 0;
        g_autofree char *word = g_strndup(at, *at ? piece_length(at) : 0);
        at += strlen(word);
        bool is_pasted = g_str_has_prefix(at + strspn(at, " "), "##");
        at += is_pasted ? strspn(at, " ") : 0;
        g_autofree char *argument = argument_for(definition->parameters, arguments, word);
        if (argument && hashes == 1) {
            g_autofree char *escaped = g_strescape(argument, NULL);
            g_string_append_printf(out, "\"%s\"", escaped);
        } else if (argument && hashes == 0 && !is_pasted) {
            expand(expansion, out, argument);
        } else {
            g_string_append(out, argument ? argument : word);
        }
    }
    return g_string_free(out, FALSE);
}

/* Appends the text with its macros expanded. `steps` passes MAX_STEPS if that is given up. */
static void expand(struct expansion *expansion, GString *out, const char *text)
{
    bool is_too_deep = ++expansion->depth > MAX_DEPTH;
    while (*text && expansion->steps <= MAX_STEPS) {
        g_autofree char *word = g_strndup(text, piece_length(text));
        text += strlen(word);
        struct definition *definition = g_hash_table_lookup(expansion->definitions, word);
        bool expands = definition && definition->body && !definition->is_active;
        const char *list = text + strspn(text, " ");
        g_autoptr(GPtrArray) arguments =
            expands && definition->parameters && *list == '(' ? take_list(&list) : NULL;
        if (!expands || (definition->parameters && !arguments)) {
            g_string_append(out, word);
            continue;
        }
        text = arguments ? list : text;
        expansion->steps += is_too_deep || out->len > MAX_BYTES ? MAX_STEPS + 1 : 1;
        g_autofree char *body = substitute(expansion, definition, arguments);
        definition->is_active = true;
        expand(expansion, out, body);
        definition->is_active = false;
    }
    expansion->depth--;
}
/* NOLINTEND(misc-no-recursion) */

char *mr_loop_macros_expand(struct mr_loop_macros *macros, const char *path, const char *text)
{
    const struct mr_compiled *compiled = macros->compiled;
    if (!macros->definitions) {
        macros->definitions =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_definition);
        if (compiled->aliases.source && strcmp(compiled->aliases.source, path) != 0) {
            read_file(macros, compiled->aliases.source, compiled->text, 0);
        }
    }
    const struct mr_source *file = read_file(macros, path, text, 0);
    g_autoptr(GRegex) writes_loop = g_regex_new(WRITES_LOOP, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) result = g_string_new("");
    const char *done = file->text;
    for (size_t at = 0; at < file->token_count; at++) {
        const struct mr_token *token = &file->tokens[at];
        if (token->kind != MR_TOKEN_NAME) {
            continue;
        }
        g_autofree char *name = g_strndup(token->text, token->length);
        const struct definition *definition = g_hash_table_lookup(macros->definitions, name);
        if (!definition || (definition->parameters && !mr_source_is(file, at + 1, "("))) {
            continue;
        }
        size_t last = definition->parameters ? MR_MAX(token[1].partner, at) : at;
        const char *end = file->tokens[last].text + file->tokens[last].length;
        g_autofree char *use = flatten(token->text, end);
        g_autoptr(GString) expanded = g_string_new("");
        struct expansion expansion = {.definitions = macros->definitions};
        expand(&expansion, expanded, use);
        /* A loop that is written out in the arguments keeps its own lines. */
        if (expansion.steps <= MAX_STEPS && !g_regex_match(writes_loop, use, 0, NULL) &&
            g_regex_match(writes_loop, expanded->str, 0, NULL) && !strchr(use, '#')) {
            g_string_append_printf(result, "%.*s%s", (int)(token->text - done), done,
                                   expanded->str);
            for (uint32_t line = token->line; line < file->tokens[last].line; line++) {
                g_string_append_c(result, '\n');
            }
            done = end;
            at = last;
        }
    }
    return done == file->text ? NULL : g_strconcat(result->str, done, NULL);
}

void mr_loop_macros_destroy(struct mr_loop_macros *macros)
{
    g_clear_pointer(&macros->definitions, g_hash_table_unref);
    mr_sources_destroy(&macros->files);
}
