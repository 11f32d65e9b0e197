#include "app/tools/sweep/macro_axis.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "app/support/text.h"

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

static size_t trimmed(const char *text, size_t length)
{
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    return length;
}

static bool add_value(struct mr_macro_axis *axis, const char *text, size_t length,
                      struct mr_error *error)
{
    if (length == 0 || length >= sizeof *axis->values || strcspn(text, "\r\n") < length) {
        return MR_FAIL(error, "each value of %s takes 1 to %zu characters on one line", axis->name,
                       sizeof *axis->values - 1);
    }
    if (axis->count == MR_MAX_MACRO_VALUES) {
        return MR_FAIL(error, "a macro takes at most %d values", MR_MAX_MACRO_VALUES);
    }
    memcpy(axis->values[axis->count++], text, length);
    return true;
}

bool mr_macro_axis_read(struct mr_macro_axis *axis, const char *text, struct mr_error *error)
{
    *axis = (struct mr_macro_axis){0};
    size_t length = name_length(text);
    const char *at = past_spaces(text + length);
    if (length == 0 || length >= sizeof axis->name || isdigit((unsigned char)*text) || *at != '=') {
        return MR_FAIL(error, "'%.60s' is not NAME=A,B,..., such as TILE=8,16,32", text);
    }
    memcpy(axis->name, text, length);
    while (*at) {
        const char *value = at = past_spaces(at + 1);
        for (int depth = 0; *at && (*at != ',' || depth > 0); at++) {
            depth += (*at == '(') - (*at == ')');
        }
        if (!add_value(axis, value, trimmed(value, (size_t)(at - value)), error)) {
            return false;
        }
    }
    return true;
}

static bool starts_with_name(const struct mr_macro_axis *axis, const char *text)
{
    return name_length(text) == strlen(axis->name) && mr_text_starts(text, axis->name);
}

bool mr_macro_axis_is_set_by(const struct mr_macro_axis *axis, const char *option)
{
    option += mr_text_starts(option, "-D") ? 2 : 0;
    return starts_with_name(axis, option) && strchr("=", option[strlen(axis->name)]);
}

/* Where the value starts, if the line defines the macro with no parameters; or NULL. */
static const char *value_on(const struct mr_macro_axis *axis, const char *line)
{
    const char *at = past_spaces(line + (mr_text_starts(line, "\xEF\xBB\xBF") ? 3 : 0));
    if (*at != '#' || !mr_text_starts(past_spaces(at + 1), "define")) {
        return NULL;
    }
    at = past_spaces(past_spaces(at + 1) + strlen("define"));
    return starts_with_name(axis, at) && isblank((unsigned char)at[strlen(axis->name)])
               ? past_spaces(at + strlen(axis->name))
               : NULL;
}

bool mr_macro_axis_find(const struct mr_macro_axis *axis, const char *text, struct mr_span *value)
{
    for (const char *line = text + value->end; *line; line += *line == '\n') {
        const char *start = value_on(axis, line);
        const char *end = start;
        line += strcspn(line, "\n");
        while (end && end < line && !mr_text_starts(end, "//") && !mr_text_starts(end, "/*")) {
            end++;
        }
        size_t length = start ? trimmed(start, (size_t)(end - start)) : 0;
        if (length > 0 && start[length - 1] != '\\') {
            *value = (struct mr_span){(size_t)(start - text), (size_t)(start - text) + length};
            return true;
        }
    }
    return false;
}

char *mr_macro_axis_rewrite(const struct mr_macro_axis *axis, const char *text, const char *value,
                            struct mr_error *error)
{
    char *copy = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&copy, &size);
    if (!stream) {
        mr_error_set(error, "there is no memory for a copy of the source");
        return NULL;
    }
    size_t done = 0;
    for (struct mr_span span = {0}; mr_macro_axis_find(axis, text, &span); done = span.end) {
        fprintf(stream, "%.*s%s", (int)(span.start - done), text + done, value);
    }
    fputs(text + done, stream);
    fclose(stream);
    return copy;
}
