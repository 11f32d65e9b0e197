#include "app/tools/toolchain/flags/words.h"

#include <string.h>

char **mr_words_split_list(const char *text, const char *separators, bool keeps_quotes)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        g_autoptr(GString) part = g_string_new("");
        for (bool quoted = false; *text && (quoted || !strchr(separators, *text)); text++) {
            bool is_quote = *text == '"';
            quoted ^= is_quote;
            text += *text == '\\' && text[1] &&
                    (strchr("\"\\", text[1]) || strchr(separators, text[1]));
            if (keeps_quotes || !is_quote) {
                g_string_append_c(part, *text);
            }
        }
        g_strv_builder_add(parts, part->str);
    }
    return g_strv_builder_end(parts);
}

char **mr_words_split_shell(const char *text, struct mr_error *error)
{
    char **words = NULL;
    g_autoptr(GError) fault = NULL;
    if (g_shell_parse_argv(text, NULL, &words, &fault)) {
        return words;
    }
    if (fault->code == G_SHELL_ERROR_EMPTY_STRING) {
        return g_new0(char *, 1);
    }
    mr_error_set(error, "a quote or a backslash is left open in: %.300s", text);
    return NULL;
}
