#include "app/tools/source/script_layout.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/source/source.h"

static uint32_t written_line(const struct mr_python_string *string, size_t at)
{
    return g_array_index(string->origins, struct mr_python_origin, at).line;
}

/* A line for each byte and one for the end, in rising order. The first kernel keeps its own. */
static uint32_t *choose_lines(const struct mr_python_string *string)
{
    size_t length = string->text->len;
    const char *kernel = strstr(string->text->str, "__global__");
    size_t anchor = kernel ? (size_t)(kernel - string->text->str) : 0;
    uint32_t *lines = g_new0(uint32_t, length + 1);
    uint32_t most = UINT32_MAX;
    for (size_t i = MIN(anchor + 1, length); i-- > 0;) {
        most = written_line(string, i) ? MIN(most, written_line(string, i)) : most;
        lines[i] = written_line(string, i) ? most : 0;
    }
    for (size_t i = 0; i < length; i++) {
        lines[i] = MAX(i > anchor ? written_line(string, i) : lines[i], i > 0 ? lines[i - 1] : 1);
    }
    lines[length] = UINT32_MAX;
    return lines;
}

/* The end of the comment, the quoted text or the word that starts at `at`; or else the next byte.
 */
static const char *lexeme_end(const char *at)
{
    const char *end = at + 1;
    if (mr_text_starts(at, "/*")) {
        end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (mr_text_starts(at, "//")) {
        return at + strcspn(at, "\r\n");
    }
    if (*at != '"' && *at != '\'') {
        return at + MAX(mr_source_word_length(at), 1);
    }
    while (*end && *end != *at && *end != '\n') {
        end += 1 + (end[0] == '\\' && end[1]);
    }
    return end + (*end == *at);
}

uint32_t mr_script_layout(struct mr_python_string *string)
{
    const char *text = string->text->str;
    uint32_t *lines = choose_lines(string);
    struct mr_python_string laid = mr_python_string_new();
    const char *lexeme = text;
    const char *end = text;
    uint32_t line = 1;
    uint32_t moved = 0;
    bool starts_line = true;
    for (size_t i = 0; text[i]; i++) {
        if (text + i >= end) {
            end = lexeme_end(lexeme = text + i);
            bool is_loop = mr_text_among(lexeme, (size_t)(end - lexeme), "for while do");
            moved =
                is_loop && lines[i] != written_line(string, i) ? written_line(string, i) : moved;
        }
        for (; line < lines[i]; line++) {
            mr_python_string_add(&laid, starts_line ? "\n" : "\\\n", NULL);
        }
        if (text[i] == '\r' && text[i + 1] == '\n') {
            continue;
        }
        bool is_continued = g_str_has_suffix(laid.text->str + MAX(laid.text->len, 1) - 1, "\\");
        bool breaks = text[i] == '\n' || text[i] == '\r';
        char byte[2] = {text[i]};
        if (breaks && lines[i + 1] > line) {
            byte[0] = '\n';
            line++;
        } else if (breaks && is_continued) { /* the compiler would drop both too */
            g_string_truncate(laid.text, laid.text->len - 1);
            g_array_set_size(laid.origins, (guint)laid.text->len);
            continue;
        } else if (breaks) { /* a #line would go unseen in a comment */
            byte[0] = mr_text_starts(lexeme, "/*") ? ' ' : '\r';
        }
        starts_line = breaks && !is_continued;
        mr_python_string_add(&laid, byte,
                             &g_array_index(string->origins, struct mr_python_origin, i));
    }
    g_free(lines);
    mr_python_string_add(&laid, "\n", NULL);
    mr_python_string_destroy(string);
    *string = laid;
    return moved;
}

char *mr_script_layout_for_compiler(const char *text)
{
    GString *whole = g_string_new("");
    unsigned long line = 1;
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && mr_text_starts(at, "#line ")) {
            line = strtoul(at + strlen("#line "), NULL, 10) - 1;
        }
        line += *at == '\n';
        if (*at == '\r' && at[1] != '\n') {
            g_string_append_printf(whole, "\n#line %lu\n", line);
        } else {
            g_string_append_c(whole, *at);
        }
    }
    return g_string_free(whole, FALSE);
}
