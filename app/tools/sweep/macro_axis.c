#include "app/tools/sweep/macro_axis.h"

#include <string.h>

#include "app/support/text.h"

static bool add_value(struct mr_macro_axis *axis, const char *value, struct mr_error *error)
{
    if (!*value || strlen(value) >= sizeof *axis->values || strpbrk(value, "\r\n")) {
        return MR_FAIL(error, "each value of %s takes 1 to %zu characters on one line", axis->name,
                       sizeof *axis->values - 1);
    }
    if (axis->count == MR_MAX_MACRO_VALUES) {
        return MR_FAIL(error, "a macro takes at most %d values", MR_MAX_MACRO_VALUES);
    }
    g_strlcpy(axis->values[axis->count++], value, sizeof *axis->values);
    return true;
}

bool mr_macro_axis_read(struct mr_macro_axis *axis, const char *text, struct mr_error *error)
{
    *axis = (struct mr_macro_axis){0};
    size_t length = mr_source_word_length(text);
    const char *at = text + length + strspn(text + length, " \t");
    if (length == 0 || length >= sizeof axis->name || g_ascii_isdigit(*text) || *at != '=') {
        return MR_FAIL(error, "'%.60s' is not NAME=A,B,..., such as TILE=8,16,32", text);
    }
    memcpy(axis->name, text, length);
    while (*at) {
        const char *start = ++at;
        for (int depth = 0; *at && (*at != ',' || depth > 0); at++) {
            depth += (*at == '(') - (*at == ')');
        }
        g_autofree char *value = g_strndup(start, (size_t)(at - start));
        if (!add_value(axis, g_strstrip(value), error)) {
            return false;
        }
    }
    return true;
}

static bool starts_with_name(const struct mr_macro_axis *axis, const char *text)
{
    return mr_source_word_length(text) == strlen(axis->name) && mr_text_starts(text, axis->name);
}

bool mr_macro_axis_is_set_by(const struct mr_macro_axis *axis, const char *option)
{
    option += mr_text_starts(option, "-D") ? 2 : 0;
    return starts_with_name(axis, option) && strchr("=", option[strlen(axis->name)]);
}

void mr_macro_axis_set(GArray *edits, const struct mr_macro_axis *axis,
                       const struct mr_source *file, const char *value)
{
    for (size_t i = 0; i < file->define_count; i++) {
        const struct mr_define *define = &file->defines[i];
        if (define->value && starts_with_name(axis, define->name.text)) {
            mr_edits_add(edits, file, define->value, define->value_length, "%s", value);
        }
    }
}
