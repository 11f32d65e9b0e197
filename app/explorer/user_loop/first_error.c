#include "app/explorer/user_loop/first_error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/user_compile/user_compile.h"
#include "kernels/portable.h"

#define SIGNATURE                                                                                  \
    "__device__ unsigned iterate(double *x, double *y, double cr, double ci, unsigned steps, "     \
    "double bailout2)"

/* Reads the line number from "FILE(LINE)" or "FILE:LINE:COLUMN", and moves `end` to FILE's end. */
static unsigned take_line(const char *start, const char **end)
{
    unsigned line = 0;
    bool in_brackets = *end > start && (*end)[-1] == ')';
    for (int numbers = in_brackets ? 1 : 2; numbers > 0; numbers--) {
        const char *mark = memrchr(start, in_brackets ? '(' : ':', (size_t)(*end - start));
        if (mark && isdigit((unsigned char)mark[1])) {
            line = (unsigned)strtoul(mark + 1, NULL, 10);
            *end = mark;
        }
    }
    return line;
}

unsigned mr_first_error_read(const char *log, const char *path, struct mr_error *error)
{
    static const char *const marks[] = {
        ": error: ",   ": fatal error: ", ": catastrophic error: ", " fatal   : ",
        " error   : ", ": Error: ",       ": undefined reference"};
    const char *end = NULL;
    for (size_t i = 0; i < MR_COUNT(marks); i++) {
        const char *found = strstr(log, marks[i]);
        end = found && (!end || found < end) ? found : end;
    }
    if (!end) {
        return 0;
    }
    const char *words = strstr(end + !g_str_has_prefix(end, ": undefined"), ": ") + 2;
    int length = (int)MR_MIN(strcspn(words, "\n"), (size_t)300);
    const char *newline = memrchr(log, '\n', (size_t)(end - log));
    const char *start = newline ? newline + 1 : log;
    unsigned line = take_line(start, &end);
    g_autofree char *file = g_strndup(start, (size_t)(end - start));
    if (line && strcmp(file, path) == 0) {
        mr_error_set(error, "line %u: %.*s", line, length, words);
        return line;
    }
    if (line && strcmp(file, MR_USER_CALL_FILE) == 0) {
        mr_error_set(error, "the file must close every brace, and define " SIGNATURE ": %.*s",
                     (int)strcspn(words, ";\n"), words);
    } else if (line) {
        mr_error_set(error, "%.100s, line %u: %.*s", basename(file), line, length, words);
    } else {
        mr_error_set(error, "%.*s", length, words);
    }
    return 0;
}
