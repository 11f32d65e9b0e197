#include "app/tools/source/python_string.h"

#include <string.h>

struct literal {
    int prefix, quotes; /* their lengths; no quotes if this is no literal */
    char quote;
    bool is_raw, is_formatted, is_bytes;
};

struct mr_python_string mr_python_string_new(void)
{
    return (struct mr_python_string){g_string_new(""),
                                     g_array_new(FALSE, FALSE, sizeof(struct mr_python_origin))};
}

void mr_python_string_destroy(struct mr_python_string *string)
{
    if (string->text) {
        g_string_free(string->text, TRUE);
        g_array_unref(string->origins);
    }
    *string = (struct mr_python_string){0};
}

void mr_python_string_add(struct mr_python_string *string, const char *text,
                          const struct mr_python_origin *origin)
{
    static const struct mr_python_origin none;
    for (; *text; text++) {
        g_string_append_c(string->text, *text);
        g_array_append_vals(string->origins, origin ? origin : &none, 1);
    }
}

void mr_python_string_copy(struct mr_python_string *string, const struct mr_python_string *from,
                           size_t start, size_t end)
{
    if (start < end) {
        g_string_append_len(string->text, from->text->str + start, (gssize)(end - start));
        g_array_append_vals(string->origins,
                            &g_array_index(from->origins, struct mr_python_origin, start),
                            (guint)(end - start));
    }
}

static struct literal read_opening(const char *text)
{
    struct literal literal = {0};
    for (; literal.prefix < 2 && *text && strchr("rRbBuUfFtT", *text); text++, literal.prefix++) {
        literal.is_raw |= *text == 'r' || *text == 'R';
        literal.is_bytes |= *text == 'b' || *text == 'B';
        literal.is_formatted |= strchr("fFtT", *text) != NULL;
    }
    literal.quote = *text;
    if (*text == '"' || *text == '\'') {
        literal.quotes = text[1] == *text && text[2] == *text ? 3 : 1;
    }
    return literal;
}

static size_t line_end_length(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : text[0] == '\n';
}

/* Where the closing quotes start, or where the line or file ends without them. */
static const char *find_closing(const char *text, struct literal literal)
{
    const char *opening = text + literal.prefix;
    const char *at = opening + literal.quotes;
    while (*at && strncmp(at, opening, (size_t)literal.quotes) != 0 &&
           (literal.quotes == 3 || *at != '\n')) {
        at += *at == '\\' && at[1] ? 1 + MAX(line_end_length(at + 1), 1) : 1;
    }
    return at;
}

size_t mr_python_string_length(const char *text)
{
    struct literal literal = read_opening(text);
    const char *end = literal.quotes ? find_closing(text, literal) : text;
    return (size_t)(end - text) + (*end == literal.quote ? (size_t)literal.quotes : 0);
}

bool mr_python_string_has_fields(const char *literal)
{
    struct literal kind = read_opening(literal);
    const char *end = kind.is_formatted ? find_closing(literal, kind) : literal;
    for (const char *at = literal; at < end; at++) {
        if (*at == '{' && *++at != '{') {
            return true;
        }
    }
    return false;
}

static const char *read_digits(const char *at, int base, int most, gunichar *code)
{
    for (*code = 0; most-- > 0 && g_ascii_isxdigit(*at) && g_ascii_xdigit_value(*at) < base; at++) {
        *code = *code * (gunichar)base + (gunichar)g_ascii_xdigit_value(*at);
    }
    return at;
}

/* Reads the escape whose backslash is just before `at`, and returns its end. */
static const char *read_escape(const char *at, bool is_bytes, char value[8])
{
    static const char letters[] = "\\'\"abfnrtv";
    static const char meanings[] = "\\'\"\a\b\f\n\r\t\v";
    int hex_digits = *at == 'x' ? 2 : is_bytes ? 0 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
    gunichar code = '\\'; /* an unknown escape keeps its backslash */
    if (line_end_length(at)) {
        return at + line_end_length(at);
    }
    if (*at && strchr(letters, *at)) {
        code = (gunichar)meanings[strchr(letters, *at++) - letters];
    } else if (hex_digits || (*at >= '0' && *at <= '7')) {
        at = hex_digits ? read_digits(at + 1, 16, hex_digits, &code) : read_digits(at, 8, 3, &code);
    } else if (!is_bytes && *at == 'N' && at[1] == '{') {
        code = '?'; /* a character by its Unicode name, which code has only in comments and text */
        at += strcspn(at, "}\"'\n");
        at += *at == '}';
    }
    if (code == 0) {
        g_strlcpy(value, "\\0", 8); /* the same in C's quotes, where alone it can stand */
    } else if (is_bytes) {
        value[0] = (char)code;
    } else {
        g_unichar_to_utf8(code, value);
    }
    return at;
}

void mr_python_string_read(struct mr_python_string *string, const char *file, uint32_t literal,
                           uint32_t line)
{
    struct literal kind = read_opening(file + literal);
    const char *end = find_closing(file + literal, kind);
    for (const char *at = file + literal + kind.prefix + kind.quotes; at < end;) {
        char value[8] = "";
        const char *next = at + 1;
        if (*at == '\\' && !kind.is_raw) {
            next = read_escape(next, kind.is_bytes, value);
        } else {
            next += line_end_length(at) == 2 ||
                    (kind.is_formatted && strchr("{}", *at) && *next == *at);
            value[0] = next[-1];
        }
        struct mr_python_origin origin = {(uint32_t)(at - file), (uint32_t)(next - file), literal,
                                          line};
        mr_python_string_add(string, value, &origin);
        line += next[-1] == '\n';
        at = next;
    }
}

char *mr_python_string_escape(const char *literal, const char *text)
{
    struct literal kind = read_opening(literal);
    GString *escaped = g_string_new("");
    for (const char *at = text; *at; at++) {
        bool is_lone = kind.quotes == 3 && at > text && at[1] && at[1] != *at && at[-1] != *at;
        bool needs_escape =
            *at == '\\' || (*at == kind.quote && !is_lone) || (*at == '\n' && kind.quotes == 1);
        int letter = *at == '\n' ? 'n' : *at;
        if (needs_escape && kind.is_raw) { /* it has no escapes, so a plain literal goes between */
            g_string_append_printf(escaped, "%.*s %s'\\%c' %.*s", kind.quotes,
                                   literal + kind.prefix, kind.is_bytes ? "b" : "", letter,
                                   kind.prefix + kind.quotes, literal);
        } else if (needs_escape) {
            g_string_append_printf(escaped, "\\%c", letter);
        } else {
            g_string_append_printf(escaped, kind.is_formatted && strchr("{}", *at) ? "%c%c" : "%c",
                                   *at, *at);
        }
    }
    return g_string_free(escaped, FALSE);
}
