#include "app/tools/analysis/macro_expansion.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/toolchain/ptx.h"
#include "kernels/portable.h"

static bool is_file(const struct mr_compiled *compiled, const char *marked, const char *path)
{
    if (strcmp(marked, MR_ALIAS_OF_SOURCE) != 0 &&
        strcmp(mr_text_file_name(marked), mr_text_file_name(path)) != 0) {
        return false;
    }
    char real[PATH_MAX];
    char *named = mr_path_aliases_restore(&compiled->aliases, marked);
    bool is =
        named && (strcmp(named, path) == 0 || (realpath(named, real) && strcmp(real, path) == 0));
    free(named);
    return is;
}

static void put_pragma(FILE *stream, const char *words, const char *end)
{
    fputs("_Pragma(\"", stream);
    for (; words < end; words++) {
        fprintf(stream, strchr("\"\\", *words) ? "\\%c" : "%c", *words);
    }
    fputs("\") ", stream);
}

/* A marker is `# LINE "FILE" FLAGS`, where a first flag of 1 says that the file is entered. */
char *mr_macro_expansion_of(const struct mr_compiled *compiled, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = compiled->preprocessed ? open_memstream(&text, &size) : NULL;
    unsigned long number = 0;
    unsigned long written = 1;
    bool is_ours = false;
    bool has_text = false;
    for (const char *line = compiled->preprocessed; stream && *line;) {
        int length = (int)strcspn(line, "\n");
        const char *quote = memchr(line, '"', (size_t)length);
        if (mr_text_starts(line, "# ") && isdigit((unsigned char)line[2]) && quote) {
            char marked[PATH_MAX];
            bool enters = mr_text_starts(mr_ptx_unescape(quote + 1, marked), "\" 1");
            is_ours = is_file(compiled, marked, path);
            number = strtoul(line + 2, NULL, 10) - 1;
            if (is_ours && enters && has_text) {
                break;
            }
        } else if (is_ours && length > 0) {
            for (; written < number; written++) {
                fputc('\n', stream);
            }
            if (mr_text_starts(line, "#pragma ")) {
                put_pragma(stream, line + strlen("#pragma "), line + length);
            } else if (*line != '#') {
                fprintf(stream, "%.*s ", length, line);
                has_text |= strspn(line, " \t") < (size_t)length;
            }
        }
        number++;
        line += length + (line[length] == '\n');
    }
    if (stream && (fclose(stream) != 0 || !has_text)) {
        free(text);
        return NULL;
    }
    return text;
}

static struct mr_bytes line_of(const char *text, uint32_t number)
{
    for (uint32_t line = 1; line < number && *text; text++) {
        line += *text == '\n';
    }
    return (struct mr_bytes){text, strcspn(text, "\r\n")};
}

static size_t count(struct mr_bytes line, const char *word)
{
    size_t found = 0;
    for (size_t at = 0; at + strlen(word) <= line.size; at++) {
        found += mr_text_starts(line.data + at, word);
    }
    return found;
}

static size_t count_unroll_pragmas(struct mr_bytes line)
{
    size_t found = 0;
    for (size_t at = 0; at < line.size; at++) {
        const char *words = NULL;
        found += mr_source_pragma_end(line.data + at, &words) && mr_text_starts(words, "unroll");
    }
    return found;
}

static bool fits(struct mr_bytes given, struct mr_bytes made)
{
    return count(given, "(") + count(made, ")") == count(given, ")") + count(made, "(") &&
           count(given, "/*") == count(given, "*/");
}

/* Where the loop's first word stands in the text as it is written, or NULL if a macro hides it. */
static const char *find_keyword(const struct mr_source *given, const struct mr_written_loop *loop)
{
    for (size_t at = mr_source_line_start(given, loop->line);
         at < given->token_count && given->tokens[at].line == loop->line; at++) {
        if (mr_tokens_equal(&given->tokens[at], &loop->source->tokens[loop->keyword])) {
            return given->tokens[at].text;
        }
    }
    return NULL;
}

static bool spell_lines(FILE *stream, const struct mr_source *source,
                        const struct mr_written_loop *loop, struct mr_error *error)
{
    const struct mr_token *keyword = &loop->source->tokens[loop->keyword];
    const char *seen = find_keyword(source, loop);
    const char *rest = source->text;
    for (uint32_t line = keyword[-1].line; line <= loop->line; line++) {
        struct mr_bytes given = line_of(source->text, line);
        struct mr_bytes made = line_of(loop->source->text, line);
        if (line == loop->line && seen) {
            given.size = (size_t)(seen - given.data);
            made.size = (size_t)(keyword->text - made.data);
        }
        const char *gap = MR_MAX(made.data, keyword[-1].text);
        bool has_pragma =
            count_unroll_pragmas((struct mr_bytes){gap, (size_t)(made.data + made.size - gap)});
        bool hides_pragma = has_pragma &&
                            count_unroll_pragmas(made) > count_unroll_pragmas(given) &&
                            given.data[strspn(given.data, " \t")] != '#';
        if (!hides_pragma && (seen || line != loop->line || keyword[-1].line != line)) {
            continue;
        }
        if (!fits(given, made)) {
            return MR_FAIL(error,
                           "the macro on line %u writes the loop or its pragma, and its use "
                           "spans lines: put it on one",
                           line);
        }
        size_t indent = MR_MIN(strspn(given.data, " \t"), given.size);
        size_t skip = MR_MIN(strspn(made.data, " \t"), made.size);
        fprintf(stream, "%.*s%.*s", (int)(given.data + indent - rest), rest,
                (int)(made.size - skip), made.data + skip);
        rest = given.data + given.size;
    }
    fputs(rest, stream);
    return true;
}

char *mr_macro_expansion_spell_out(const char *text, const struct mr_written_loop *loop,
                                   struct mr_error *error)
{
    char *copy = NULL;
    size_t size = 0;
    struct mr_sources sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", text, error);
    FILE *stream = open_memstream(&copy, &size);
    bool ok = source && stream &&
              (loop->source->original ? spell_lines(stream, source, loop, error)
                                      : fputs(text, stream) >= 0);
    ok &= (stream && fclose(stream) == 0) || MR_FAIL(error, "out of memory");
    mr_sources_destroy(&sources);
    if (!ok) {
        free(copy);
    }
    return ok ? copy : NULL;
}
