#include "app/tools/analysis/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

#define MAX_NESTING 256
#define LONG_SIGNS "<<= >>= ++ -- += -= *= /= %= &= |= ^= == != <= >= && || -> :: << >>"

struct branch {
    size_t first_token, bracket_count;
    uint32_t line;
    bool is_guard;
};

struct lexer {
    struct mr_source *source;
    const char *at;
    uint32_t line;
    long asked;
    const char *factor;
    size_t asked_depth; /* the branches that were open around that pragma */
    bool asked_in_branch;
    size_t brackets[MAX_NESTING], bracket_count;
    struct branch branches[MAX_NESTING];
    size_t branch_count;
};

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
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

/* `text` follows the word "unroll". */
static long read_factor(const char *text)
{
    text += strspn(text, " \t(");
    if (!*text || strchr("\r\n/\"", *text)) {
        return MR_ASKED_FULL;
    }
    char *end = NULL;
    long factor = strtol(text, &end, 10);
    end += strspn(end, " \t)");
    bool plain =
        !*end || strchr("\r\n\"", *end) || mr_text_starts(end, "//") || mr_text_starts(end, "/*");
    return factor > 0 && plain ? factor : MR_ASKED_UNREADABLE;
}

static void ask(struct lexer *lexer, const char *factor)
{
    lexer->asked = read_factor(factor);
    lexer->factor = factor;
    lexer->asked_depth = lexer->branch_count;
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
}

/* A macro is more than a constant if a variable's name follows its own: those are not capitals. */
static bool read_macro(struct lexer *lexer, const char *name, const char *end,
                       struct mr_error *error)
{
    struct mr_source *source = lexer->source;
    const char *at = name;
    while (is_name_part(*at)) {
        at++;
    }
    struct mr_token macro = {.text = name, .length = (uint32_t)(at - name)};
    for (size_t i = 0; i < lexer->branch_count; i++) {
        macro.branch_first =
            lexer->branches[i].is_guard ? macro.branch_first : lexer->branches[i].line;
    }
    bool is_constant = true;
    for (; at < end && !mr_text_starts(at, "//") && !mr_text_starts(at, "/*"); at++) {
        is_constant &= !islower((unsigned char)*at) || is_name_part(at[-1]) || at[-1] == '.';
    }
    struct mr_token *slot = is_constant
                                ? MR_APPEND(source->constants, source->constant_count, error)
                                : MR_APPEND(source->macros, source->macro_count, error);
    if (slot) {
        *slot = macro;
    }
    return slot;
}

/* Whether a #define with no value follows: one with a value is a default, which -D overrules. */
static bool is_guard(const char *line_end)
{
    const char *next = past(line_end, "define");
    next += strspn(next, " \t");
    while (is_name_part(*next)) {
        next++;
    }
    return !isdigit((unsigned char)next[strspn(next, " \t(")]);
}

static bool read_directive(struct lexer *lexer, struct mr_error *error)
{
    const char *word = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    const char *rest = word + length + strspn(word + length, " \t");
    const char *end = rest;
    while (*end && *end != '\n') {
        end = mr_text_starts(end, "/*")       ? past(end + 2, "*/")
              : mr_text_starts(end, "\\\r\n") ? end + 3
                                              : end + 1 + (end[0] == '\\' && end[1]);
    }
    if (mr_text_among(word, length, "pragma") && mr_text_starts(rest, "unroll")) {
        ask(lexer, rest + strlen("unroll"));
    }
    if (mr_text_among(word, length, "else elif endif") && lexer->branch_count > 0) {
        close_branch(lexer);
        /* Whether a pragma counts is unknown if its branch ends before its loop. */
        lexer->asked_in_branch |=
            lexer->asked != MR_ASKED_NOTHING && lexer->asked_depth > lexer->branch_count;
        if (!mr_text_among(word, length, "endif")) { /* two branches may open the same block */
            lexer->bracket_count =
                MR_MIN(lexer->bracket_count, lexer->branches[lexer->branch_count].bracket_count);
        }
    }
    if (mr_text_among(word, length, "if ifdef ifndef else elif") &&
        lexer->branch_count < MAX_NESTING) {
        size_t count = lexer->source->token_count;
        lexer->branches[lexer->branch_count++] =
            (struct branch){count, lexer->bracket_count, lexer->line,
                            count == 0 && mr_text_among(word, length, "ifndef") && is_guard(end)};
    }
    move_to(lexer, end);
    return !mr_text_among(word, length, "define") || read_macro(lexer, rest, end, error);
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
        while (*end && *end != *at && *end != '\n') {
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
        while (is_name_part(*end)) {
            end++;
        }
        return end;
    }
    *kind = MR_TOKEN_SIGN;
    size_t length = strnlen(at, 3);
    while (length > 1 && !mr_text_among(at, length, LONG_SIGNS)) {
        length--;
    }
    return at + length;
}

const char *mr_source_pragma_end(const char *at, const char **words)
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

static bool read_token(struct lexer *lexer, struct mr_error *error)
{
    struct mr_source *source = lexer->source;
    size_t index = source->token_count;
    struct mr_token *token = MR_APPEND(source->tokens, source->token_count, error);
    if (!token) {
        return false;
    }
    *token =
        (struct mr_token){.text = lexer->at,
                          .line = lexer->line,
                          .partner = index,
                          .factor = lexer->asked_in_branch ? NULL : lexer->factor,
                          .asked = lexer->asked_in_branch ? MR_ASKED_UNREADABLE : lexer->asked};
    const char *end = *lexer->at ? token_end(lexer->at, &token->kind) : lexer->at;
    token->length = (uint32_t)(end - lexer->at);
    lexer->asked = MR_ASKED_NOTHING;
    lexer->factor = NULL;
    lexer->asked_in_branch = false;
    if (mr_source_is(source, index, "( [ {") && lexer->bracket_count < MAX_NESTING) {
        lexer->brackets[lexer->bracket_count++] = index;
    } else if (mr_source_is(source, index, ") ] }") && lexer->bracket_count > 0) {
        token->partner = lexer->brackets[--lexer->bracket_count];
        source->tokens[token->partner].partner = index;
    }
    move_to(lexer, end);
    return true;
}

bool mr_source_tokenize(struct mr_source *source, struct mr_error *error)
{
    struct lexer lexer = {.source = source, .at = source->text, .line = 1};
    while (*lexer.at) {
        const char *at = lexer.at;
        const char *words = NULL;
        const char *pragma_end = mr_source_pragma_end(at, &words);
        if (isspace((unsigned char)*at) || *at == '\\') {
            move_to(&lexer, at + 1);
        } else if (mr_text_starts(at, "//")) {
            move_to(&lexer, past(at, "\n"));
        } else if (mr_text_starts(at, "/*")) {
            move_to(&lexer, past(at + 2, "*/"));
        } else if (*at == '#') {
            if (!read_directive(&lexer, error)) {
                return false;
            }
        } else if (pragma_end) {
            if (mr_text_starts(words, "unroll")) {
                ask(&lexer, words + strlen("unroll"));
            }
            move_to(&lexer, pragma_end);
        } else if (mr_text_starts(at, "MR_ROLLED") && !is_name_part(at[strlen("MR_ROLLED")])) {
            ask(&lexer, "1"); /* our own kernels' name for it */
            move_to(&lexer, at + strlen("MR_ROLLED"));
        } else if (!read_token(&lexer, error)) {
            return false;
        }
    }
    bool ok = read_token(&lexer, error);
    source->token_count -= ok;
    return ok;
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
    size_t low = 0;
    for (size_t high = source->token_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (source->tokens[middle].line < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const char *mr_source_line(const struct mr_source *source, uint32_t line, int *length)
{
    const char *text = source->original ? source->original : source->text;
    for (uint32_t at = 1; at < line && *text; at++) {
        text = past(text, "\n");
    }
    text += strspn(text, " \t");
    *length = (int)strcspn(text, "\r\n");
    return text;
}
