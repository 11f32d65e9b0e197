#include "app/tools/sweep/arguments/element_type.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

#define WIDEST_VECTOR 16

static const struct mr_scalar scalars[] = {
    {"i8", "char", "i1", 1, MR_SCALAR_SIGNED, 0},
    {"i16", "short", "i2", 2, MR_SCALAR_SIGNED, 0},
    {"i32", "int", "i4", 4, MR_SCALAR_SIGNED, 0},
    {"i64", "long", "i8", 8, MR_SCALAR_SIGNED, 0},
    {"u8", "uchar", "u1", 1, MR_SCALAR_UNSIGNED, 0},
    {"u16", "ushort", "u2", 2, MR_SCALAR_UNSIGNED, 0},
    {"u32", "uint", "u4", 4, MR_SCALAR_UNSIGNED, 0},
    {"u64", "ulong", "u8", 8, MR_SCALAR_UNSIGNED, 0},
    {"bool", "bool", "b1", 1, MR_SCALAR_UNSIGNED, 0},
    {"f16", "half", "f2", 2, MR_SCALAR_FLOAT, 10},
    {"bf16", "bfloat16", "V2", 2, MR_SCALAR_FLOAT, 7},
    {"f32", "float", "f4", 4, MR_SCALAR_FLOAT, 23},
    {"f64", "double", "f8", 8, MR_SCALAR_FLOAT, 52},
};

size_t mr_align_up(size_t size, size_t alignment)
{
    return MR_DIVIDE_UP(size, alignment) * alignment;
}

/* Reads a word such as f32x4 or float4: gives 4 for those, 1 for the bare name, and else 0. */
static size_t lanes_of(const char *word, size_t length, const char *name, const char *joint)
{
    if (mr_text_among(word, length, name)) {
        return 1;
    }
    g_autofree char *stem = g_strconcat(name, joint, NULL);
    const char *digits = mr_text_starts(word, stem) ? word + strlen(stem) : "";
    char *end = NULL;
    size_t lanes = g_ascii_isdigit(*digits) ? strtoul(digits, &end, 10) : 0;
    return end == word + length ? lanes : 0;
}

static bool add_vector(struct mr_element_type *element, const struct mr_scalar *scalar,
                       size_t lanes, struct mr_error *error)
{
    if (lanes > MR_MAX_FIELDS - element->count) {
        return MR_FAIL(error, "a type can have at most %d numbers in it", MR_MAX_FIELDS);
    }
    size_t alignment =
        MR_MIN(scalar->size * (lanes == 2 || lanes == 4 ? lanes : 1), (size_t)WIDEST_VECTOR);
    element->alignment = MR_MAX(element->alignment, alignment);
    element->size = mr_align_up(element->size, alignment);
    for (size_t i = 0; i < lanes; i++) {
        element->fields[element->count++] = (struct mr_element_field){scalar, element->size};
        element->size += scalar->size;
    }
    return true;
}

static bool read_member(struct mr_element_type *element, const char **text, struct mr_error *error)
{
    const char *word = *text + strspn(*text, " ");
    size_t length = strcspn(word, " ,=[]{}");
    *text = word + length + strspn(word + length, " ");
    for (size_t i = 0; i < MR_COUNT(scalars); i++) {
        size_t lanes = MR_MAX(lanes_of(word, length, scalars[i].name, "x"),
                              lanes_of(word, length, scalars[i].c_name, ""));
        if (lanes > 0) {
            return add_vector(element, &scalars[i], lanes, error);
        }
    }
    return MR_FAIL(error,
                   "'%.*s' is not a type: use i8 to i64, u8 to u64, bool, f16, bf16, f32, f64, a "
                   "vector such as f32x4, or a struct such as {f32,i32}",
                   (int)MR_MIN(length, (size_t)40), word);
}

bool mr_element_type_read(struct mr_element_type *element, const char **text,
                          struct mr_error *error)
{
    *element = (struct mr_element_type){.alignment = 1};
    if (**text != '{') {
        return read_member(element, text, error);
    }
    do {
        ++*text;
        if (!read_member(element, text, error)) {
            return false;
        }
    } while (**text == ',');
    if (**text != '}') {
        return MR_FAIL(error, "a struct is a list of types in braces, such as {f32,i32}");
    }
    ++*text;
    element->size = mr_align_up(element->size, element->alignment);
    return true;
}

/* The exponent of a 16-bit float's smallest normal value. */
static int least_exponent(int fraction_bits)
{
    return 2 - (1 << (14 - fraction_bits));
}

static unsigned infinity_bits(int fraction_bits)
{
    return 0x7FFFU >> fraction_bits << fraction_bits;
}

static uint16_t narrow(double value, int fraction_bits)
{
    unsigned sign = signbit(value) ? 0x8000U : 0;
    unsigned infinity = infinity_bits(fraction_bits);
    if (!isfinite(value)) {
        return (uint16_t)(isnan(value) ? 0x7FFFU : sign | infinity);
    }
    int least = least_exponent(fraction_bits);
    int exponent = value == 0 ? least : MR_MAX(ilogb(value), least);
    /* The leading bit adds one to the exponent's field, as does a carry out of the fraction. */
    unsigned bits = ((unsigned)(exponent - least) << fraction_bits) +
                    (unsigned)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    return (uint16_t)(sign | MR_MIN(bits, infinity));
}

static double widen(uint16_t bits, int fraction_bits)
{
    unsigned magnitude = bits & 0x7FFFU;
    unsigned infinity = infinity_bits(fraction_bits);
    unsigned steps = MR_MAX(magnitude >> fraction_bits, 1U) - 1;
    double value = ldexp(magnitude - (steps << fraction_bits),
                         (int)steps + least_exponent(fraction_bits) - fraction_bits);
    if (magnitude >= infinity) {
        value = magnitude == infinity ? HUGE_VAL : (double)NAN;
    }
    return bits & 0x8000U ? -value : value;
}

/* CUDA's hosts are all little-endian, so a narrow value is the first bytes of a wide one. */
union bits {
    uint64_t whole;
    uint16_t half;
    float single;
    double wide;
};

void mr_scalar_store(const struct mr_scalar *scalar, void *memory, long double value)
{
    union bits bits = {0};
    if (scalar->kind != MR_SCALAR_FLOAT) {
        bits.whole = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    } else if (scalar->size == 2) {
        bits.half = narrow((double)value, scalar->fraction_bits);
    } else if (scalar->size == 4) {
        bits.single = (float)value;
    } else {
        bits.wide = (double)value;
    }
    memcpy(memory, &bits, scalar->size);
}

long double mr_scalar_load(const struct mr_scalar *scalar, const void *memory)
{
    union bits bits = {0};
    memcpy(&bits, memory, scalar->size);
    if (scalar->kind != MR_SCALAR_FLOAT) {
        int width = 8 * (int)scalar->size;
        bool negative = scalar->kind == MR_SCALAR_SIGNED && bits.whole >> (width - 1);
        return (long double)bits.whole - (negative ? ldexpl(1, width) : 0);
    }
    if (scalar->size == 2) {
        return (long double)widen(bits.half, scalar->fraction_bits);
    }
    return scalar->size == 4 ? (long double)bits.single : (long double)bits.wide;
}

bool mr_scalar_holds(const struct mr_scalar *scalar, long double value, struct mr_error *error)
{
    bool holds = false;
    if (scalar->kind == MR_SCALAR_FLOAT) {
        union bits stored;
        mr_scalar_store(scalar, &stored, value);
        holds = !isfinite(value) || isfinite(mr_scalar_load(scalar, &stored));
    } else {
        bool is_signed = scalar->kind == MR_SCALAR_SIGNED;
        int width = strcmp(scalar->name, "bool") == 0 ? 1 : 8 * (int)scalar->size - is_signed;
        long double end = ldexpl(1, width);
        holds = value == floorl(value) && value < end && value >= (is_signed ? -end : 0);
    }
    return holds || MR_FAIL(error, "%s cannot hold %.15Lg", scalar->name, value);
}
