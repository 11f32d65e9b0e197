#include "app/tools/source/script_match.h"

#include <string.h>

#include "app/tools/source/python_lexer.h"
#include "app/tools/source/script_layout.h"
#include "app/tools/source/source_file.h"
#include "app/tools/source/torch_source.h"

static int longest_first(const void *left, const void *right)
{
    return (int)((const struct mr_python_token *)right)->length -
           (int)((const struct mr_python_token *)left)->length;
}

/* Python drops the CR of a line end, and scripts often strip the space around a string. */
static struct mr_python_string value_of(const char *script, const struct mr_python_token *literal)
{
    g_auto(mr_python_string) read = mr_python_string_new();
    mr_python_string_read(&read, script, (uint32_t)(literal->text - script), literal->line);
    struct mr_python_string value = mr_python_string_new();
    const char *text = read.text->str;
    size_t end = read.text->len;
    while (end > 0 && g_ascii_isspace(text[end - 1])) {
        end--;
    }
    for (size_t i = strspn(text, " \t\r\n"); i < end; i++) {
        mr_python_string_copy(&value, &read, i, i + (text[i] != '\r' || text[i + 1] != '\n'));
    }
    return value;
}

/* Gives the value's origins to the one place in `compiled` that has its text, and no origin yet. */
static void claim(struct mr_python_string *compiled, const struct mr_python_string *value)
{
    struct mr_python_origin *origins = (void *)compiled->origins->data;
    struct mr_python_origin *place = NULL;
    size_t places = 0;
    for (const char *at = compiled->text->str; (at = strstr(at, value->text->str)); at++) {
        struct mr_python_origin *first = &origins[at - compiled->text->str];
        if (first->end == 0 && first[value->text->len - 1].end == 0) {
            place = first;
            places++;
        }
    }
    if (places == 1) {
        memcpy(place, value->origins->data, value->text->len * sizeof *place);
    }
}

static void free_value(void *value)
{
    mr_python_string_destroy(value);
}

/* The origins of text that the script has twice get line 0, since either literal may be in use. */
static void claim_all(struct mr_python_string *compiled, const char *script, GArray *tokens)
{
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(struct mr_python_string));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_clear_func(values, free_value);
    g_array_sort(tokens, longest_first);
    for (guint i = 0; i < tokens->len; i++) {
        const struct mr_python_token *token = &g_array_index(tokens, struct mr_python_token, i);
        if (token->kind == MR_PYTHON_STRING && !mr_python_string_has_fields(token->text)) {
            struct mr_python_string value = value_of(script, token);
            g_array_append_val(values, value);
            if (!g_hash_table_add(seen, value.text->str)) {
                g_hash_table_add(repeated, value.text->str);
            }
        }
    }
    for (guint i = 0; i < values->len; i++) {
        const struct mr_python_string *value = &g_array_index(values, struct mr_python_string, i);
        bool is_repeated = g_hash_table_contains(repeated, value->text->str);
        for (guint at = 0; is_repeated && at < value->origins->len; at++) {
            g_array_index(value->origins, struct mr_python_origin, at).line = 0;
        }
        if (strpbrk(value->text->str, ";{#(")) { /* it looks like code */
            claim(compiled, value);
        }
    }
}

static void forget_repeated(struct mr_python_string *string)
{
    struct mr_python_origin *origins = (void *)string->origins->data;
    for (guint i = 0; i < string->origins->len; i++) {
        origins[i] = origins[i].line > 0 ? origins[i] : (struct mr_python_origin){0};
    }
}

static bool is_literal(const struct mr_python_string *string)
{
    g_auto(mr_sources) sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", string->text->str);
    const struct mr_python_origin *origins = (const void *)string->origins->data;
    bool ok = source->function_count > 0;
    for (size_t i = 0; i < source->function_count; i++) {
        ok &= origins[source->tokens[source->functions[i].parameters].text - source->text].end > 0;
    }
    for (size_t i = 0; i < source->loop_count; i++) {
        ok &= origins[source->tokens[source->loops[i].keyword].text - source->text].end > 0;
    }
    return ok;
}

const struct mr_source *mr_script_match(struct mr_sources *sources, const char *path,
                                        const char *compiled, bool is_for_torch, bool *has_text)
{
    struct mr_error unreadable;
    g_autofree char *saved = NULL;
    g_autofree char *script = mr_source_file_read_both(path, &saved, &unreadable);
    g_autoptr(GArray) tokens = mr_python_tokenize(script ? script : "");
    g_auto(mr_python_string) string = mr_python_string_new();
    mr_python_string_add(&string, compiled, NULL);
    claim_all(&string, script, tokens);
    if (is_for_torch) {
        mr_torch_source_trim(&string);
    }
    *has_text = is_literal(&string);
    forget_repeated(&string);
    if (!is_literal(&string) || mr_script_layout(&string) != 0) {
        return NULL;
    }
    struct mr_source *source = mr_sources_add(sources, path, string.text->str);
    source->origins = g_array_ref(string.origins);
    source->saved = g_steal_pointer(&saved);
    return source;
}
