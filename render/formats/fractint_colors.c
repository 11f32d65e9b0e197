#include "render/formats/fractint_colors.h"

#include <stdlib.h>

#define MOST_COLOURS 256

static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";

struct colours {
    uint32_t items[MOST_COLOURS];
    size_t count;
};

static uint32_t blend(uint32_t from, uint32_t to, double share)
{
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double part = (from >> shift & 0xFF) * (1 - share) + (to >> shift & 0xFF) * share;
        colour |= (uint32_t)lround(part) << shift;
    }
    return colour;
}

static bool decode(const char *at, struct colours *colours, struct mr_error *error)
{
    while (*at) {
        const char *start = at;
        size_t between = 0;
        if (*at == '<' && colours->count > 0) {
            char *end = NULL;
            between = strtoul(at + 1, &end, 10);
            at = *end == '>' ? end + 1 : at;
        }
        uint32_t colour = 0;
        for (int i = 0; i < 3; i++, at++) {
            const char *digit = *at ? strchr(digits, *at) : NULL;
            if (!digit) {
                return MR_FAIL(error, "'%.8s' is not a colour", start);
            }
            colour = colour << 8 | (uint32_t)lround((double)(digit - digits) * 255 / 63);
        }
        if (between >= MOST_COLOURS - colours->count) {
            return MR_FAIL(error, "it has more than %d colours", MOST_COLOURS);
        }
        uint32_t before = between ? colours->items[colours->count - 1] : 0;
        for (size_t i = 1; i <= between + 1; i++) {
            colours->items[colours->count++] =
                blend(before, colour, (double)i / (double)(between + 1));
        }
    }
    return colours->count > 1 || MR_FAIL(error, "it has no colour but the inside's");
}

/* Unreadable colours give only a warning, so that the place still opens. */
bool mr_fractint_colors_read(struct mr_reader *reader, struct mr_setting colors,
                             struct mr_setting inside)
{
    struct mr_location *location = reader->location;
    bool numbered = inside.text && !inside.text[strspn(inside.text, "0123456789")];
    if (!numbered) {
        mr_reader_forgo_colouring(reader, inside, "maxiter");
    }
    if (!colors.text) {
        return true;
    }
    struct colours colours = {.count = 0};
    if (*colors.text == '@'
            ? MR_FAIL(reader->error, "they are in %.60s: open that as the palette", colors.text + 1)
            : decode(colors.text, &colours, reader->error)) {
        size_t index = numbered ? strtoul(inside.text, NULL, 10) : 0;
        mr_palette_begin(&location->palette);
        location->palette.inside = colours.items[index < colours.count ? index : 0];
        location->palette.stop_count = colours.count - 1;
        memcpy(location->palette.stops, colours.items + 1,
               location->palette.stop_count * sizeof *colours.items);
        location->has_palette = true;
        return true;
    }
    mr_reader_blame(reader, colors);
    struct mr_error *warning = &location->colour_warning;
    mr_error_set(warning, "%s%s%s", warning->message, warning->message[0] ? "; " : "",
                 reader->error->message);
    return !reader->wanted.only_palette;
}
