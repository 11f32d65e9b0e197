#include "app/sweep/rewrite.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/lab/scratch.h"
#include "app/lab/text.h"
#include "kernels/portable.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The bytes stay as they are, since another encoding would change the file's string literals. */
char *mr_rewrite_read(const char *path, struct mr_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    if (descriptor < 0) {
        mr_error_set(error, "cannot read %.200s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = mr_read_descriptor(descriptor, &size, error);
    close(descriptor);
    return text;
}

static bool is_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static size_t splice_length(const char *at)
{
    return mr_text_starts(at, "\\\n") ? 2 : mr_text_starts(at, "\\\r\n") ? 3 : 0;
}

/* Past spaces, comments and spliced lines, but not past the end of a line. */
static const char *skip_blanks(const char *at)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        at += strspn(at, " \t\r\f\v");
        at += splice_length(at);
        if (mr_text_starts(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (mr_text_starts(at, "//")) {
            while (*at && *at != '\n') {
                at += MR_MAX(splice_length(at), (size_t)1);
            }
        }
    }
    return at;
}

static const char *skip_space(const char *at)
{
    for (at = skip_blanks(at); *at == '\n';) {
        at = skip_blanks(at + 1);
    }
    return at;
}

/* `at` is the opening quote of R"tag(...)tag". */
static const char *skip_raw_string(const char *at)
{
    char ending[24];
    snprintf(ending, sizeof ending, ")%.*s\"", (int)strcspn(at + 1, "("), at + 1);
    const char *end = strstr(at + 1, ending);
    return end ? end + strlen(ending) : at + 1;
}

static const char *skip_token(const char *at)
{
    const char *end = at;
    while (is_word(*end) || (*end == '\'' && isdigit((unsigned char)*at))) {
        end++;
    }
    if (end > at) {
        return *end == '"' && end[-1] == 'R' ? skip_raw_string(end) : end;
    }
    if (*at != '"' && *at != '\'') {
        return at + (*at != '\0');
    }
    for (end++; *end && *end != '\n' && *end != *at;) {
        end += *end == '\\' && end[1] ? MR_MAX(splice_length(end), (size_t)2) : 1;
    }
    return end + (*end == *at);
}

/* Past the brackets that open at `at`, with all that they hold. */
static const char *skip_brackets(const char *at)
{
    char open = *at;
    char close = open == '(' ? ')' : '}';
    for (int depth = 0; *at; at = skip_space(skip_token(at))) {
        depth += (*at == open) - (*at == close);
        if (depth == 0) {
            return at + 1;
        }
    }
    return at;
}

static bool is_among(const char *at, const char *words)
{
    return is_word(*at) && mr_text_among(at, (size_t)(skip_token(at) - at), words);
}

/* Past a word, with the arguments that follow it on its line. */
static const char *skip_call(const char *at)
{
    const char *end = skip_token(at);
    return *skip_blanks(end) == '(' ? skip_brackets(skip_blanks(end)) : end;
}

static const char *skip_directive(const char *at)
{
    for (const char *next = at; *next && *next != '\n'; next = skip_blanks(at)) {
        at = skip_token(next);
    }
    return at;
}

/* The end of the unrolling pragma at `at`, in any of its three forms; or NULL. */
static const char *skip_pragma(const char *at)
{
    const char *end = skip_token(at);
    const char *second = skip_blanks(end);
    if (*at == '#') {
        bool unrolls = is_among(second, "pragma") &&
                       is_among(skip_blanks(skip_token(second)), "unroll nounroll");
        return unrolls ? skip_directive(at) : NULL;
    }
    if (is_among(at, "_Pragma")) {
        end = skip_call(at);
        return memmem(at, (size_t)(end - at), "unroll", 6) ? end : NULL;
    }
    /* Libraries hide the pragma in macros such as PRAGMA_UNROLL or UNROLL(4). */
    size_t length = is_word(*at) ? (size_t)(end - at) : 0;
    bool named = memmem(at, length, "ROLL", 4) || memmem(at, length, "nroll", 5);
    return named && is_among(skip_space(skip_call(at)), "for while do") ? skip_call(at) : NULL;
}

/* Where a walk through the source has got to. */
struct cursor {
    const char *at, *counted;
    uint32_t line;
    size_t open_dos;  /* those without braces, whose end is only known when it comes */
    const char *ends[64];
    size_t end_count; /* the `while` of each open `do` that has braces */
};

/* Call it for every token in turn: it tells a loop's `while` from the one that ends a `do`. */
static bool starts_loop(struct cursor *cursor)
{
    const char *at = cursor->at;
    if (is_among(at, "do")) {
        const char *body = skip_space(skip_token(at));
        if (*body == '{' && cursor->end_count < MR_COUNT(cursor->ends)) {
            cursor->ends[cursor->end_count++] = skip_space(skip_brackets(body));
        } else {
            cursor->open_dos++;
        }
        return true;
    }
    if (!is_among(at, "while")) {
        return is_among(at, "for");
    }
    if (cursor->end_count > 0 && cursor->ends[cursor->end_count - 1] == at) {
        cursor->end_count--;
        return false;
    }
    bool ends_do = cursor->open_dos > 0 && *skip_space(skip_call(at)) == ';';
    cursor->open_dos -= ends_do;
    return !ends_do;
}

/* A call that a statement follows at once can only be a macro that opens a loop, or an `if`. */
static bool is_loop_macro(const char *at)
{
    size_t length = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    const char *after = skip_space(skip_call(at));
    return length > 0 && *skip_blanks(at + length) == '(' && (*after == '{' || is_word(*after));
}

static void add_pragma(struct mr_loop_site *site, const char *source, const char *start,
                       const char *end)
{
    site->pragma_count -= site->pragma_count == MR_COUNT(site->pragmas);
    site->pragmas[site->pragma_count++] =
        (struct mr_span){(size_t)(start - source), (size_t)(end - source)};
    snprintf(site->pragma, sizeof site->pragma, "%.*s",
             (int)MR_MIN((size_t)(end - start), strcspn(start, "\r\n")), start);
}

bool mr_rewrite_find(const char *source, uint32_t line, struct mr_loop_site *site,
                     struct mr_error *error)
{
    const char *start = source + (mr_text_starts(source, BYTE_ORDER_MARK) ? 3 : 0);
    struct cursor cursor = {skip_space(start), start, .line = 1};
    *site = (struct mr_loop_site){0};
    for (const char *end = NULL; *cursor.at; cursor.at = skip_space(end)) {
        while (cursor.counted < cursor.at) {
            cursor.line += *cursor.counted++ == '\n';
        }
        if (cursor.line > line) {
            break;
        }
        end = skip_pragma(cursor.at);
        if (end) {
            add_pragma(site, source, cursor.at, end);
        } else if (*cursor.at == '#') {
            end = skip_directive(cursor.at); /* an #endif does not part a pragma from its loop */
        } else {
            bool is_loop = starts_loop(&cursor);
            if (cursor.line == line && (is_loop || is_loop_macro(cursor.at))) {
                site->offset = (size_t)(cursor.at - source);
                site->is_macro = !is_loop;
                return true;
            }
            *site = (struct mr_loop_site){0};
            end = skip_token(cursor.at);
        }
    }
    return MR_FAIL(error, "no loop starts on line %u", line);
}

/* The operator needs no line of its own, so it also fits in `if (a) for (...)`. */
char *mr_rewrite(const char *source, uint32_t line, const char *pragma, struct mr_error *error)
{
    struct mr_loop_site site;
    if (!mr_rewrite_find(source, line, &site, error)) {
        return NULL;
    }
    char *text = mr_text_format("%.*s%s%s%s%s", (int)site.offset, source, *pragma ? "_Pragma(\"" : "",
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
