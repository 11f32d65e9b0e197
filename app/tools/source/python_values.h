/*
 * Follows a script's strings through names, +, join and lists, to the calls that compile them. It
 * reads each statement once and runs nothing. What it cannot follow, it calls computed.
 */
#ifndef MR_APP_TOOLS_SOURCE_PYTHON_VALUES_H
#define MR_APP_TOOLS_SOURCE_PYTHON_VALUES_H

#include <stdbool.h>

#include "app/tools/source/python_lexer.h"

/* A literal, two strings joined, a list, or else something unknown. Values share their parts. */
struct mr_python_value {
    const struct mr_python_token *literal;
    struct mr_python_value *left, *right; /* `right` is NULL if `left` is only filled in */
    GPtrArray *items;
    bool is_separator; /* `left` is what `join` puts between two items */
    bool is_computed;  /* some of it is known only when the script runs */
    bool has_kernel;   /* some literal of it holds __global__ */
    bool is_used;      /* it is part of another value, or a docstring */
    bool replaced;     /* its name had another value before */
    size_t size;       /* of its literals */
    uint32_t indent;   /* of the statement that last gave it a name */
};

struct mr_python_call {
    const struct mr_python_token *name;
    GPtrArray *arguments; /* of struct mr_python_value, by position */
    GHashTable *keywords; /* the other arguments, by name */
};

typedef struct mr_python_values {
    GArray *tokens;
    GPtrArray *all;   /* of struct mr_python_value */
    GPtrArray *calls; /* of struct mr_python_call */
} mr_python_values;

/* Keeps the calls of `functions`, a list such as "f g". The text must outlive the result. */
void mr_python_values_read(struct mr_python_values *values, const char *text,
                           const char *functions);
void mr_python_values_destroy(struct mr_python_values *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_python_values, mr_python_values_destroy)

/* The argument with that keyword, or else at that position; or NULL. */
struct mr_python_value *mr_python_call_argument(const struct mr_python_call *call,
                                                const char *keyword, guint position);

/* A value's literals and separators in order, for g_ptr_array_unref. */
GPtrArray *mr_python_value_pieces(struct mr_python_value *value);

#endif
