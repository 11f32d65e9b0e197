/*
 * libpng would read all the pixels of a poster to reach a text behind them, and inflate every text
 * on the way. This seeks from chunk to chunk, and inflates only the texts that are wanted.
 */
#include "render/formats/png_reader.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "kernels/portable.h"
#include "render/support/text_file.h"

#define CHECKSUM_BYTES 4

struct search {
    FILE *file;
    const char *const *keys;
    char **texts;
    size_t count, max_bytes;
    struct mr_error *error;
};

static bool take(struct search *search, void *bytes, size_t size)
{
    return fread(bytes, 1, size, search->file) == size ||
           MR_FAIL(search->error, "this PNG is cut short");
}

/* Seeks past the bytes, or reads them if they are few or the file is a pipe. */
static bool skip(struct search *search, size_t size)
{
    char unused[4096];
    if (size > sizeof unused && fseeko(search->file, (off_t)size, SEEK_CUR) == 0) {
        return true;
    }
    bool ok = true;
    for (size_t part = 0; ok && size > 0; size -= part) {
        part = MR_MIN(size, sizeof unused);
        ok = take(search, unused, part);
    }
    return ok;
}

static char *damaged(struct search *search)
{
    mr_error_set(search->error, "a text in this PNG is damaged");
    return NULL;
}

static char *too_large(struct search *search)
{
    mr_error_set(search->error, "a text in this PNG is larger than the limit of %zu MiB",
                 search->max_bytes >> 20);
    return NULL;
}

static char *inflate_text(struct search *search, const char *packed, size_t packed_size)
{
    uLongf size = search->max_bytes;
    char *bytes = mr_allocate(size, 1, search->error);
    if (!bytes) {
        return NULL;
    }
    int code = uncompress((Bytef *)bytes, &size, (const Bytef *)packed, packed_size);
    char *text = code == Z_OK          ? mr_text_file_decode(bytes, size, search->error)
                 : code == Z_BUF_ERROR ? too_large(search)
                                       : damaged(search);
    free(bytes);
    return text;
}

/* The first letter of the chunk's type says what lies between the key and the text. */
static char *unpack(struct search *search, char kind, const char *data, size_t size)
{
    size_t at = strlen(data) + 1;
    bool packed = kind == 'z' || (kind == 'i' && at < size && data[at]);
    at += kind == 'z' ? 1 : kind == 'i' ? 2 : 0;
    for (int names = kind == 'i' ? 2 : 0; names > 0 && at <= size; names--) {
        at += strnlen(data + at, size - at) + 1; /* the language, then the translated key */
    }
    return at > size ? damaged(search)
           : packed  ? inflate_text(search, data + at, size - at)
                     : mr_text_file_decode(data + at, size - at, search->error);
}

static bool read_text(struct search *search, const png_byte *type, size_t size)
{
    char head[80] = {0};
    size_t head_size = MR_MIN(size, sizeof head - 1);
    if (!take(search, head, head_size)) {
        return false;
    }
    size_t index = 0;
    while (index < search->count && strcasecmp(head, search->keys[index]) != 0) {
        index++;
    }
    if (index == search->count || search->texts[index]) {
        return skip(search, size - head_size + CHECKSUM_BYTES);
    }
    char *data =
        size > search->max_bytes ? too_large(search) : mr_allocate(size + 1, 1, search->error);
    png_byte checksum[CHECKSUM_BYTES];
    if (data && take(search, data + head_size, size - head_size) &&
        take(search, checksum, sizeof checksum)) {
        memcpy(data, head, head_size);
        bool intact =
            crc32_z(crc32_z(0, type, 4), (Bytef *)data, size) == png_get_uint_32(checksum);
        search->texts[index] = intact ? unpack(search, (char)type[0], data, size) : damaged(search);
    }
    free(data);
    return search->texts[index] != NULL;
}

bool mr_png_reader_find_texts(FILE *file, const char *const *keys, char **texts, size_t count,
                              size_t max_bytes, struct mr_error *error)
{
    memset(texts, 0, count * sizeof *texts);
    struct search search = {file, keys, texts, count, max_bytes, error};
    png_byte head[8];
    if (!take(&search, head, sizeof head) || png_sig_cmp(head, 0, sizeof head) != 0) {
        return MR_FAIL(error, "this is neither a text nor a PNG");
    }
    for (unsigned chunks = 0; chunks < MR_MAX_PNG_CHUNKS; chunks++) {
        if (!take(&search, head, sizeof head)) {
            return false;
        }
        size_t size = png_get_uint_32(head);
        const png_byte *type = head + 4;
        bool is_text = memcmp(type, "tEXt", 4) == 0 || memcmp(type, "zTXt", 4) == 0 ||
                       memcmp(type, "iTXt", 4) == 0;
        if (is_text ? !read_text(&search, type, size) : !skip(&search, size + CHECKSUM_BYTES)) {
            return false;
        }
        if (texts[0] || memcmp(type, "IEND", 4) == 0) {
            return true;
        }
    }
    return MR_FAIL(error, "this PNG has no location within the limit of %d chunks",
                   MR_MAX_PNG_CHUNKS);
}
