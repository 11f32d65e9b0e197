/* The tests on strings that GLib lacks. */
#ifndef MR_APP_SUPPORT_TEXT_H
#define MR_APP_SUPPORT_TEXT_H

#include <stdbool.h>
#include <string.h>

/* Like g_str_has_prefix, which in newer GLibs calls strlen and so is slow on a long text. */
bool mr_text_starts(const char *text, const char *start);

/* Whether the first `length` characters are one of the words of a list such as "if for while". */
bool mr_text_among(const char *text, size_t length, const char *words);

/* Whether `end` is all of the path, or all of it after some slash. */
bool mr_text_path_ends(const char *path, const char *end);

/* The function's own name in a name such as "ns::scan<float>(int)", with its length. */
const char *mr_text_bare_name(const char *name, size_t *length);

#endif
