#include "app/explorer/viewer/state/text_line.h"

#include <stdlib.h>
#include <string.h>

#include "render/formats/location_file.h"

#define WORD_BREAKS " \t\r\n/,"

void mr_text_line_clear(struct mr_text_line *line)
{
    free(line->bytes);
    *line = (struct mr_text_line){0};
}

bool mr_text_line_insert(struct mr_text_line *line, const char *text, struct mr_error *error)
{
    size_t added = strlen(text);
    size_t kept = line->is_selected ? 0 : line->length;
    size_t cursor = line->is_selected ? 0 : line->cursor;
    if (kept + added > MR_MAX_LOCATION_BYTES) {
        return MR_FAIL(error, "the text is longer than the limit of %d MiB",
                       MR_MAX_LOCATION_BYTES >> 20);
    }
    char *bytes = mr_allocate(kept + added + 1, 1, error);
    if (bytes) {
        const char *old = mr_text_line_text(line);
        memcpy(stpcpy(mempcpy(bytes, old, cursor), text), old + cursor, kept - cursor);
        free(line->bytes);
        *line = (struct mr_text_line){bytes, kept + added, cursor + added, false};
    }
    return bytes != NULL;
}

static size_t reach(const struct mr_text_line *line, int step)
{
    size_t at = line->cursor;
    size_t end = step < 0 ? 0 : line->length;
    bool is_in_word = false;
    while (at != end && abs(step) != MR_TEXT_ALL) {
        bool breaks = strchr(WORD_BREAKS, line->bytes[step < 0 ? at - 1 : at]) != NULL;
        if (is_in_word && breaks) {
            return at;
        }
        is_in_word = !breaks;
        do {
            at = step < 0 ? at - 1 : at + 1;
        } while (at != end && (line->bytes[at] & 0xC0) == 0x80);
        if (abs(step) == MR_TEXT_CHARACTER) {
            return at;
        }
    }
    return end;
}

void mr_text_line_move(struct mr_text_line *line, int step)
{
    line->cursor = reach(line, !line->is_selected ? step : step < 0 ? -MR_TEXT_ALL : MR_TEXT_ALL);
    line->is_selected = false;
}

void mr_text_line_erase(struct mr_text_line *line, int step)
{
    if (line->is_selected || line->length == 0) {
        mr_text_line_clear(line);
        return;
    }
    size_t from = step < 0 ? reach(line, step) : line->cursor;
    size_t to = step < 0 ? line->cursor : reach(line, step);
    memmove(line->bytes + from, line->bytes + to, line->length - to + 1);
    line->length -= to - from;
    line->cursor = from;
}
