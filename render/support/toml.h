/* Lets C walk the keys and values of a TOML text, which toml++ parses. */
#ifndef MR_RENDER_SUPPORT_TOML_H
#define MR_RENDER_SUPPORT_TOML_H

#ifdef __cplusplus
extern "C" {
#endif

#include "kernels/error.h"

struct mr_toml_value {
    const char *table; /* "" at the top; the tables of an array share its name */
    const char *key;
    const char *text;      /* a string's content; "1,2," for a list of integers; else as TOML */
    unsigned line, column; /* where it starts; both count from 1, in characters */
    unsigned end_line, end_column; /* just past its end */
    bool is_float;                 /* if so, the text was rounded to a double */
};

typedef void mr_toml_visitor(void *context, const struct mr_toml_value *value);

/* Visits the values at the top, and in the tables there. Strings last only as long as a visit. */
bool mr_toml_visit(const char *text, mr_toml_visitor *visit, void *context, struct mr_error *error);

#ifdef __cplusplus
}
#endif

#endif
