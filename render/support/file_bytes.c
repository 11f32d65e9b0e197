#include "render/support/file_bytes.h"

#include <errno.h>

bool mr_file_bytes_append(GString *bytes, FILE *file, size_t max_bytes, struct mr_error *error)
{
    char block[4096];
    for (size_t got; bytes->len <= max_bytes && (got = fread(block, 1, sizeof block, file));) {
        g_string_append_len(bytes, block, (gssize)got);
    }
    return (!ferror(file) || MR_FAIL(error, "%s", strerror(errno))) &&
           (bytes->len <= max_bytes ||
            MR_FAIL(error, "the file is larger than the limit of %zu MiB", max_bytes >> 20));
}

char *mr_file_bytes_read(const char *path, size_t max_bytes, size_t *size, struct mr_error *error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file) {
        mr_error_set(error, "%s", strerror(errno));
        return NULL;
    }
    GString *bytes = g_string_new("");
    bool ok = mr_file_bytes_append(bytes, file, max_bytes, error);
    if (size) {
        *size = bytes->len;
    }
    return g_string_free(bytes, !ok);
}
