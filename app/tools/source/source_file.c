#include "app/tools/source/source_file.h"

#include <stdlib.h>
#include <string.h>

#include "render/support/file_bytes.h"

#define MAX_BYTES (16U << 20)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *mr_source_file_read_both(const char *path, char **saved, struct mr_error *error)
{
    size_t size = 0;
    g_autofree char *bytes = mr_file_bytes_read(path, MAX_BYTES, &size, error);
    if (!bytes) {
        mr_error_set(error, "%.300s: %s", path, error->message);
        return NULL;
    }
    bool is_utf16 = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
    g_autofree char *text =
        is_utf16 ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL)
                 : g_strdup(bytes);
    if (!text || strlen(text) < size) {
        mr_error_set(error, "%.300s: this is not a text file", path);
        return NULL;
    }
    if (g_str_has_prefix(text, BYTE_ORDER_MARK)) {
        memset(text, ' ', strlen(BYTE_ORDER_MARK));
    }
    for (char *at = text; (at = strchr(at, '\r')); at++) {
        *at = at[1] == '\n' ? '\r' : '\n';
    }
    *saved = is_utf16 ? NULL : g_steal_pointer(&bytes);
    return g_steal_pointer(&text);
}

char *mr_source_file_read(const char *path, struct mr_error *error)
{
    g_autofree char *saved = NULL;
    return mr_source_file_read_both(path, &saved, error);
}

const struct mr_source *mr_source_file_load(struct mr_sources *sources, const char *path,
                                            struct mr_error *error)
{
    g_autofree char *real = realpath(path, NULL);
    path = real ? real : path;
    const struct mr_source *known = mr_sources_find(sources, path);
    char *saved = NULL;
    g_autofree char *text = known ? NULL : mr_source_file_read_both(path, &saved, error);
    if (!text) {
        return known;
    }
    struct mr_source *source = mr_sources_add(sources, path, text);
    source->saved = saved;
    return source;
}
