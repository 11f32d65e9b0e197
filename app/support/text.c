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

bool mr_text_path_ends(const char *path, const char *end)
{
    size_t length = strlen(path);
    size_t tail = strlen(end);
    return tail <= length && strcmp(path + length - tail, end) == 0 &&
           (tail == length || path[length - tail - 1] == '/');
}
