/* A line of UTF-8 that is being edited, and its cursor. Zeroed, it is empty. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_TEXT_LINE_H
#define MR_APP_EXPLORER_VIEWER_STATE_TEXT_LINE_H

#include "kernels/error.h"

struct mr_text_line {
    char *bytes;
    size_t length, cursor;
    bool is_selected; /* all of it, so the next edit replaces it */
};

/* How far the cursor goes. Negated, it goes back. */
enum mr_text_step { MR_TEXT_CHARACTER = 1, MR_TEXT_WORD, MR_TEXT_ALL };

static inline const char *mr_text_line_text(const struct mr_text_line *line)
{
    return line->bytes ? line->bytes : "";
}

/* Frees it, and leaves it empty. */
void mr_text_line_clear(struct mr_text_line *line);

/* Refuses a text that would make it longer than any location. */
bool mr_text_line_insert(struct mr_text_line *line, const char *text, struct mr_error *error);

void mr_text_line_move(struct mr_text_line *line, int step);
void mr_text_line_erase(struct mr_text_line *line, int step);

#endif
