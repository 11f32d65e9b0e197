#include "app/tools/source/macro_probe.h"

#include <string.h>

#define QUOTING "#define MR_QUOTE(...) #__VA_ARGS__\n#define MR_EXPAND(...) MR_QUOTE(__VA_ARGS__)\n"

/*
 * A question is a failing static_assert, and its answer is the message in the log. "<expands N>" is
 * split in two strings, so that it is not found where the log quotes the source line.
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

/* The token after the macros that stand before the loop or start it; 0 if there is no loop. */
static size_t end_of_uses(const struct mr_loop_site *site)
{
    struct mr_error ignored;
    size_t start = 0;
    if (!mr_source_find_loop_start(site->file, site->line, &start, &ignored)) {
        return 0;
    }
    return mr_source_is(site->file, start, "for while do")
               ? start
               : site->file->tokens[start + 1].partner + 1;
}

/* Replaces each macro's use before token `end` with a question; or, given the log, its answer. */
static void replace_uses(GArray *edits, const struct mr_source *file, size_t end, const char *log)
{
    for (size_t next = end, name; (name = use_before(file, next)) < next; next = name) {
        const char *use = file->tokens[name].text;
        const struct mr_token *last = &file->tokens[next - 1];
        int length = (int)(last->text + last->length - use);
        g_autofree char *text =
            log ? find_answer(log, name) : g_strdup_printf(QUESTION, name, length, use);
        mr_edits_add(edits, file, use, (size_t)length, "%s", text ? text : "");
    }
}

/*
 * An empty question after the macros shows that the compiler got that far, so a use with no answer
 * was left out by an #if.
 */
void mr_macro_probe_ask(GArray *edits, const struct mr_loop_site *site)
{
    const struct mr_source *file = site->file;
    size_t end = end_of_uses(site);
    if (use_before(file, end) < end) {
        mr_edits_add(edits, file, file->text, 0, QUOTING);
        replace_uses(edits, file, end, NULL);
        mr_edits_add(edits, file, file->tokens[end].text, 0, QUESTION, end, 0, "");
    }
}

bool mr_macro_probe_read(struct mr_loop_site *site, const char *log, struct mr_sources *sources,
                         struct mr_error *error)
{
    size_t end = end_of_uses(site);
    g_autofree char *last_answer = find_answer(log, end);
    if (!last_answer) {
        return true;
    }
    g_autoptr(GArray) edits = mr_edits_new();
    replace_uses(edits, site->file, end, log);
    g_autofree char *expanded = mr_edits_apply(edits, site->file, MR_EDITS_TO_COMPILE, error);
    struct mr_source *source = mr_sources_add(sources, "", expanded);
    mr_source_set_original(source, site->file->text);
    site->written = mr_source_loop_on(source, site->line);
    return site->written || MR_FAIL(error, "no loop starts on line %u", site->line);
}
