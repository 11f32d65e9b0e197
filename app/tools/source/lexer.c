/* Cuts a source into tokens, and reads its unroll pragmas, #defines and #if branches. */
#include "app/tools/source/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/sorted.h"
#include "app/support/text.h"
#include "kernels/portable.h"

#define MAX_NESTING 256
#define ROLLED_MACRO "MR_ROLLED" /* our own kernels' name for #pragma unroll 1 */
#define LONG_SIGNS "<<= >>= ++ -- += -= *= /= %= &= |= ^= == != <= >= && || -> :: << >>"

struct branch {
    size_t first_token, first_pragma, bracket_count;
    uint32_t line;
    bool is_guard;
};

struct lexer {
    struct mr_source *source;
    const char *at;
    uint32_t line;
    GArray *tokens, *pragmas, *defines;
    size_t brackets[MAX_NESTING], bracket_count;
    struct branch branches[MAX_NESTING];
    size_t branch_count;
};

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

size_t mr_source_word_length(const char *text)
{
    size_t length = 0;
    while (is_name_part(text[length])) {
        length++;
    }
    return length;
}

static bool starts_comment(const char *text)
{
    return mr_text_starts(text, "//") || mr_text_starts(text, "/*");
}

static void move_to(struct lexer *lexer, const char *end)
{
    for (; lexer->at < end; lexer->at++) {
        lexer->line += *lexer->at == '\n';
    }
}

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

/* Where the line ends, with the lines that continue it. A lone CR ends it too: see script_layout.h.
 */
static const char *line_end(const char *at, bool skips_comments)
{
    while (*at && *at != '\n' && *at != '\r') {
        skips_comments &= !mr_text_starts(at, "//");
        at = skips_comments && mr_text_starts(at, "/*") ? past(at + 2, "*/")
             : mr_text_starts(at, "\\\r\n")             ? at + 3
                                                        : at + 1 + mr_text_starts(at, "\\\n");
    }
    return at;
}

/* Skips any of the characters, and the backslashes that continue a line. */
static const char *skip(const char *at, const char *characters)
{
    while (mr_text_starts(at += strspn(at, characters), "\\\n") || mr_text_starts(at, "\\\r\n")) {
        at = strchr(at, '\n') + 1;
    }
    return at;
}

/* Fills in `asked` and `factor` from the text that follows the word "unroll". */
static void read_factor(struct mr_unroll_pragma *pragma, const char *text)
{
    text = skip(text, " \t(");
    size_t length = mr_source_word_length(text);
    const char *end = skip(text + length, " \t)");
    bool is_alone = strchr("\r\n\"", *end) || starts_comment(end);
    long number = is_alone && strspn(text, "0123456789") == length ? strtol(text, NULL, 10) : 0;
    pragma->asked = is_alone && length == 0 ? MR_ASKED_FULL
                    : number > 0            ? number
                                            : MR_ASKED_UNREADABLE;
    pragma->factor = is_alone && length > 0 && !isdigit((unsigned char)*text) ? text : NULL;
}

/* Notes the pragma from the lexer's place to `end`, if its words are about unrolling. */
static void read_pragma(struct lexer *lexer, const char *words, const char *end)
{
    struct mr_unroll_pragma pragma = {lexer->at, (size_t)(end - lexer->at), words,
                                      .next_token = lexer->tokens->len};
    if (mr_text_starts(words, "unroll")) {
        read_factor(&pragma, words + strlen("unroll"));
    } else if (mr_text_starts(words, ROLLED_MACRO)) {
        pragma.asked = 1;
    } else if (!mr_text_starts(words, "nounroll")) {
        return;
    }
    g_array_append_val(lexer->pragmas, pragma);
}

static void close_branch(struct lexer *lexer)
{
    const struct branch *branch = &lexer->branches[--lexer->branch_count];
    for (size_t i = branch->first_token; !branch->is_guard && i < lexer->source->token_count; i++) {
        struct mr_token *token = &lexer->source->tokens[i];
        if (token->branch_first == 0) {
            token->branch_first = branch->line;
            token->branch_last = lexer->line;
        }
    }
    for (size_t i = branch->first_pragma; i < lexer->pragmas->len; i++) {
        uint32_t *last = &g_array_index(lexer->pragmas, struct mr_unroll_pragma, i).branch_last;
        *last = *last ? *last : lexer->line;
    }
}

/* A word in the value that starts with a small letter is taken for a variable's name. */
static void read_define(struct lexer *lexer, const char *name, const char *end)
{
    struct mr_define define = {{.text = name, .length = (uint32_t)mr_source_word_length(name)},
                               .is_constant = true};
    for (size_t i = 0; i < lexer->branch_count; i++) {
        if (!lexer->branches[i].is_guard) {
            define.name.branch_first = lexer->branches[i].line;
        }
    }
    const char *at = name + define.name.length;
    const char *value = at + strspn(at, " \t");
    bool has_parameters = at == value;
    for (; at < end && !starts_comment(at); at++) {
        define.is_constant &= !islower((unsigned char)*at) || is_name_part(at[-1]) || at[-1] == '.';
    }
    while (at > value && isspace((unsigned char)at[-1])) {
        at--;
    }
    define.value_length = (size_t)(at - value);
    bool is_plain = !has_parameters && at > value && !memchr(value, '\n', define.value_length);
    define.value = is_plain ? value : NULL;
    g_array_append_val(lexer->defines, define);
}

/* An #ifndef is an include guard, unless it is followed by a default such as `#define N 8`. */
static bool is_guard(const char *end)
{
    const char *next = past(end, "define");
    next += strspn(next, " \t");
    next += mr_source_word_length(next);
    return !isdigit((unsigned char)next[strspn(next, " \t(")]);
}

static void read_directive(struct lexer *lexer)
{
    const char *word = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    const char *rest = skip(word + length, " \t");
    const char *end = line_end(rest, true);
    if (mr_text_among(word, length, "pragma")) {
        read_pragma(lexer, rest, end);
    } else if (mr_text_among(word, length, "define")) {
        read_define(lexer, rest, end);
    }
    if (mr_text_among(word, length, "else elif endif") && lexer->branch_count > 0) {
        close_branch(lexer);
        if (!mr_text_among(word, length, "endif")) { /* two branches may open the same block */
            lexer->bracket_count =
                MR_MIN(lexer->bracket_count, lexer->branches[lexer->branch_count].bracket_count);
        }
    }
    if (mr_text_among(word, length, "if ifdef ifndef else elif") &&
        lexer->branch_count < MAX_NESTING) {
        size_t count = lexer->source->token_count;
        lexer->branches[lexer->branch_count++] =
            (struct branch){count, lexer->pragmas->len, lexer->bracket_count, lexer->line,
                            count == 0 && mr_text_among(word, length, "ifndef") && is_guard(end)};
    }
    move_to(lexer, end);
}

static const char *token_end(const char *at, enum mr_token_kind *kind)
{
    const char *end = at + 1;
    if (mr_text_starts(at, "R\"(")) {
        *kind = MR_TOKEN_QUOTED;
        return past(at, ")\"");
    }
    if (*at == '"' || *at == '\'') {
        *kind = MR_TOKEN_QUOTED;
        while (*end && *end != *at && *end != '\n' && *end != '\r') {
            end += 1 + (end[0] == '\\' && end[1]);
        }
        return end + (*end == *at);
    }
    if (isdigit((unsigned char)*at) || (*at == '.' && isdigit((unsigned char)at[1]))) {
        *kind = MR_TOKEN_NUMBER;
        while (is_name_part(*end) || *end == '.' || *end == '\'' ||
               ((*end == '-' || *end == '+') && strchr("eEpP", end[-1]))) {
            end++;
        }
        return end;
    }
    if (is_name_part(*at)) {
        *kind = MR_TOKEN_NAME;
        return at + mr_source_word_length(at);
    }
    *kind = MR_TOKEN_SIGN;
    size_t length = strnlen(at, 3);
    while (length > 1 && !mr_text_among(at, length, LONG_SIGNS)) {
        length--;
    }
    return at + length;
}

/* The end of a _Pragma("...") that starts at `at`, or NULL. `words` gets what is in quotes. */
static const char *operator_end(const char *at, const char **words)
{
    static const char *const parts[] = {"_Pragma", "(", "\"", ")"};
    for (size_t i = 0; i < MR_COUNT(parts); i++) {
        at += i > 0 ? strspn(at, " \t") : 0;
        if (!mr_text_starts(at, parts[i])) {
            return NULL;
        }
        if (*at == '"') {
            *words = at + 1 + strspn(at + 1, " ");
            at = token_end(at, &(enum mr_token_kind){0});
        } else {
            at += strlen(parts[i]);
        }
    }
    return at;
}

/*
 * The last pragma before a token counts. If any is in an #if branch that ends before the token, it
 * may or may not be compiled, so the factor is unknown.
 */
static void take_pragmas(const struct lexer *lexer, struct mr_token *token)
{
    const struct mr_unroll_pragma *pragmas = (const void *)lexer->pragmas->data;
    for (size_t i = lexer->pragmas->len; i-- > 0 && pragmas[i].next_token == lexer->tokens->len;) {
        if (pragmas[i].asked && (pragmas[i].branch_last || !token->asked)) {
            token->asked = pragmas[i].branch_last ? MR_ASKED_UNREADABLE : pragmas[i].asked;
            token->factor = pragmas[i].branch_last ? NULL : pragmas[i].factor;
        }
    }
}

static void read_token(struct lexer *lexer)
{
    struct mr_source *source = lexer->source;
    size_t index = source->token_count++;
    struct mr_token token = {.text = lexer->at, .line = lexer->line, .partner = index};
    const char *end = *lexer->at ? token_end(lexer->at, &token.kind) : lexer->at;
    token.length = (uint32_t)(end - lexer->at);
    if (lexer->bracket_count > 0) {
        const struct mr_token *outer = &source->tokens[lexer->brackets[lexer->bracket_count - 1]];
        token.in_parentheses = *outer->text == '(' || outer->in_parentheses;
    }
    take_pragmas(lexer, &token);
    source->tokens = (void *)g_array_append_val(lexer->tokens, token)->data;
    if (mr_source_is(source, index, "( [ {") && lexer->bracket_count < MAX_NESTING) {
        lexer->brackets[lexer->bracket_count++] = index;
    } else if (mr_source_is(source, index, ") ] }") && lexer->bracket_count > 0) {
        size_t opening = lexer->brackets[--lexer->bracket_count];
        source->tokens[index].partner = opening;
        source->tokens[opening].partner = index;
    }
    move_to(lexer, end);
}

void mr_source_tokenize(struct mr_source *source)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof *source->tokens);
    g_autoptr(GArray) pragmas = g_array_new(FALSE, FALSE, sizeof *source->pragmas);
    g_autoptr(GArray) defines = g_array_new(FALSE, FALSE, sizeof *source->defines);
    struct lexer lexer = {source, source->text, 1, tokens, pragmas, .defines = defines};
    while (*lexer.at) {
        const char *at = lexer.at;
        const char *words = at;
        const char *pragma_end = mr_text_among(at, mr_source_word_length(at), ROLLED_MACRO)
                                     ? at + strlen(ROLLED_MACRO)
                                     : operator_end(at, &words);
        if (isspace((unsigned char)*at) || *at == '\\') {
            move_to(&lexer, at + 1);
        } else if (starts_comment(at)) {
            move_to(&lexer, at[1] == '/' ? line_end(at, false) : past(at + 2, "*/"));
        } else if (*at == '#') {
            read_directive(&lexer);
        } else if (pragma_end) {
            read_pragma(&lexer, words, pragma_end);
            move_to(&lexer, pragma_end);
        } else {
            read_token(&lexer);
        }
    }
    read_token(&lexer); /* the empty token at the end, which is not counted */
    source->token_count--;
    source->tokens = g_array_steal(tokens, NULL);
    source->pragmas = g_array_steal(pragmas, &source->pragma_count);
    source->defines = g_array_steal(defines, &source->define_count);
}

bool mr_source_is(const struct mr_source *source, size_t token, const char *words)
{
    return token < source->token_count &&
           mr_text_among(source->tokens[token].text, source->tokens[token].length, words);
}

bool mr_tokens_equal(const struct mr_token *a, const struct mr_token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

size_t mr_source_line_start(const struct mr_source *source, uint32_t line)
{
    size_t i = 0;
    MR_SORTED_FIND(i, source->token_count, source->tokens[i].line < line);
    return i;
}
