#include "render/support/file_name.h"

#include <glib.h>
#include <string.h>
#include <strings.h>

bool mr_file_name_ends_in(const char *path, const char *endings)
{
    size_t length = strlen(path);
    while (*endings) {
        size_t ending = strcspn(endings, " ");
        if (ending <= length && strncasecmp(path + length - ending, endings, ending) == 0) {
            return true;
        }
        endings += ending + strspn(endings + ending, " ");
    }
    return false;
}

char *mr_file_name_from_text(const char *text)
{
    size_t length = strcspn(text, "\r\n");
    if (text[length + strspn(text + length, "\r\n")]) {
        return NULL;
    }
    g_autofree char *line = g_strndup(text, length);
    if (g_str_has_prefix(line, "file:///")) {
        return g_filename_from_uri(line, NULL, NULL);
    }
    return *line == '/' ? g_steal_pointer(&line) : NULL;
}
