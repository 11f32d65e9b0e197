/* The loop in a user's file, and the lines that the latest save changed. Plain data. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_CHANGES_H
#define MR_APP_EXPLORER_USER_LOOP_USER_CHANGES_H

#include "app/tools/source/excerpt.h"

struct mr_user_changes {
    struct mr_excerpt loop;

    /* The loop's lines and all changed lines, in order, as in a unified diff. */
    struct mr_excerpt diff;
    bool is_removed[MR_EXCERPT_LINES];
    size_t first_change; /* an index into `diff`, or its count if no line changed */
};

/* The loops of `iterate`, or else all loops, or else all lines. It lexes the whole text. */
struct mr_line_range mr_user_changes_find_loop(const char *text);

/* `loop` is the loop's place in `text`. `old_text` is NULL for a file's first version. */
void mr_user_changes_init(struct mr_user_changes *changes, const char *old_text, const char *text,
                          struct mr_line_range loop);

#endif
