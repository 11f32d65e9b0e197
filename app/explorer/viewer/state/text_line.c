#include "app/explorer/viewer/state/text_line.h"

#include <stdlib.h>
#include <string.h>

#include "render/formats/location_file.h"

#define WORD_BREAKS " \t\r\n/,"

void mr_text_line_clear(struct mr_text_line *line)
{
    if (line->text) {
        g_string_free(line->text, true);
    }
    *line = (struct mr_text_line){0};
}

bool mr_text_line_insert(struct mr_text_line *line, const char *text, struct mr_error *error)
{
    size_t kept = line->is_selected || !line->text ? 0 : line->text->len;
    if (kept + strlen(text) > MR_MAX_LOCATION_BYTES) {
        return MR_FAIL(error, "the text is longer than the limit of %d MiB",
                       MR_MAX_LOCATION_BYTES >> 20);
    }
    if (kept == 0) {
        mr_text_line_clear(line);
        line->text = g_string_new("");
    }
    g_string_insert(line->text, (gssize)line->cursor, text);
    line->cursor += strlen(text);
    return true;
}

/* Where the cursor would be after this step. */
static size_t reach(const struct mr_text_line *line, int step)
{
    const char *text = mr_text_line_text(line);
    const char *at = text + line->cursor;
    const char *end = step < 0 ? text : text + strlen(text);
    bool is_in_word = false;
    while (at != end && abs(step) != MR_TEXT_ALL) {
        bool breaks = strchr(WORD_BREAKS, step < 0 ? at[-1] : at[0]) != NULL;
        if (is_in_word && breaks) {
            return (size_t)(at - text);
        }
        is_in_word = !breaks;
        at = step < 0 ? g_utf8_find_prev_char(text, at) : g_utf8_find_next_char(at, end);
        at = at ? at : end;
        if (abs(step) == MR_TEXT_CHARACTER) {
            return (size_t)(at - text);
        }
    }
    return (size_t)(end - text);
}

void mr_text_line_move(struct mr_text_line *line, int step)
{
    line->cursor = reach(line, !line->is_selected ? step : step < 0 ? -MR_TEXT_ALL : MR_TEXT_ALL);
    line->is_selected = false;
}

void mr_text_line_erase(struct mr_text_line *line, int step)
{
    if (line->is_selected || !line->text) {
        mr_text_line_clear(line);
        return;
    }
    size_t from = step < 0 ? reach(line, step) : line->cursor;
    size_t to = step < 0 ? line->cursor : reach(line, step);
    g_string_erase(line->text, (gssize)from, (gssize)(to - from));
    line->cursor = from;
}
