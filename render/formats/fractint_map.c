#include "render/formats/fractint_map.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "render/support/number.h"

/* Fractint separates the numbers with spaces, and other programs use commas. */
#define SEPARATORS MR_BLANKS ",;"
#define GIMP_MARK "GIMP Palette"
#define MOST_PART 256 /* some of Fractint's own maps write 256 for 255 */

static bool is_colour(const char *line)
{
    for (int i = 0; i < 3; i++) {
        size_t digits = strspn(line, "0123456789");
        if (digits == 0 || digits > 3 || strtol(line, NULL, 10) > MOST_PART ||
            line[digits] == '.') {
            return false;
        }
        line += digits + strspn(line + digits, SEPARATORS);
    }
    return true;
}

static bool opens_colours(const char *line)
{
    return is_colour(line) && is_colour(mr_reader_next_line(line));
}

enum mr_evidence mr_fractint_map_recognize(const char *text)
{
    const char *first = mr_reader_first_line(text);
    return strncasecmp(first, GIMP_MARK, strlen(GIMP_MARK)) == 0 || is_colour(first)
               ? MR_EVIDENCE_SURE
           : mr_reader_find_line(text, opens_colours) ? MR_EVIDENCE_LIKELY
                                                      : MR_EVIDENCE_NONE;
}

static bool read_colour(struct mr_palette *palette, char *line, struct mr_error *error)
{
    uint32_t colour = 0;
    char *rest = NULL;
    for (int i = 0; i < 3; i++) {
        const char *word = strtok_r(i ? NULL : line, SEPARATORS "#", &rest);
        uint32_t part = 0;
        if (!word) {
            return MR_FAIL(error, "a colour needs three numbers: red, green and blue");
        }
        if (!mr_number_read_whole(word, 0, MOST_PART, &part, error)) {
            return false;
        }
        colour = colour << 8 | MR_MIN(part, 255U);
    }
    return mr_palette_add_stop(palette, colour, error);
}

/* Tells a note such as "16 shades of blue" from a damaged colour, which has few letters. */
static bool is_prose(const char *line)
{
    size_t digits = strspn(line + (*line == '-'), "0123456789");
    const char *next = line + (*line == '-') + digits;
    size_t blanks = strspn(next, MR_BLANKS);
    return digits == 0 || digits > 3 || (blanks > 0 && isalpha((unsigned char)next[blanks]));
}

/* Prose may stand above and below the colours. Between them it is refused as a damaged colour. */
bool mr_fractint_map_read(struct mr_reader *reader, char *text)
{
    struct mr_palette *palette = &reader->location->palette;
    mr_palette_begin(palette);
    unsigned notes_line = 0;
    for (unsigned number = 1; text; number++) {
        char *line = mr_reader_trim(strsep(&text, "\n"));
        if (!*line || strchr(";#", *line) || !line[strspn(line, SEPARATORS "-")]) {
            continue;
        }
        if (!is_colour(line) && (notes_line || is_prose(line))) {
            notes_line = notes_line || !palette->stop_count ? notes_line : number;
        } else if (notes_line) {
            return MR_FAIL(reader->error, "line %u: this is no colour, yet line %u is one",
                           notes_line, number);
        } else if (!read_colour(palette, line, reader->error)) {
            return MR_FAIL(reader->error, "line %u: %s", number, reader->error->message);
        }
    }
    reader->location->has_palette = true;
    return palette->stop_count > 0 || MR_FAIL(reader->error, "this palette has no colours");
}
