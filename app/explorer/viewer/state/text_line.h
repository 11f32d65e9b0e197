/* A line of UTF-8 that is being edited, and its cursor. Zeroed, it is empty. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_TEXT_LINE_H
#define MR_APP_EXPLORER_VIEWER_STATE_TEXT_LINE_H

#include <glib.h>

#include "kernels/error.h"

struct mr_text_line {
    GString *text;    /* may be NULL while the line is empty */
    size_t cursor;    /* in bytes */
    bool is_selected; /* the whole line, which the next edit replaces */
};

/* How far the cursor goes. Negated, it goes back. */
enum mr_text_step { MR_TEXT_CHARACTER = 1, MR_TEXT_WORD, MR_TEXT_ALL };

static inline const char *mr_text_line_text(const struct mr_text_line *line)
{
    return line->text ? line->text->str : "";
}

/* Frees the text, and leaves the line empty. */
void mr_text_line_clear(struct mr_text_line *line);

/* Inserts at the cursor. Fails if the line would be longer than a location may be. */
bool mr_text_line_insert(struct mr_text_line *line, const char *text, struct mr_error *error);

void mr_text_line_move(struct mr_text_line *line, int step);
void mr_text_line_erase(struct mr_text_line *line, int step);

#endif
