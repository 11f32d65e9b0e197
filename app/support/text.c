#include "app/support/text.h"

bool mr_text_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool mr_text_among(const char *text, size_t length, const char *words)
{
    for (const char *at = words; length > 0 && *text && (at = strchr(at, *text)); at++) {
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == length &&
            memcmp(at, text, length) == 0) {
            return true;
        }
    }
    return false;
}

const char *mr_text_bare_name(const char *name, size_t *length)
{
    size_t end = strcspn(name, "<(");
    while (end > 0 && name[end - 1] == ' ') {
        end--;
    }
    size_t start = end;
    while (start > 0 && !strchr(": ", name[start - 1])) {
        start--;
    }
    *length = end - start;
    return name + start;
}

bool mr_text_path_ends(const char *path, const char *end)
{
    size_t length = strlen(path);
    size_t tail = strlen(end);
    return tail <= length && strcmp(path + length - tail, end) == 0 &&
           (tail == length || path[length - tail - 1] == '/');
}
