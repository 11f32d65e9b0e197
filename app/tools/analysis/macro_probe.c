#include "app/tools/analysis/macro_probe.h"

#include <glib.h>
#include <string.h>

#define QUOTING                                                                                    \
    "#define MR_QUOTE(...) #__VA_ARGS__\n#define MR_EXPAND(...) MR_QUOTE(__VA_ARGS__)\n#line 1\n"

/* The mark is put together by the compiler, so that a quoted line of the source does not have it.
 */
#define QUESTION "static_assert(false, \"<expands\" \" %zu>\" MR_EXPAND(%.*s));"
#define ANSWER "<expands %zu>"

/* The first token of the NAME or NAME(...) that ends before `next`; or `next`, if there is none. */
static size_t use_before(const struct mr_source *source, size_t next)
{
    size_t name =
        mr_source_is(source, next - 1, ")") ? source->tokens[next - 1].partner - 1 : next - 1;
    bool is_use = name < next && source->tokens[name].kind == MR_TOKEN_NAME &&
                  !mr_source_is(source, name, "if else for while do switch constexpr");
    return is_use ? name : next;
}

/* What the log gives for the question at that token, to be freed with g_free; or NULL. */
static char *find_answer(const char *log, size_t token)
{
    g_autofree char *mark = g_strdup_printf(ANSWER, token);
    const char *answer = strstr(log, mark);
    if (!answer) {
        return NULL;
    }
    answer += strlen(mark);
    size_t size = strcspn(answer, "\n");
    return g_strndup(answer, size - (answer[size - 1] == '"'));
}

/*
 * The text with a question in place of each macro's use from token `first` to before `end`; or,
 * given the compiler's log, with its answer. Every line keeps its number. An empty question at
 * `end` shows that the compiler got there, so a use with no answer was left out by an #if.
 */
static char *replace_uses(const struct mr_source *source, size_t first, size_t end, const char *log)
{
    g_autofree char *last_answer = log ? find_answer(log, end) : NULL;
    if (log && !last_answer) {
        return NULL;
    }
    GString *text = g_string_new(source->text);
    g_autofree char *last_question = g_strdup_printf(QUESTION, end, 0, "");
    g_string_insert(text, source->tokens[end].text - source->text, log ? "" : last_question);
    for (size_t next = end; next > first; next = use_before(source, next)) {
        size_t name = use_before(source, next);
        const char *use = source->tokens[name].text;
        const struct mr_token *last = &source->tokens[next - 1];
        int length = (int)(last->text + last->length - use);
        g_autofree char *made =
            log ? find_answer(log, name) : g_strdup_printf(QUESTION, name, length, use);
        g_string_erase(text, use - source->text, length);
        for (uint32_t line = source->tokens[name].line; log && line < last->line; line++) {
            g_string_insert_c(text, use - source->text, '\n');
        }
        g_string_insert(text, use - source->text, made ? made : "");
    }
    return g_string_free(g_string_prepend(text, log ? "" : QUOTING), FALSE);
}

/* The same for the macros before the loop on that line, and one that starts it; NULL if none. */
static char *replace_at_loop(const char *text, uint32_t line, const char *log)
{
    struct mr_error ignored;
    struct mr_sources sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", text, &ignored);
    size_t end = 0;
    char *replaced = NULL;
    if (source && mr_source_find_loop_start(source, line, &end, &ignored)) {
        end = mr_source_is(source, end, "for while do") ? end : source->tokens[end + 1].partner + 1;
        size_t first = end;
        while (use_before(source, first) < first) {
            first = use_before(source, first);
        }
        replaced = first < end ? replace_uses(source, first, end, log) : NULL;
    }
    mr_sources_destroy(&sources);
    return replaced;
}

char *mr_macro_probe_text(const char *text, uint32_t line)
{
    return replace_at_loop(text, line, NULL);
}

bool mr_macro_probe_read(const char *text, uint32_t line, const char *log,
                         struct mr_sources *sources, const struct mr_written_loop **loop,
                         struct mr_error *error)
{
    g_autofree char *expanded = replace_at_loop(text, line, log);
    if (!expanded) {
        return true;
    }
    struct mr_source *source = mr_sources_add(sources, "", expanded, error);
    if (!source) {
        return false;
    }
    source->original = strdup(text);
    *loop = mr_source_loop_on(source, line);
    return *loop || MR_FAIL(error, "no loop starts on line %u", line);
}
