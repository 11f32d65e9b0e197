#include "app/tools/sweep/arguments/expression.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/portable.h"

#define MAX_DEPTH 32

/* The sum that is being read, at one depth of parentheses. */
struct level {
    long double sum, product;
    char operation; /* * or /, for the next number */
    bool subtracts; /* the product is subtracted from the sum */
};

static bool read_number(const char **text, long double *value, struct mr_error *error)
{
    char *end = NULL;
    *value = strtold(*text, &end);
    if (end == *text) {
        return **text
                   ? MR_FAIL(
                         error,
                         "a number should stand at '%.40s'; only + - * / ( ) and {block} are known",
                         *text)
                   : MR_FAIL(error, "a number is missing at the end");
    }
    *text = end;
    return true;
}

/* Moves past the opening parentheses, each with the minus sign that it may have. */
static bool open_levels(const char **text, struct level *levels, size_t *depth,
                        struct mr_error *error)
{
    for (;;) {
        *text += strspn(*text, " ");
        bool negated = **text == '-' && (*text)[1] == '(';
        if (**text != '(' && !negated) {
            return true;
        }
        if (*depth + 1 == MAX_DEPTH) {
            return MR_FAIL(error, "parentheses may be at most %d deep", MAX_DEPTH - 1);
        }
        levels[*depth].product *= negated ? -1 : 1;
        levels[++*depth] = (struct level){-0.0L, 1, '*', false};
        *text += 1 + negated;
    }
}

static bool join(struct level *level, long double operand, bool whole, struct mr_error *error)
{
    if (level->operation == '*') {
        level->product *= operand;
        return true;
    }
    if (operand == 0) {
        return MR_FAIL(error, "it divides by zero");
    }
    level->product = whole ? ceill(level->product / operand) : level->product / operand;
    return true;
}

bool mr_expression_read(const char **text, bool whole, long double *value, struct mr_error *error)
{
    struct level levels[MAX_DEPTH] = {{-0.0L, 1, '*', false}}; /* -0 + x is x, even for a zero */
    for (size_t depth = 0;; ++*text) {
        if (!open_levels(text, levels, &depth, error) || !read_number(text, value, error)) {
            return false;
        }
        for (;; ++*text, depth--) {
            if (!join(&levels[depth], *value, whole, error)) {
                return false;
            }
            *value = levels[depth].sum + (levels[depth].subtracts ? -1 : 1) * levels[depth].product;
            *text += strspn(*text, " ");
            if (**text != ')' || depth == 0) {
                break;
            }
        }
        if (**text == '+' || **text == '-') {
            levels[depth] = (struct level){*value, 1, '*', **text == '-'};
        } else if (**text == '*' || **text == '/') {
            levels[depth].operation = **text;
        } else {
            return depth == 0 || MR_FAIL(error, "a ) is missing");
        }
    }
}

bool mr_expression_read_whole(const char **text, uint64_t least, uint64_t most, uint64_t *value,
                              struct mr_error *error)
{
    long double amount = 0;
    if (!mr_expression_read(text, true, &amount, error)) {
        return false;
    }
    if (!(amount >= least && amount <= most && amount == floorl(amount))) {
        return MR_FAIL(error, "%.15Lg is not a whole number from %" PRIu64 " to %" PRIu64, amount,
                       least, most);
    }
    *value = (uint64_t)amount;
    return true;
}

bool mr_extent_read(const char **text, const char *separators, struct mr_extent *extent,
                    struct mr_error *error)
{
    uint64_t sides[] = {1, 1, 1};
    for (size_t i = 0; i < MR_COUNT(sides); i++) {
        if (i > 0 && (!**text || !strchr(separators, **text))) {
            break;
        }
        *text += i > 0;
        if (!mr_expression_read_whole(text, 1, INT32_MAX, &sides[i], error)) {
            return false;
        }
    }
    *extent = (struct mr_extent){(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]};
    return true;
}

struct mr_extent_name mr_extent_name(struct mr_extent extent)
{
    struct mr_extent_name name;
    snprintf(name.text, sizeof name.text, "%ux%ux%u", extent.x, extent.y, extent.z);
    if (extent.z == 1) {
        *(extent.y == 1 ? strchr(name.text, 'x') : strrchr(name.text, 'x')) = '\0';
    }
    return name;
}

bool mr_expression_mentions_block(const char *text)
{
    return text && g_regex_match_simple("\\{block(\\.[xyz])?\\}", text, G_REGEX_RAW, 0);
}

char *mr_expression_expand_block(const char *text, struct mr_extent block)
{
    static const char *const placeholders[] = {"{block}", "{block.y}", "{block.z}", "{block.x}"};
    const uint32_t sides[] = {block.x, block.y, block.z, block.x};
    GString *copy = g_string_new(text);
    for (size_t i = 0; i < MR_COUNT(sides); i++) {
        g_autofree char *side = g_strdup_printf("%u", sides[i]);
        g_string_replace(copy, placeholders[i], side, 0);
    }
    return g_string_free(copy, FALSE);
}
