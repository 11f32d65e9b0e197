#include "render/support/text_file.h"

#include <errno.h>
#include <uchardet.h>

#include "kernels/portable.h"
#include "render/support/file_bytes.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* UTF-8 is tested first, since uchardet takes some short UTF-8 for a Thai or Czech encoding. */
static char *to_utf8(const char *bytes, size_t size)
{
    if (g_utf8_validate_len(bytes, size, NULL)) {
        return g_strndup(bytes, size);
    }
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes, size);
    uchardet_data_end(detector);
    gsize length = 0;
    g_autofree char *text = g_convert(bytes, (gssize)size, "UTF-8", uchardet_get_charset(detector),
                                      NULL, &length, NULL);
    uchardet_delete(detector);
    return text && strlen(text) == length ? g_steal_pointer(&text) : NULL;
}

/* Names the binary files that people try to open as locations. NULL for any other. */
static const char *name_binary(const char *bytes, size_t size)
{
    static const char *const kinds[][2] = {
        {"\xFF\xD8\xFF", "a JPEG picture"},   {"GIF8", "a GIF picture"},
        {"RIFF", "a WebP picture or a film"}, {"v/1\x01", "an OpenEXR picture"},
        {"PK\x03\x04", "a ZIP archive"},      {"\x1F\x8B", "compressed with gzip"}};
    for (size_t i = 0; i < MR_COUNT(kinds); i++) {
        if (size >= strlen(kinds[i][0]) && memcmp(bytes, kinds[i][0], strlen(kinds[i][0])) == 0) {
            return kinds[i][1];
        }
    }
    return NULL;
}

char *mr_text_file_decode(const char *bytes, size_t size, struct mr_error *error)
{
    const char *kind = name_binary(bytes, size);
    char *text = kind ? NULL : to_utf8(bytes, size);
    if (!text) {
        mr_error_set(error, "this is %s%snot a text file", kind ? kind : "", kind ? ", and " : "");
    } else if (g_str_has_prefix(text, BYTE_ORDER_MARK)) {
        memmove(text, g_utf8_next_char(text), strlen(g_utf8_next_char(text)) + 1);
    }
    return text;
}

char *mr_text_file_read_stream(FILE *file, size_t max_bytes, struct mr_error *error)
{
    g_autoptr(GString) bytes = g_string_new("");
    /* A large photograph is refused as a photograph, and not for its size. */
    return mr_file_bytes_append(bytes, file, max_bytes, error) ||
                   name_binary(bytes->str, bytes->len)
               ? mr_text_file_decode(bytes->str, bytes->len, error)
               : NULL;
}

char *mr_text_file_read(const char *path, size_t max_bytes, struct mr_error *error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    if (!file) {
        mr_error_set(error, "%s", strerror(errno));
        return NULL;
    }
    return mr_text_file_read_stream(file, max_bytes, error);
}
