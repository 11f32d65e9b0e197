/* The types that --arg knows, laid out as CUDA lays them out. */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_ELEMENT_TYPE_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_ELEMENT_TYPE_H

#include <stdint.h>

#include "kernels/error.h"

#define MR_MAX_FIELDS 64

enum mr_scalar_kind { MR_SCALAR_SIGNED, MR_SCALAR_UNSIGNED, MR_SCALAR_FLOAT };

struct mr_scalar {
    const char *name, *c_name;
    const char *numpy; /* its dtype, without the byte order */
    size_t size;
    enum mr_scalar_kind kind;
    int fraction_bits; /* floats only */
};

/* A scalar, a vector or a struct, as a flat list of scalars. */
struct mr_element_type {
    size_t size, alignment, count;
    struct mr_element_field {
        const struct mr_scalar *scalar;
        size_t offset;
    } fields[MR_MAX_FIELDS];
};

/* Reads a type such as f32, f32x4, float4 or {f32x3,i32}, and moves past it. */
bool mr_element_type_read(struct mr_element_type *element, const char **text,
                          struct mr_error *error);

/* Where a member of this alignment goes in a struct that holds `size` bytes so far. */
size_t mr_align_up(size_t size, size_t alignment);

/* A long double holds every value of every type exactly. Floats round to nearest, ties to even. */
void mr_scalar_store(const struct mr_scalar *scalar, void *memory, long double value);
long double mr_scalar_load(const struct mr_scalar *scalar, const void *memory);

/* Fails unless the type can hold the value. Rounding to a float's precision is allowed. */
bool mr_scalar_holds(const struct mr_scalar *scalar, long double value, struct mr_error *error);

#endif
