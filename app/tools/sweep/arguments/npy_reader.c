#include "app/tools/sweep/arguments/npy_reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "render/support/file_bytes.h"

#define MAX_HEADER 16384

struct array {
    size_t bytes;
    bool swapped;
};

static bool read_header(FILE *file, char *header, struct mr_error *error)
{
    unsigned char magic[8];
    if (fread(magic, sizeof magic, 1, file) != 1 || memcmp(magic, "\x93NUMPY", 6) != 0) {
        return MR_FAIL(error, "it is not an array that numpy.save wrote");
    }
    uint32_t length = 0;
    if (fread(&length, magic[6] == 1 ? 2 : 4, 1, file) != 1 || length >= MAX_HEADER ||
        fread(header, length, 1, file) != 1) {
        return MR_FAIL(error, "its header is damaged");
    }
    header[length] = '\0';
    return true;
}

/* What follows a key of the header's dictionary; empty if it has no such key. */
static const char *value_of(const char *header, const char *key)
{
    for (const char *found = header; (found = strstr(found, key));) {
        found += strlen(key);
        if (found[strspn(found, "'\" ")] == ':') { /* or else it is the name of a record's field */
            return found + strspn(found, "'\": ");
        }
    }
    return "";
}

static bool read_shape(const char *header, double *items, struct mr_error *error)
{
    const char *text = value_of(header, "shape");
    size_t long_axes = 0;
    *items = 1;
    if (*text++ != '(') {
        return MR_FAIL(error, "its header gives no shape");
    }
    while (*text != ')') {
        char *end = NULL;
        double side = (double)strtoull(text, &end, 10);
        if (end == text) {
            return MR_FAIL(error, "its shape is damaged");
        }
        *items *= side;
        long_axes += side > 1;
        text = end + strspn(end, "L, ");
    }
    return long_axes < 2 || *value_of(header, "fortran_order") != 'T' ||
           MR_FAIL(error, "it is in Fortran order: save numpy.ascontiguousarray(a) instead");
}

static bool has_dtype(const char *dtype, const struct mr_scalar *scalar)
{
    /* NumPy has no bfloat16, so people keep its bits as integers too. */
    bool as_bits = scalar->numpy[0] == 'V' && strncmp(dtype, "u2", 2) == 0;
    return (as_bits || strncmp(dtype, scalar->numpy, 2) == 0) && strspn(dtype + 2, "'\"") > 0;
}

/* The product of a shape such as "(2, 3)" that follows a field's type, or 1. */
static size_t repeats_after(const char *type)
{
    const char *at = type + strcspn(type, "'");
    size_t repeats = 1;
    if (strncmp(at, "', (", 4) == 0) {
        for (at += 4; isdigit((unsigned char)*at);
             at += strspn(at, "0123456789"), at += strspn(at, ", ")) {
            repeats *= strtoul(at, NULL, 10);
        }
    }
    return repeats;
}

/* Whether a list such as [('x', '<f4', (3,)), ('', '|V4')] has the element's types and offsets. */
static bool has_fields(const char *list, const struct mr_element_type *element)
{
    size_t count = 0;
    size_t offset = 0;
    for (const char *at = list; (at = strstr(at, "', '")) && at[4] && at[5];) {
        bool is_padding = at[-1] == '\'';
        at += 4;
        if (is_padding) {
            offset += strtoul(at + 2, NULL, 10);
        }
        for (size_t left = is_padding ? 0 : repeats_after(at); left > 0; left--) {
            const struct mr_element_field *field = &element->fields[count];
            if (count++ == element->count || *at == '>' || field->offset != offset ||
                !has_dtype(at + 1, field->scalar)) {
                return false;
            }
            offset += field->scalar->size;
        }
    }
    return count == element->count && offset == element->size;
}

/* The size of one of the array's items, or 0 if they are not what the element is made of. */
static size_t item_size(const char *dtype, const struct mr_element_type *element,
                        struct mr_error *error)
{
    if (*dtype == '[') {
        bool fits = has_fields(dtype, element) ||
                    MR_FAIL(error, "its records are not laid out as this type: they need the same "
                                   "fields in order, little-endian, in a dtype with align=True");
        return fits ? element->size : 0;
    }
    for (size_t i = 0; i < element->count; i++) {
        const struct mr_scalar *scalar = element->fields[i].scalar;
        if (!*dtype || !has_dtype(dtype + 1, scalar)) {
            mr_error_set(error, "its dtype is %.*s, and %s needs <%s: convert it with astype",
                         (int)strcspn(dtype, "'\""), dtype, scalar->name, scalar->numpy);
            return 0;
        }
    }
    return element->fields[0].scalar->size;
}

/* Reads up to the data. `file` is NULL if it has just failed to open. */
static bool examine(FILE *file, struct array *array, const struct mr_element_type *element,
                    struct mr_error *error)
{
    if (!file) {
        return MR_FAIL(error, "%s", strerror(errno));
    }
    char header[MAX_HEADER];
    double items = 0;
    if (!read_header(file, header, error) || !read_shape(header, &items, error)) {
        return false;
    }
    const char *dtype = value_of(header, "descr");
    double bytes = items * (double)item_size(dtype, element, error);
    if (bytes == 0) {
        return items == 0 ? MR_FAIL(error, "it is empty") : false;
    }
    struct stat status;
    double held = fstat(fileno(file), &status) == 0 ? (double)(status.st_size - ftell(file)) : 0;
    if (held != bytes) {
        return MR_FAIL(error, "it has %.0f bytes of data, and its shape needs %.0f", held, bytes);
    }
    array->bytes = (size_t)bytes;
    array->swapped = *dtype == '>';
    return array->bytes % element->size == 0 ||
           MR_FAIL(error, "its %.0f numbers make no whole elements of %zu", items, element->count);
}

bool mr_npy_reader_count(const char *path, const struct mr_element_type *element, size_t *count,
                         struct mr_error *error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    struct array array = {0};
    bool ok = examine(file, &array, element, error);
    *count = array.bytes / element->size;
    return ok || MR_FAIL(error, "cannot use %.150s: %s", path, error->message);
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t size)
{
    for (unsigned char *item = data; item < data + bytes; item += size) {
        for (size_t i = 0; i < size / 2; i++) {
            unsigned char kept = item[i];
            item[i] = item[size - 1 - i];
            item[size - 1 - i] = kept;
        }
    }
}

bool mr_npy_reader_read(const char *path, const struct mr_element_type *element, size_t count,
                        void *memory, struct mr_error *error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    struct array array = {0};
    bool ok = examine(file, &array, element, error) &&
              (fread(memory, element->size, count, file) == count ||
               MR_FAIL(error, "it has become shorter"));
    if (ok && array.swapped) {
        swap_bytes(memory, count * element->size, element->fields[0].scalar->size);
    }
    return ok || MR_FAIL(error, "cannot use %.150s: %s", path, error->message);
}
