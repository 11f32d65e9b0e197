#include "app/support/text.h"

bool mr_text_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool mr_text_among(const char *text, size_t length, const char *words)
{
    while (*words) {
        size_t word = strcspn(words, " ");
        if (word == length && memcmp(words, text, length) == 0) {
            return true;
        }
        words += word + (words[word] == ' ');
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
