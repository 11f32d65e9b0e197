#include "app/tools/analysis/macro_expansion.h"

#include <ctype.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/toolchain/ptx.h"

static bool is_file(const struct mr_compiled *compiled, const char *marked, const char *path)
{
    if (strcmp(marked, MR_ALIAS_OF_SOURCE) != 0 && strcmp(basename(marked), basename(path)) != 0) {
        return false;
    }
    g_autofree char *named = mr_path_aliases_restore(&compiled->aliases, marked);
    g_autofree char *real = named ? realpath(named, NULL) : NULL;
    return g_strcmp0(named, path) == 0 || g_strcmp0(real, path) == 0;
}

static void append_pragma(GString *text, const char *words, const char *end)
{
    g_string_append(text, "_Pragma(\"");
    for (; words < end; words++) {
        g_string_append_printf(text, strchr("\"\\", *words) ? "\\%c" : "%c", *words);
    }
    g_string_append(text, "\") ");
}

/* The preprocessor marks lines with `# LINE "FILE" FLAGS`. A first flag of 1 enters the file. */
char *mr_macro_expansion_of(const struct mr_compiled *compiled, const char *path)
{
    GString *text = g_string_new("");
    unsigned long number = 0;
    unsigned long written = 1;
    bool is_ours = false;
    bool has_text = false;
    for (const char *line = compiled->preprocessed; line && *line;) {
        int length = (int)strcspn(line, "\n");
        const char *quote = memchr(line, '"', (size_t)length);
        if (mr_text_starts(line, "# ") && isdigit((unsigned char)line[2]) && quote) {
            const char *marked = NULL;
            bool enters = mr_text_starts(mr_ptx_unescape(quote + 1, &marked), "\" 1");
            is_ours = is_file(compiled, marked, path);
            number = strtoul(line + 2, NULL, 10) - 1;
            if (is_ours && enters && has_text) {
                break;
            }
        } else if (is_ours && length > 0) {
            for (; written < number; written++) {
                g_string_append_c(text, '\n');
            }
            if (mr_text_starts(line, "#pragma ")) {
                append_pragma(text, line + strlen("#pragma "), line + length);
            } else if (*line != '#') {
                g_string_append_printf(text, "%.*s ", length, line);
                has_text |= strspn(line, " \t") < (size_t)length;
            }
        }
        number++;
        line += length + (line[length] == '\n');
    }
    return g_string_free(text, !has_text);
}
