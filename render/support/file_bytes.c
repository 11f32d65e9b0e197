#include "render/support/file_bytes.h"

#include <errno.h>
#include <glib.h>

char *mr_file_bytes_read_stream(FILE *file, size_t max_bytes, size_t *size, struct mr_error *error)
{
    GString *bytes = g_string_new("");
    char block[4096];
    for (size_t got; bytes->len <= max_bytes && (got = fread(block, 1, sizeof block, file));) {
        g_string_append_len(bytes, block, (gssize)got);
    }
    if (size) {
        *size = bytes->len;
    }
    bool ok = (!ferror(file) || MR_FAIL(error, "%s", strerror(errno))) &&
              (bytes->len <= max_bytes ||
               MR_FAIL(error, "the file is larger than the limit of %zu MiB", max_bytes >> 20));
    return g_string_free(bytes, !ok);
}

char *mr_file_bytes_read(const char *path, size_t max_bytes, size_t *size, struct mr_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        mr_error_set(error, "%s", strerror(errno));
        return NULL;
    }
    char *bytes = mr_file_bytes_read_stream(file, max_bytes, size, error);
    fclose(file);
    return bytes;
}
