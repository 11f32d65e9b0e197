#include "app/tools/source/python_values.h"

#include <string.h>

#include "app/support/text.h"
#include "app/tools/source/python_string.h"

#define MAX_DEPTH 200 /* Python's own limit on brackets */
#define MAX_BYTES (16U << 20)
#define MAX_ITEMS 1000 /* in a sum of lists */

#define KEEPS_CODE "dedent cleandoc str tuple list strip lstrip rstrip encode decode"
#define FILLS_IN "format format_map replace substitute safe_substitute render"
#define MAKES_TEMPLATE "Template from_string"

struct reader {
    struct mr_python_values *values;
    const char *functions;
    const struct mr_python_token *at;
    GHashTable *globals, *locals; /* from a name to its value; attributes count as globals */
    const struct mr_python_token *function; /* the outermost `def` around `at`, or NULL */
    int depth;
};

static bool is(const struct mr_python_token *token, const char *words)
{
    return mr_text_among(token->text, token->length, words);
}

static bool take(struct reader *reader, const char *words)
{
    bool found = is(reader->at, words);
    reader->at += found;
    return found;
}

static struct mr_python_value *add(struct reader *reader, struct mr_python_value value)
{
    struct mr_python_value *copy = g_memdup2(&value, sizeof value);
    g_ptr_array_add(reader->values->all, copy);
    return copy;
}

static struct mr_python_value *unknown(struct reader *reader)
{
    return add(reader, (struct mr_python_value){.is_computed = true});
}

static struct mr_python_value *filled_in(struct reader *reader, struct mr_python_value *template)
{
    template->is_used = true;
    return add(reader, (struct mr_python_value){.left = template,
                                                .is_computed = true,
                                                .has_kernel = template->has_kernel,
                                                .size = template->size + 1});
}

static struct mr_python_value *sum(struct reader *reader, struct mr_python_value *left,
                                   struct mr_python_value *right)
{
    struct mr_python_value value = {.is_computed = left->is_computed || right->is_computed,
                                    .size = left->size + right->size + 1};
    if (value.size > (left->items || right->items ? MAX_ITEMS : MAX_BYTES)) {
        return filled_in(reader, left);
    }
    if (left->items || right->items) {
        value.items = g_ptr_array_new();
        for (int side = 0; side < 2; side++) {
            GPtrArray *items = side ? right->items : left->items;
            for (guint i = 0; items && i < items->len; i++) {
                g_ptr_array_add(value.items, items->pdata[i]);
            }
        }
    } else {
        value.left = left;
        value.right = right;
        value.has_kernel = left->has_kernel || right->has_kernel;
        left->is_used = right->is_used = true;
    }
    return add(reader, value);
}

static struct mr_python_value *join(struct reader *reader, struct mr_python_value *separator,
                                    const struct mr_python_value *list)
{
    if (!list->items || list->items->len == 0 || !separator->literal) {
        return unknown(reader);
    }
    struct mr_python_value *between =
        add(reader, (struct mr_python_value){.left = separator,
                                             .is_separator = true,
                                             .is_computed = separator->is_computed,
                                             .size = separator->size});
    struct mr_python_value *value = list->items->pdata[0];
    for (guint i = 1; i < list->items->len; i++) {
        value = sum(reader, sum(reader, value, between), list->items->pdata[i]);
    }
    return list->is_computed ? filled_in(reader, value) : value;
}

static struct mr_python_value *read_literals(struct reader *reader)
{
    struct mr_python_value *value = NULL;
    for (; reader->at->kind == MR_PYTHON_STRING; reader->at++) {
        const struct mr_python_token *token = reader->at;
        g_auto(mr_python_string) string = mr_python_string_new();
        mr_python_string_read(&string, token->text, 0, token->line);
        struct mr_python_value *next = add(
            reader,
            (struct mr_python_value){token, .is_computed = mr_python_string_has_fields(token->text),
                                     .has_kernel = strstr(string.text->str, "__global__") != NULL,
                                     .size = token->length});
        value = value ? sum(reader, value, next) : next;
    }
    return value;
}

static char *name_of(const struct mr_python_token *token)
{
    return g_strndup(token->text, token->length);
}

static struct mr_python_value *look_up(struct reader *reader, const struct mr_python_token *name,
                                       bool is_attribute)
{
    g_autofree char *key = name_of(name);
    struct mr_python_value *local = is_attribute ? NULL : g_hash_table_lookup(reader->locals, key);
    struct mr_python_value *value = local ? local : g_hash_table_lookup(reader->globals, key);
    if (!value) {
        return unknown(reader);
    }
    /* A block such as an `else` may not have run. If it chose a kernel, each choice is a module. */
    bool is_choice = value->replaced && !value->has_kernel &&
                     value->indent > (reader->function && !local ? 0 : name->indent);
    return is_choice ? filled_in(reader, value) : value;
}

static void free_call(void *entry)
{
    struct mr_python_call *call = entry;
    g_ptr_array_unref(call->arguments);
    g_hash_table_unref(call->keywords);
    g_free(call);
}

static bool ends_line(const struct mr_python_token *token)
{
    return token->kind == MR_PYTHON_LINE_END || token->kind == MR_PYTHON_FILE_END;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static struct mr_python_value *read_expression(struct reader *reader);

/* Reads what is between the bracket at the reader's place and its partner. */
static struct mr_python_call *read_brackets(struct reader *reader)
{
    struct mr_python_call *call = g_new0(struct mr_python_call, 1);
    call->arguments = g_ptr_array_new();
    call->keywords = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader->at++;
    for (reader->depth++;
         reader->depth < MAX_DEPTH && !ends_line(reader->at) && !take(reader, ") ] }");) {
        if (is(reader->at + 1, "=") && reader->at->kind == MR_PYTHON_WORD) {
            char *keyword = name_of(reader->at);
            reader->at += 2;
            g_hash_table_insert(call->keywords, keyword, read_expression(reader));
        } else if (!take(reader, ", : ; = += %= *=")) {
            g_ptr_array_add(call->arguments, read_expression(reader));
        }
    }
    reader->depth--;
    return call;
}

static struct mr_python_value *read_atom(struct reader *reader)
{
    const struct mr_python_token *first = reader->at;
    if (first->kind == MR_PYTHON_STRING) {
        return read_literals(reader);
    }
    if (!is(first, "( [ {")) {
        reader->at += first->kind == MR_PYTHON_WORD;
        return first->kind == MR_PYTHON_WORD ? look_up(reader, first, false) : unknown(reader);
    }
    struct mr_python_call *inside = read_brackets(reader);
    GPtrArray *items = inside->arguments;
    bool is_group = is(first, "(") && items->len == 1 && !is(reader->at - 2, ",");
    struct mr_python_value *value =
        is_group         ? items->pdata[0]
        : is(first, "{") ? unknown(reader)
                         : add(reader, (struct mr_python_value){.items = g_ptr_array_ref(items),
                                                                .size = items->len});
    free_call(inside);
    return value;
}

/* Reads a call of a function, or of a method of `owner`. */
static struct mr_python_value *read_call(struct reader *reader, struct mr_python_value *owner)
{
    const struct mr_python_token *name = reader->at - 1;
    struct mr_python_call *call = read_brackets(reader);
    struct mr_python_value *first = mr_python_call_argument(call, "", 0);
    call->name = name;
    if (is(name, reader->functions)) {
        g_ptr_array_add(reader->values->calls, call);
        return unknown(reader);
    }
    free_call(call);
    bool is_on_text = owner && (owner->literal || owner->left);
    if (owner && owner->items && is(name, "append extend insert")) {
        owner->is_computed = true;
    } else if (is(name, KEEPS_CODE) && (is_on_text || first)) {
        return is_on_text ? owner : first;
    } else if (is_on_text && is(name, FILLS_IN)) {
        return filled_in(reader, owner);
    } else if (first && is(name, MAKES_TEMPLATE)) {
        return filled_in(reader, first);
    } else if (first && is_on_text && is(name, "join")) {
        return join(reader, owner, first);
    }
    return unknown(reader);
}

/* An atom with its attributes, calls and subscripts. */
static struct mr_python_value *read_primary(struct reader *reader)
{
    if (take(reader, "return in and or not if else yield lambda")) {
        return unknown(reader);
    }
    struct mr_python_value *value = read_atom(reader);
    for (;;) {
        if (is(reader->at, ".") && reader->at[1].kind == MR_PYTHON_WORD) {
            reader->at += 2;
            value = is(reader->at, "(") ? read_call(reader, value)
                                        : look_up(reader, reader->at - 1, true);
        } else if (is(reader->at, "(")) {
            value = read_call(reader, NULL);
        } else if (is(reader->at, "[")) {
            free_call(read_brackets(reader));
            value = unknown(reader);
        } else {
            return value;
        }
    }
}

static struct mr_python_value *read_product(struct reader *reader)
{
    struct mr_python_value *value = read_primary(reader);
    while (take(reader, "% *")) {
        read_primary(reader);
        value = filled_in(reader, value);
    }
    return value;
}

/* Reads up to the next comma, closing bracket or the like. Anything but one sum is unknown. */
static struct mr_python_value *read_expression(struct reader *reader)
{
    struct mr_python_value *value = NULL;
    while (!ends_line(reader->at) && !is(reader->at, ", ) ] } : ; = += %= *=")) {
        const struct mr_python_token *start = reader->at;
        struct mr_python_value *part = read_product(reader);
        while (take(reader, "+")) {
            part = sum(reader, part, read_product(reader));
        }
        reader->at += reader->at == start;
        value = value ? unknown(reader) : part;
    }
    return value ? value : unknown(reader);
}
/* NOLINTEND(misc-no-recursion) */

/* `name` is followed by =, or by += or the like, which `reader` has just passed. */
static void assign(struct reader *reader, const struct mr_python_token *name, bool is_attribute)
{
    const struct mr_python_token *sign = reader->at - 1;
    struct mr_python_value *value = read_expression(reader);
    if (!is(sign, "=")) {
        struct mr_python_value *old = look_up(reader, name, is_attribute);
        value = is(sign, "+=") ? sum(reader, old, value) : filled_in(reader, old);
        value->is_computed |= old->indent != name->indent; /* under an `if`, or in a loop */
    }
    value->indent = name->indent;
    GHashTable *names = reader->function && !is_attribute ? reader->locals : reader->globals;
    value->replaced = !g_hash_table_insert(names, name_of(name), value);
}

/* Makes the parameters of the `def` at the reader's place unknown. */
static void hide_globals(struct reader *reader)
{
    for (const struct mr_python_token *token = reader->at + 1; !ends_line(token); token++) {
        if (is(token - 1, "( , *") && token->kind == MR_PYTHON_WORD) {
            g_hash_table_insert(reader->locals, name_of(token), unknown(reader));
        }
    }
}

static void read_statement(struct reader *reader, bool starts_line)
{
    const struct mr_python_token *first = reader->at;
    if (is(first, "def")) {
        hide_globals(reader);
    }
    const struct mr_python_token *name = first;
    while (name->kind == MR_PYTHON_WORD && is(name + 1, ".")) {
        name += 2;
    }
    bool is_annotated = name->kind == MR_PYTHON_WORD && !is(name, "else try finally") &&
                        is(name + 1, ":") && name[2].kind == MR_PYTHON_WORD && is(name + 3, "=");
    if (is_annotated || (name->kind == MR_PYTHON_WORD && is(name + 1, "= += %= *="))) {
        reader->at = name + (is_annotated ? 4 : 2);
        assign(reader, name, name > first);
    } else {
        struct mr_python_value *value = read_expression(reader);
        value->is_used |= starts_line && value->literal == first && ends_line(reader->at);
    }
    reader->at += !ends_line(reader->at);
}

static void free_value(void *entry)
{
    struct mr_python_value *value = entry;
    g_clear_pointer(&value->items, g_ptr_array_unref);
    g_free(value);
}

/* A function's body is read after the rest, since it may use a global that is set below it. */
static void read_statements(struct reader *reader, bool in_functions)
{
    reader->at = (const void *)reader->values->tokens->data;
    reader->function = NULL;
    for (;; reader->at++) {
        take(reader, "async");
        const struct mr_python_token *first = reader->at;
        if (!ends_line(first) && (!reader->function || first->indent <= reader->function->indent)) {
            reader->function = is(first, "def") ? first : NULL;
            g_hash_table_remove_all(reader->locals);
        }
        while (!ends_line(reader->at)) {
            if ((reader->function != NULL) == in_functions) {
                read_statement(reader, reader->at == first);
            } else {
                reader->at++;
            }
        }
        if (reader->at->kind == MR_PYTHON_FILE_END) {
            return;
        }
    }
}

void mr_python_values_read(struct mr_python_values *values, const char *text, const char *functions)
{
    *values = (struct mr_python_values){mr_python_tokenize(text),
                                        g_ptr_array_new_with_free_func(free_value),
                                        g_ptr_array_new_with_free_func(free_call)};
    g_autoptr(GHashTable) globals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader reader = {values, functions, .globals = globals, .locals = locals};
    read_statements(&reader, false);
    read_statements(&reader, true);
}

void mr_python_values_destroy(struct mr_python_values *values)
{
    g_clear_pointer(&values->tokens, g_array_unref);
    g_clear_pointer(&values->all, g_ptr_array_unref);
    g_clear_pointer(&values->calls, g_ptr_array_unref);
}

struct mr_python_value *mr_python_call_argument(const struct mr_python_call *call,
                                                const char *keyword, guint position)
{
    struct mr_python_value *value = g_hash_table_lookup(call->keywords, keyword);
    return value || position >= call->arguments->len ? value : call->arguments->pdata[position];
}

GPtrArray *mr_python_value_pieces(struct mr_python_value *value)
{
    GPtrArray *pieces = g_ptr_array_new();
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (g_ptr_array_add(stack, value); stack->len > 0;) {
        value = g_ptr_array_steal_index(stack, stack->len - 1);
        if (value->literal || value->is_separator) {
            g_ptr_array_add(pieces, value);
            continue;
        }
        if (value->right) {
            g_ptr_array_add(stack, value->right);
        }
        if (value->left) {
            g_ptr_array_add(stack, value->left);
        }
    }
    return pieces;
}
