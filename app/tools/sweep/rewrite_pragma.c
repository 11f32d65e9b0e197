#include "app/tools/sweep/rewrite_pragma.h"

#include <stdio.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

/* Said of a pragma that the preprocessor may have left out. */
#define UNDER_IF " (under an #if)"

/* Past a comment, a spliced line's end, or else one character. */
static const char *step(const char *at)
{
    if (mr_text_starts(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (mr_text_starts(at, "//")) {
        return at + strcspn(at, "\n");
    }
    return at + (mr_text_starts(at, "\\\r\n") ? 3 : mr_text_starts(at, "\\\n") ? 2 : 1);
}

static const char *next_word(const char *at)
{
    return at + strspn(at, " \t");
}

static bool is_unroll(const char *words)
{
    return mr_text_starts(words, "unroll") || mr_text_starts(words, "nounroll");
}

static bool is_unroll_directive(const char *hash)
{
    const char *word = next_word(hash + 1);
    return mr_text_starts(word, "pragma") && is_unroll(next_word(word + strlen("pragma")));
}

static void add_pragma(struct mr_loop_site *site, const char *text, const char *start,
                       const char *end)
{
    size_t shown = MR_MIN((size_t)(end - start), strcspn(start, "/\\\r\n"));
    while (start[shown - 1] == ' ' || start[shown - 1] == '\t') {
        shown--;
    }
    snprintf(site->pragma, sizeof site->pragma, "%.*s", (int)shown, start);
    site->pragma_count -= site->pragma_count == MR_COUNT(site->pragmas);
    site->pragmas[site->pragma_count++] =
        (struct mr_span){(size_t)(start - text), (size_t)(end - text)};
}

static const char *end_of(const struct mr_token *token)
{
    return token->text + token->length;
}

/* Between two tokens there are only spaces, comments, directives and _Pragma("..."). */
static void search_gap(struct mr_loop_site *site, const struct mr_source *source, size_t token)
{
    const char *at = token > 0 ? end_of(&source->tokens[token - 1]) : source->text;
    while (at < source->tokens[token].text) {
        const char *start = at;
        const char *words = NULL;
        const char *operator_end = mr_source_pragma_end(start, &words);
        do {
            at = operator_end ? operator_end : step(at);
        } while (*start == '#' && *at && *at != '\n');
        if (operator_end ? is_unroll(words) : *start == '#' && is_unroll_directive(start)) {
            add_pragma(site, source->text, start, at - (at[-1] == '\r'));
        } else if (*start == '#' && mr_text_starts(next_word(start + 1), "endif") &&
                   site->pragma[0] && !strstr(site->pragma, UNDER_IF)) {
            size_t length = strlen(site->pragma);
            snprintf(site->pragma + length, sizeof site->pragma - length, UNDER_IF);
        }
    }
}

bool mr_rewrite_pragma_find(const char *text, uint32_t line, const struct mr_written_loop *written,
                            struct mr_loop_site *site, struct mr_error *error)
{
    struct mr_sources sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", text, error);
    size_t token = 0;
    bool ok = source && mr_source_find_loop_start(source, line, &token, error);
    if (ok) {
        *site = (struct mr_loop_site){.offset = (size_t)(source->tokens[token].text - source->text),
                                      .is_macro = !mr_source_is(source, token, "for while do")};
        uint32_t last_code = written ? written->source->tokens[written->keyword - 1].line : line;
        for (size_t at = MR_MIN(mr_source_line_start(source, last_code + 1), token); at <= token;
             at++) {
            search_gap(site, source, at);
        }
    }
    mr_sources_destroy(&sources);
    return ok;
}

/* The operator needs no line of its own, so it also fits in `if (a) for (...)`. */
char *mr_rewrite_pragma(const char *source, uint32_t line, const struct mr_written_loop *written,
                        const char *pragma, struct mr_error *error)
{
    struct mr_loop_site site;
    if (!mr_rewrite_pragma_find(source, line, written, &site, error)) {
        return NULL;
    }
    char *text =
        mr_text_format("%.*s%s%s%s%s", (int)site.offset, source, *pragma ? "_Pragma(\"" : "",
                       pragma, *pragma ? "\") " : "", source + site.offset);
    if (!text) {
        mr_error_set(error, "there is no memory for a copy of the source");
        return NULL;
    }
    for (size_t i = 0; i < site.pragma_count; i++) {
        for (size_t at = site.pragmas[i].start; at < site.pragmas[i].end; at++) {
            text[at] = text[at] == '\n' ? '\n' : ' ';
        }
    }
    return text;
}
