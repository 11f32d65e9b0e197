/* Cuts a Python 2 or 3 file into tokens, as far as finding its strings needs. */
#ifndef MR_APP_TOOLS_SOURCE_PYTHON_LEXER_H
#define MR_APP_TOOLS_SOURCE_PYTHON_LEXER_H

#include <glib.h>
#include <stdint.h>

enum mr_python_token_kind {
    MR_PYTHON_WORD, /* a name, a keyword or a number */
    MR_PYTHON_STRING,
    MR_PYTHON_SIGN,
    MR_PYTHON_LINE_END, /* outside brackets */
    MR_PYTHON_FILE_END,
};

struct mr_python_token {
    enum mr_python_token_kind kind;
    const char *text;
    uint32_t length, line;
    uint32_t indent; /* of its statement */
};

/* An array of tokens that point into the text, for g_array_unref. The last is the file's end. */
GArray *mr_python_tokenize(const char *text);

#endif
