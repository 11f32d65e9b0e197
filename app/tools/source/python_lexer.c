#include "app/tools/source/python_lexer.h"

#include <string.h>

#include "app/tools/source/python_string.h"

static bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

static size_t token_length(const char *at, enum mr_python_token_kind *kind)
{
    size_t length = mr_python_string_length(at);
    *kind = length ? MR_PYTHON_STRING : is_word_part(*at) ? MR_PYTHON_WORD : MR_PYTHON_SIGN;
    while (*kind == MR_PYTHON_WORD && is_word_part(at[length])) {
        length++;
    }
    bool is_pair = strchr("=!<>+%*", *at) && at[1] == '=';
    return length ? length : is_pair ? 2 : 1;
}

GArray *mr_python_tokenize(const char *text)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(struct mr_python_token));
    struct mr_python_token token = {.text = text, .line = 1};
    size_t depth = 0;
    for (; *token.text; token.text += token.length) {
        const char *at = token.text;
        token.length = 1;
        if (*at == '#' || *at == '\\') {
            token.length = (uint32_t)strcspn(at, "\n");
            token.length += *at == '\\' && at[token.length];
        } else if (*at == '\n' && depth == 0) {
            token.kind = MR_PYTHON_LINE_END;
            token.indent = (uint32_t)strspn(at + 1, " \t");
            g_array_append_val(tokens, token);
        } else if (!g_ascii_isspace(*at)) {
            token.length = (uint32_t)token_length(at, &token.kind);
            depth += strchr("([{", *at) != NULL;
            depth -= strchr(")]}", *at) && depth > 0;
            g_array_append_val(tokens, token);
        }
        for (uint32_t i = 0; i < token.length; i++) {
            token.line += at[i] == '\n';
        }
    }
    token.kind = MR_PYTHON_FILE_END;
    token.length = 0;
    return g_array_append_val(tokens, token);
}
