/*
 * The initial contents of a buffer in --arg: a constant, a ramp, random numbers, a cycle of indices
 * or a .npy file.
 */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_BUFFER_FILL_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_BUFFER_FILL_H

#include "app/tools/sweep/arguments/element_type.h"

enum mr_fill_kind { MR_FILL_VALUES, MR_FILL_RAMP, MR_FILL_RANDOM, MR_FILL_CYCLE, MR_FILL_FILE };

/* `count` elements, described but not yet made. */
struct mr_buffer_fill {
    struct mr_element_type element;
    size_t count;
    enum mr_fill_kind kind;
    size_t given;                      /* how many of `values` there are */
    long double values[MR_MAX_FIELDS]; /* a list to repeat; start and step; or a range */
    const char *path;                  /* of a .npy file; an interned string */
};

/* Reads the FILL of TYPE[COUNT]=FILL. Set `element` first. A `count` of 0 becomes FILL's length. */
bool mr_buffer_fill_read(struct mr_buffer_fill *fill, const char *text, struct mr_error *error);

static inline size_t mr_buffer_fill_bytes(const struct mr_buffer_fill *fill)
{
    return fill->count * fill->element.size;
}

/* Writes the elements into zeroed memory. The same seed gives the same numbers. */
bool mr_buffer_fill_make(const struct mr_buffer_fill *fill, uint64_t seed, void *memory,
                         struct mr_error *error);

#endif
