#include "app/tools/sweep/arguments/buffer_fill.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/tools/sweep/arguments/expression.h"
#include "app/tools/sweep/arguments/npy_reader.h"
#include "kernels/portable.h"
#include "render/support/file_name.h"

#define DEFAULT_INTEGER_END 100

static bool read_list(struct mr_buffer_fill *fill, const char *text, const char *separators,
                      struct mr_error *error)
{
    do {
        if (fill->given == MR_COUNT(fill->values)) {
            return MR_FAIL(error, "more than %zu values need a .npy file", fill->given);
        }
        size_t field = fill->kind == MR_FILL_VALUES ? fill->given % fill->element.count : 0;
        bool whole = fill->element.fields[field].scalar->kind != MR_SCALAR_FLOAT;
        if (!mr_expression_read(&text, whole, &fill->values[fill->given++], error)) {
            return false;
        }
    } while (*text && strchr(separators, *text) && *++text);
    return !*text || MR_FAIL(error, "'%.40s' is not part of a number", text);
}

static bool read_file(struct mr_buffer_fill *fill, const char *path, struct mr_error *error)
{
    size_t count = 0;
    fill->kind = MR_FILL_FILE;
    fill->path = g_intern_string(path + (*path == '@'));
    if (!mr_npy_reader_count(fill->path, &fill->element, &count, error)) {
        return false;
    }
    fill->count = fill->count ? fill->count : count;
    return count == fill->count ||
           MR_FAIL(error, "%.150s holds %zu elements, not %zu; [] takes all", fill->path, count,
                   fill->count);
}

static bool read_values(struct mr_buffer_fill *fill, const char *text, struct mr_error *error)
{
    size_t fields = fill->element.count;
    fill->kind = MR_FILL_VALUES;
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        text = *text == 't' ? "1" : "0";
    }
    if (!read_list(fill, text, ",", error)) {
        return isalpha((unsigned char)*text)
                   ? MR_FAIL(error, "'%.40s' is not a number, ramp, random, cycle or FILE.npy",
                             text)
                   : false;
    }
    fill->count = fill->count ? fill->count : MR_DIVIDE_UP(fill->given, fields);
    if (fill->given > 1 && (fill->given % fields != 0 || fill->given > fill->count * fields)) {
        return MR_FAIL(error, "it has %zu values, and needs 1 or %zu", fill->given,
                       fill->count * fields);
    }
    for (size_t i = 0; i < MR_MAX(fill->given, fields); i++) {
        if (!mr_scalar_holds(fill->element.fields[i % fields].scalar,
                             fill->values[fill->given > 1 ? i : 0], error)) {
            return false;
        }
    }
    return true;
}

/* Whether every field can hold the values that this kind of fill gives it. */
static bool check_range(const struct mr_buffer_fill *fill, struct mr_error *error)
{
    const long double *values = fill->values;
    long double last = (long double)(fill->count * fill->element.count - 1);
    bool ok = true;
    for (size_t i = 0; ok && i < fill->element.count; i++) {
        const struct mr_scalar *scalar = fill->element.fields[i].scalar;
        if (fill->kind != MR_FILL_RANDOM) {
            ok = mr_scalar_holds(scalar, values[0], error) &&
                 mr_scalar_holds(scalar, values[0] + values[1] * MR_MIN(last, 1), error) &&
                 mr_scalar_holds(scalar, values[0] + values[1] * last, error);
        } else if (fill->given > 0) {
            ok = mr_scalar_holds(scalar, values[0], error) &&
                 mr_scalar_holds(scalar, values[1] - (scalar->kind != MR_SCALAR_FLOAT), error);
        }
    }
    return ok;
}

/* `rest` follows the pattern's name. */
static bool read_pattern(struct mr_buffer_fill *fill, const char *rest, struct mr_error *error)
{
    fill->values[1] = 1;
    if (*rest && !read_list(fill, rest + 1, ":", error)) {
        return false;
    }
    bool finite = isfinite(fill->values[0]) && isfinite(fill->values[1]);
    if (fill->count == 0) {
        return MR_FAIL(error, "it needs a length between the brackets");
    }
    if (fill->kind == MR_FILL_RANDOM && fill->given > 0 &&
        !(fill->given == 2 && finite && fill->values[0] < fill->values[1])) {
        return MR_FAIL(error, "a range is random:LOW:HIGH, with LOW below HIGH");
    }
    if (fill->kind == MR_FILL_RAMP && (fill->given > 2 || !finite)) {
        return MR_FAIL(error, "a ramp is ramp, ramp:START or ramp:START:STEP");
    }
    if (fill->kind == MR_FILL_CYCLE && (fill->given > 0 || fill->element.count > 1)) {
        return MR_FAIL(error, "cycle takes no range, and fills a buffer of plain indices");
    }
    return check_range(fill, error);
}

bool mr_buffer_fill_read(struct mr_buffer_fill *fill, const char *text, struct mr_error *error)
{
    static const char *const patterns[] = {
        [MR_FILL_RAMP] = "ramp", [MR_FILL_RANDOM] = "random", [MR_FILL_CYCLE] = "cycle"};
    if (mr_file_name_ends_in(text, ".npy")) {
        return read_file(fill, text, error);
    }
    size_t length = strcspn(text, ":");
    for (int kind = MR_FILL_RAMP; kind <= MR_FILL_CYCLE; kind++) {
        if (strlen(patterns[kind]) == length && strncmp(text, patterns[kind], length) == 0) {
            fill->kind = (enum mr_fill_kind)kind;
            return read_pattern(fill, text + length, error);
        }
    }
    return read_values(fill, text, error);
}

/* From 0 up to but not including 1, by the SplitMix64 generator. */
static double next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static long double random_value(const struct mr_buffer_fill *fill, const struct mr_scalar *scalar,
                                uint64_t *state)
{
    long double share = (long double)next_random(state);
    long double width = fill->values[1] - fill->values[0];
    if (scalar->kind == MR_SCALAR_FLOAT) {
        return fill->values[0] + width * share;
    }
    if (fill->given == 0) {
        width = scalar->numpy[0] == 'b' ? 2 : DEFAULT_INTEGER_END;
    }
    return fill->values[0] + (long double)(uint64_t)(width * share);
}

/* Sattolo's shuffle: from any index, following the indices visits them all before it returns. */
static void make_cycle(unsigned char *items, size_t count, size_t size, uint64_t *state)
{
    for (size_t last = count - 1; last > 0; last--) {
        unsigned char *other = items + (size_t)(next_random(state) * (double)last) * size;
        uint64_t kept = 0;
        memcpy(&kept, other, size);
        memcpy(other, items + last * size, size);
        memcpy(items + last * size, &kept, size);
    }
}

bool mr_buffer_fill_make(const struct mr_buffer_fill *fill, uint64_t seed, void *memory,
                         struct mr_error *error)
{
    const struct mr_element_type *element = &fill->element;
    if (fill->kind == MR_FILL_FILE) {
        return mr_npy_reader_read(fill->path, element, fill->count, memory, error);
    }
    unsigned char *item = memory;
    for (size_t index = 0; index < fill->count * element->count; item += element->size) {
        for (size_t i = 0; i < element->count; i++, index++) {
            const struct mr_element_field *field = &element->fields[i];
            long double value = fill->kind == MR_FILL_VALUES ? fill->values[index % fill->given]
                                : fill->kind == MR_FILL_RANDOM
                                    ? random_value(fill, field->scalar, &seed)
                                    : fill->values[0] + fill->values[1] * (long double)index;
            mr_scalar_store(field->scalar, item + field->offset, value);
        }
    }
    if (fill->kind == MR_FILL_CYCLE) {
        make_cycle(memory, fill->count, element->size, &seed);
    }
    return true;
}
