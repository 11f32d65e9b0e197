/* Lists what each name of a source stands for, so that no search has to read the whole file. */
#include "app/tools/source/source.h"

static guint hash_token(const void *key)
{
    const struct mr_token *token = key;
    guint hash = 0;
    for (uint32_t i = 0; i < token->length; i++) {
        hash = 131 * hash + (unsigned char)token->text[i];
    }
    return hash;
}

static gboolean are_equal(const void *a, const void *b)
{
    return mr_tokens_equal(a, b);
}

static void free_name(void *entry)
{
    struct mr_source_name *name = entry;
    g_clear_pointer(&name->inner, g_array_unref);
    g_clear_pointer(&name->outer, g_array_unref);
    g_free(name);
}

static struct mr_source_name *entry_of(struct mr_source *source, struct mr_token *token)
{
    struct mr_source_name *name = g_hash_table_lookup(source->names, token);
    if (!name) {
        name = g_new0(struct mr_source_name, 1);
        g_hash_table_insert(source->names, token, name);
    }
    return name;
}

void mr_source_index_names(struct mr_source *source)
{
    struct mr_token *tokens = source->tokens;
    source->names = g_hash_table_new_full(hash_token, are_equal, NULL, free_name);
    for (size_t i = 0; i < source->define_count; i++) {
        struct mr_define *define = &source->defines[i];
        struct mr_source_name *name = entry_of(source, &define->name);
        name->constant = define->is_constant ? define : name->constant;
        name->constant_count += define->is_constant;
        name->is_code_macro |= !define->is_constant;
    }
    for (size_t i = 0; i < source->function_count; i++) {
        struct mr_source_name *name = entry_of(source, &tokens[source->functions[i].name]);
        name->function = &source->functions[i];
        name->function_count++;
    }
    for (size_t i = 2; i < source->token_count; i++) {
        if (tokens[i].kind == MR_TOKEN_NAME && tokens[i - 1].kind == MR_TOKEN_NAME) {
            struct mr_source_name *name = entry_of(source, &tokens[i]);
            GArray **list =
                mr_source_function_at(source, tokens[i].line) ? &name->inner : &name->outer;
            *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof i);
            g_array_append_val(*list, i);
        }
    }
}

const struct mr_source_name *mr_source_name(const struct mr_source *source,
                                            const struct mr_token *token)
{
    static const struct mr_source_name unknown;
    const struct mr_source_name *name = g_hash_table_lookup(source->names, token);
    return name ? name : &unknown;
}
