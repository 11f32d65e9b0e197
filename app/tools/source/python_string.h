/*
 * The value of Python's string literals, with the place in the file of each of its bytes. That map
 * gives a kernel the line numbers of its script, and turns a change of the kernel into a change of
 * the script.
 */
#ifndef MR_APP_TOOLS_SOURCE_PYTHON_STRING_H
#define MR_APP_TOOLS_SOURCE_PYTHON_STRING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Offsets into the file. It is all zeros for a byte that no literal holds. */
struct mr_python_origin {
    uint32_t start, end; /* the byte itself, or its escape */
    uint32_t literal;    /* where the literal's prefix or first quote is */
    uint32_t line;
};

typedef struct mr_python_string {
    GString *text;
    GArray *origins; /* a struct mr_python_origin for each byte */
} mr_python_string;

struct mr_python_string mr_python_string_new(void);
void mr_python_string_destroy(struct mr_python_string *string);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_python_string, mr_python_string_destroy)

/* Appends the text, with one origin for all of it; NULL stands for none. */
void mr_python_string_add(struct mr_python_string *string, const char *text,
                          const struct mr_python_origin *origin);

/* Appends the bytes of `from` between two offsets, with their origins. */
void mr_python_string_copy(struct mr_python_string *string, const struct mr_python_string *from,
                           size_t start, size_t end);

/* The length of the literal that starts the text, or 0 if none does. */
size_t mr_python_string_length(const char *text);

/* Whether the literal is an f-string that has fields. */
bool mr_python_string_has_fields(const char *literal);

/* Appends the value of the literal at an offset into the file. It starts on `line`. */
void mr_python_string_read(struct mr_python_string *string, const char *file, uint32_t literal,
                           uint32_t line);

/* What to write inside the literal, so that its value gains the text. The caller frees it. */
char *mr_python_string_escape(const char *literal, const char *text);

#endif
