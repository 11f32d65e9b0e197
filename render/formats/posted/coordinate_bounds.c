#include "render/formats/posted/coordinate_bounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#define LARGEST_END 8 /* a bound above this is taken to be in pixels */
#define MOST_NAME_BYTES 160
#define MOST_NAMES 4

#define START "(?:(?<![a-z0-9])|(?-i)(?<=[a-z])(?=[A-Z]))" /* a word's start */
#define AXIS "(?<axis>c?[xy]|re|real|im|imag|imaginary)"
#define SIDE                                                                                       \
    "(?<side>min|max|start|end|begin|stop|from|to|lo|hi|low|high|lower|upper|left|right|top|"      \
    "bottom)(?:imum)?"
#define JOIN "[ _.-]?"
#define RANGE_WORD "(?<range>r|lims?|limits|range|bounds|axis|interval|domain)"

enum pattern { LEAD, END, RANGE, INEQUALITY, EXTENT, PATTERN_COUNT };

/* INEQUALITY matches the text between two numbers. The others match just before a number. */
static const char *const patterns[PATTERN_COUNT] = {
    /* what stands between a name and its first number */
    [LEAD] = "(?:[\\s\"'`*|:=(){}\\[\\]]|\xE2\x88\x88|(?<= )(?:in|is|from)(?= )|" START
             "(?:c|(?:\\w+\\.)?linspace)(?=\\())*+$",
    [END] = START "(?:" AXIS JOIN SIDE "|" SIDE JOIN AXIS "|" AXIS "_?(?<side>[012])|"
                  "(?<axis>[xy])(?<side>[ab])|(?<axis>[ri])_?(?<side>min|max)|"
                  "(?<side>left|right|top|bottom))[\\s,;\"'|]*$",
    [RANGE] = START "(?:" AXIS "(?:\\(c| part)?(?:" JOIN RANGE_WORD ")?|" RANGE_WORD JOIN AXIS ")$",
    [INEQUALITY] = "^\\s*<=?\\s*" AXIS "(?:\\(c\\))?\\s*<=?\\s*$",
    [EXTENT] = START "(?:extent|axis)$",
};

struct search {
    struct mr_coordinate_bounds *bounds;
    const struct mr_coordinate_scan *scan;
    GRegex *regexes[PATTERN_COUNT];
};

struct name {
    const char *start; /* NULL if nothing matched */
    bool is_im, says_range;
    char side[8];
};

static struct name match(const struct search *search, enum pattern pattern, const char *start,
                         const char *end)
{
    struct name name = {0};
    g_autoptr(GMatchInfo) found = NULL;
    if (g_regex_match_full(search->regexes[pattern], start, end - start, 0, 0, &found, NULL)) {
        int offset = 0;
        g_match_info_fetch_pos(found, 0, &offset, NULL);
        name.start = start + offset;
        g_autofree char *axis = g_match_info_fetch_named(found, "axis");
        g_autofree char *side = g_match_info_fetch_named(found, "side");
        g_autofree char *range = g_match_info_fetch_named(found, "range");
        g_strlcpy(name.side, side ? side : "", sizeof name.side);
        name.is_im =
            axis && *axis ? strpbrk(axis, "yYiI") != NULL : strpbrk(name.side, "oO") != NULL;
        name.says_range = range && *range;
    }
    return name;
}

static void add_end(const struct search *search, bool is_im, const char *side,
                    const struct mr_scanned_number *number)
{
    struct mr_bounded_axis *axis = &search->bounds->axes[is_im];
    if (fabs(strtod(number->text, NULL)) > LARGEST_END) {
        return;
    }
    search->bounds->is_end[number - search->scan->numbers] = true;
    bool is_rival = axis->count >= 2;
    for (size_t i = 0; i < MIN(axis->count, 2); i++) {
        if (strcmp(axis->ends[i]->text, number->text) == 0) {
            return;
        }
        is_rival |= g_ascii_strcasecmp(axis->sides[i], side) == 0;
    }
    if (axis->count < 2) {
        axis->ends[axis->count] = number;
        g_strlcpy(axis->sides[axis->count], side, sizeof *axis->sides);
    }
    axis->count = is_rival ? 3 : axis->count + 1;
}

static void add_range(const struct search *search, bool is_im,
                      const struct mr_scanned_number *first)
{
    add_end(search, is_im, "first", first);
    add_end(search, is_im, "last", first + 1);
}

/* "xmin = a", or "xmin, xmax = a, b": a name for each number of the list. */
static bool add_named_ends(const struct search *search, const char *start, const char *end,
                           const struct mr_scanned_number *first, size_t length)
{
    struct name names[MOST_NAMES];
    for (size_t i = length; i-- > 0; end = names[i].start) {
        if (i >= MOST_NAMES || !(names[i] = match(search, END, start, end)).start) {
            return false;
        }
    }
    for (size_t i = 0; i < length; i++) {
        add_end(search, names[i].is_im, names[i].side, first + i);
    }
    return true;
}

static void examine_list(const struct search *search, const struct mr_scanned_number *first,
                         size_t length)
{
    const struct mr_coordinate_scan *scan = search->scan;
    const char *start = first > scan->numbers ? first[-1].end : scan->text;
    start = first->start - start > MOST_NAME_BYTES ? first->start - MOST_NAME_BYTES : start;
    const char *end = match(search, LEAD, start, first->start).start;
    if (!end) {
        return;
    }
    size_t lead = (size_t)(first->start - end);
    struct name range = match(search, RANGE, start, end);
    if (length == 1 && first + 1 < scan->numbers + scan->count && first[1].ends_range) {
        struct name between = match(search, INEQUALITY, first->end, first[1].start);
        if (between.start || range.start) {
            add_range(search, between.start ? between.is_im : range.is_im, first);
        }
    } else if (length == MOST_NAMES && match(search, EXTENT, start, end).start) {
        add_range(search, false, first);
        add_range(search, true, first + 2);
    } else if (!add_named_ends(search, start, end, first, length) && range.start) {
        /* "(x, y) = (a, b)" is a centre, and "x = 0, 75" may have a decimal comma. */
        bool is_bracketed = first->label.meaning != MR_MEANS_CENTER &&
                            (memchr(end, '[', lead) || memchr(end, '(', lead));
        bool has_steps = length == 3 && memmem(end, lead, "linspace", strlen("linspace"));
        if (has_steps || (length == 2 && (range.says_range || is_bracketed))) {
            add_range(search, range.is_im, first);
        }
    }
}

void mr_coordinate_bounds_find(struct mr_coordinate_bounds *bounds,
                               const struct mr_coordinate_scan *scan)
{
    *bounds = (struct mr_coordinate_bounds){0};
    struct search search = {bounds, scan, {0}};
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        search.regexes[i] = g_regex_new(
            patterns[i], G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DUPNAMES | G_REGEX_DOLLAR_ENDONLY,
            0, NULL);
    }
    for (size_t i = 0, length = 0; i < scan->count; i += length) {
        length = mr_coordinate_scan_list_length(scan, &scan->numbers[i]);
        examine_list(&search, &scan->numbers[i], length);
    }
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        g_regex_unref(search.regexes[i]);
    }
    if (bounds->axes[0].count < 2 && bounds->axes[1].count < 2) {
        *bounds = (struct mr_coordinate_bounds){0};
    }
}
