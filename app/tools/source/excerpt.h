/*
 * A few lines of source text, ready to be shown, and how they differ from another excerpt's. It is
 * plain data, which holds its own copy of the text.
 */
#ifndef MR_APP_TOOLS_SOURCE_EXCERPT_H
#define MR_APP_TOOLS_SOURCE_EXCERPT_H

#include "app/tools/source/source.h"

#define MR_EXCERPT_LINES 200

/* Counted from 1, with both ends included. Zeros if there are no such lines. */
struct mr_line_range {
    uint32_t first, last;
};

struct mr_excerpt_line {
    char text[200]; /* UTF-8, without its indentation, and cut short with … if need be */
    guint hash;     /* of the whole line */
    uint32_t number;
    uint32_t indent; /* in columns, from the least indented line; a pragma aligns with its loop */
    bool is_pragma;

    /* Set by mr_excerpt_compare. */
    bool differs;      /* the other excerpt has no such line here */
    uint32_t from, to; /* the bytes that differ from those of the other's most similar line */
};

/* Blank lines are left out, and so are any past MR_EXCERPT_LINES. */
struct mr_excerpt {
    size_t count;
    struct mr_excerpt_line lines[MR_EXCERPT_LINES];
};

/* From the first loop's pragma to the last loop's end, in `function` or, for NULL, in the file. */
struct mr_line_range mr_excerpt_find_loops(const struct mr_source *source, const char *function);

void mr_excerpt_cut(struct mr_excerpt *excerpt, const char *text, struct mr_line_range range);

/* Marks the lines that differ, ignoring indentation. The unmarked lines pair up in order. */
void mr_excerpt_compare(struct mr_excerpt *a, struct mr_excerpt *b);

#endif
