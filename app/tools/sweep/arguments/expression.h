/* Reads arithmetic on a sweep's command line, such as 4096/{block}, and grid and block sizes. */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_EXPRESSION_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_EXPRESSION_H

#include "app/tools/toolchain/launch_shape.h"
#include "kernels/error.h"

/*
 * Reads a number and moves past it. Numbers may be joined by +, - and, binding tighter, by * and /,
 * and grouped by parentheses. If `whole` is set, division rounds up, as a grid's size needs.
 */
bool mr_expression_read(const char **text, bool whole, long double *value, struct mr_error *error);

/* The same, for a whole number within limits. */
bool mr_expression_read_whole(const char **text, uint64_t least, uint64_t most, uint64_t *value,
                              struct mr_error *error);

/* One to three amounts with any of `separators` between them, such as 64x64. */
bool mr_extent_read(const char **text, const char *separators, struct mr_extent *extent,
                    struct mr_error *error);

struct mr_extent_name {
    char text[36];
};

/* "256", "16x16" */
struct mr_extent_name mr_extent_name(struct mr_extent extent);

bool mr_expression_mentions_block(const char *text);

/* A copy, for the caller to free, with {block}, {block.y} and so on replaced by numbers. */
char *mr_expression_expand_block(const char *text, struct mr_extent block);

#endif
