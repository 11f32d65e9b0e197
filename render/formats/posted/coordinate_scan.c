#include "render/formats/posted/coordinate_scan.h"

#include <ctype.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "kernels/portable.h"
#include "render/support/loose_number.h"

#define BLANKS " \t"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define LEAST_BARE_ZOOM 3 /* more than any coordinate */

/* Markup, and what replaces it. No replacement is longer than its markup. */
static const char *const markup[][2] = {
    {"<sup>", "^"},
    {"</sup>", ""},
    {"<br>", " "},
    {"<b>", ""},
    {"</b>", ""},
    {"<i>", ""},
    {"</i>", ""},
    {"&minus;", "-"},
    {"&times;", "*"},
    {"&nbsp;", " "},
    {"&amp;", "&"},
    {"&quot;", "\""},
    {"\\times", "*"},
    {"\\cdot", "*"},
    {"\\approx", "~"},
    {"\\,", " "},
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u201C", "\""},
    {"\u201D", "\""},
    {"Decimal(", "("},
    {"mpf(", "("},
    {"mpfr(", "("},
    {"&ndash;", "-"},
    {"&#8722;", "-"},
    {"&#x2212;", "-"},
    {"&#8211;", "-"},
    {"%E2%88%92", "-"},
    {"\\mathrm{i}", "i"},
    {"*^", "e"},
    {"\u2264", "<"},
    /* a minus sign and an en dash in UTF-8, read as Windows-1252 */
    {"\u00E2\u02C6\u2019", "-"},
    {"\u00E2\u20AC\u201C", "-"},
};

static void undo_markup(const char *at, char *out)
{
    bool has_url = strpbrk(at, "?&#") != NULL;
    while (*at) {
        size_t i = 0;
        while (i < MR_COUNT(markup) &&
               (*at != *markup[i][0] || strncmp(at, markup[i][0], strlen(markup[i][0])) != 0)) {
            i++;
        }
        if (strncmp(at, "...", 3) == 0 || strncmp(at, "\u2026", 3) == 0) {
            at += 3;
            out = stpcpy(out, isdigit((unsigned char)*at) ? "_._" : ""); /* "1...2" is refused */
        } else if (i < MR_COUNT(markup)) {
            out = stpcpy(out, markup[i][1]);
            at += strlen(markup[i][0]);
        } else if (strncmp(at, "</", 2) == 0) { /* a closing tag is no label */
            at += 2 + strspn(at + 2, LETTERS "_");
            *out++ = ';';
        } else if (strncmp(at, ": x", 3) == 0 && strspn(at + 3, "0123456789,.e") > 1) {
            out = stpcpy(out, ": "); /* "Zoom: x1000" */
            at += 3;
        } else if (has_url && *at == '%' && at[1] >= '2' && at[1] <= '7' &&
                   isxdigit((unsigned char)at[2])) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 3;
        } else {
            *out++ = *at++;
        }
    }
}

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *back_over(const char *start, const char *at, const char *set)
{
    while (at > start && strchr(set, at[-1])) {
        at--;
    }
    return at;
}

/* Skips digits that end a name, as in x0 or v1.2. Those in "+ i0.5" do count as a number. */
static const char *next_number(const char *at)
{
    while (*at && !mr_loose_number_starts(at)) {
        if (strncmp(at, "..", 2) == 0) {
            at += 2;
            continue;
        }
        bool is_name =
            is_word_part(*at) && !(is_one_of(*at, "ij") && mr_loose_number_starts(at + 1));
        for (at++; is_name && (is_word_part(*at) || (*at == '.' && mr_loose_number_starts(at)));) {
            at++;
        }
    }
    return at;
}

/*
 * Sets where the number starts, and returns whether it is negative. `gap` is where the previous
 * number ends.
 */
static bool read_sign(struct mr_scanned_number *number, const char *gap, bool is_first)
{
    const char *digits = number->start;
    const char *at = back_over(gap, digits, BLANKS "*");
    if (at > gap && is_one_of(at[-1], "ij")) {
        at = back_over(gap, at - 1, BLANKS);
        number->imaginary = at > gap && is_one_of(at[-1], "+-");
    }
    at = number->imaginary ? at : back_over(gap, digits, BLANKS);
    if (at == gap || !is_one_of(at[-1], "+-")) {
        return false;
    }
    number->start = at - 1;
    const char *before = back_over(gap, number->start, BLANKS);
    bool opens_value = before == gap ? !is_first : is_one_of(before[-1], ":=~([,;");
    number->dashed = at[-1] == '-' && at != digits && !opens_value;
    return at[-1] == '-';
}

/* Moves past a unit. A word that has a value of its own is the next label, not a unit. */
static const char *skip_unit(const char *at, const char *const *units)
{
    const char *next = at + strspn(at, BLANKS "*");
    for (; *units; units++) {
        size_t length = strlen(*units);
        if (strncasecmp(next, *units, length) == 0 && !is_word_part(next[length])) {
            const char *rest = next + length + strspn(next + length, BLANKS);
            bool has_value = length > 1 && mr_loose_number_starts(rest + is_one_of(*rest, "+-"));
            return has_value || is_one_of(*rest, ":=") ? at : next + length;
        }
    }
    return at;
}

/* Moves past text that touches a number, such as ",25", "abc", or "x 108" from a pasted 10^8. */
static const char *skip_junk(const char *at, enum mr_meaning meaning)
{
    static const char *const radians[] = {"rad", "radians", NULL};
    static const char *const factors[] = {"k", "M", "B", "googol", "pi", "\u03C0", NULL};
    bool alone = meaning >= MR_MEANS_RE;
    const char *next = at + strspn(at, BLANKS);
    size_t signs = strspn(next, alone ? "xXeE*^/<" : "xXeE*^");
    const char *operand = next + signs + strspn(next + signs, BLANKS);
    operand += is_one_of(*next, "eE") && is_one_of(*operand, "+-");
    bool is_name = next > at && isalpha((unsigned char)*next) && isdigit((unsigned char)next[1]) &&
                   is_one_of(next[2 + strspn(next + 2, BLANKS)], ":="); /* as in "x1 =" */
    bool computes = (signs == 1 || *next == '<') && isdigit((unsigned char)*operand) && !is_name;
    bool scales = skip_unit(at, radians) != at ||
                  memmem(next, strspn(next, LETTERS), "illion", 6) ||
                  (meaning >= MR_MEANS_SPAN && skip_unit(at, factors) != at);
    bool clings = computes || scales || is_word_part(*at) || is_one_of(*at, "%^") ||
                  (is_one_of(*at, alone ? ".:," : ".:") && isdigit((unsigned char)at[1]));
    const char *from = computes ? operand : scales ? next : at;
    return clings ? from + strcspn(from, BLANKS "\n&;\"") : at;
}

static void read_value(struct mr_scanned_number *number, const char *digits, bool negative,
                       bool may_be_group, bool opens_bracket)
{
    static const char *const imaginary_units[] = {"i", "j", "im", NULL};
    static const char *const zoom_units[] = {"zoom", "magnification", "x", NULL};
    static const char *const limit_units[] = {"iterations", "iters", NULL};
    enum mr_meaning meaning = number->label.meaning;
    if (opens_bracket && (meaning == MR_MEANS_RE || meaning == MR_MEANS_IM)) {
        meaning = MR_MEANS_NOTHING; /* a comma may follow, as in "x = [-2,1]" */
    }
    bool alone = meaning >= MR_MEANS_RE;
    negative &= !(number->dashed && meaning >= MR_MEANS_SPAN); /* as in "Zoom - 1e6" */
    number->text[0] = '-';
    struct mr_loose_number loose = {.plain = number->text + negative};
    mr_loose_number_read(&loose, digits, alone);
    number->has_point = loose.has_point;
    const char *end = loose.end;
    end += is_one_of(*end, meaning >= MR_MEANS_SPAN ? "xXfL" : "fL") && !is_word_part(end[1]) &&
           !isdigit((unsigned char)end[1 + strspn(end + 1, BLANKS)]);
    end += strncmp(end, "deg", 3) == 0 ? strspn(end, "degrs") : 0;
    const char *past_unit = skip_unit(end, imaginary_units);
    if (past_unit != end) {
        number->imaginary = true;
        end = past_unit;
    } else if (!alone && (past_unit = skip_unit(end, limit_units)) != end) {
        number->label = (struct mr_coordinate_label){may_be_group ? MR_MEANS_OTHER : MR_MEANS_LIMIT,
                                                     "iterations", false};
        end = past_unit;
    } else if (!alone && (past_unit = skip_unit(end, zoom_units)) != end &&
               skip_junk(end, MR_MEANS_NOTHING) <= past_unit &&
               strtod(number->text, NULL) >= LEAST_BARE_ZOOM && !may_be_group) {
        number->label = (struct mr_coordinate_label){MR_MEANS_ZOOM, "zoom", false};
        end = past_unit;
    }
    number->end = skip_junk(end, meaning);
    number->malformed = number->end != end;
    if (number->malformed) {
        *(char *)mempcpy(loose.plain, digits, (size_t)(number->end - digits)) = '\0';
    }
}

static bool fills_line(const char *text, const struct mr_scanned_number *number)
{
    const char *start = back_over(text, number->start, MR_PADDING);
    return (start == text || start[-1] == '\n') &&
           strchr("\n", number->end[strspn(number->end, MR_PADDING ",;")]);
}

/* Whether all that stands between two numbers is "to", ".." or "< x <". */
static bool joins_range(const char *gap, const char *end)
{
    gap += strspn(gap, BLANKS);
    size_t length = gap < end ? (size_t)(back_over(gap, end, BLANKS "=") - gap) : 0;
    return strncmp(gap, "..", 2) == 0 ? length <= 2
           : *gap == '<'              ? length >= 3 && gap[length - 1] == '<'
                                      : length == 2 && strncasecmp(gap, "to", 2) == 0;
}

static void relate(const char *text, struct mr_scanned_number *number)
{
    struct mr_scanned_number *before = number - 1;
    size_t length = (size_t)(number->start - before->end);
    bool is_complex = number->imaginary != before->imaginary;
    bool slashes = before->has_point && number->has_point;
    bool is_sum = is_one_of(*number->start, "+-") && (!length || strchr(BLANKS, number->start[1]));
    bool has_comma = memchr(before->end, ',', length) != NULL;
    bool adjacent =
        number->label.meaning == MR_MEANS_NOTHING &&
        strspn(before->end, slashes ? MR_PADDING ",;+\n/" : MR_PADDING ",;+\n") >= length;
    bool numbers_item = !before->has_point && !has_comma && !is_complex &&
                        (before->start == text || before->start[-1] == '\n') &&
                        (*before->end == ')' || before->end[-1] == '.'); /* "2) a, b" */
    number->follows = adjacent && !before->malformed && !numbers_item &&
                      (number->line == before->line || is_complex || has_comma ||
                       (fills_line(text, number) &&
                        (fills_line(text, before) || before->label.meaning == MR_MEANS_CENTER)));
    number->ends_range = joins_range(before->end, number->start);
    before->follows &= !(number->ends_range && memchr(before->end, '<', length));
    number->summed = is_sum && !is_complex && !has_comma;
    number->dashed &= !(number->follows && is_complex);
    number->stray = adjacent && number->line == before->line + 1 && fills_line(text, number) &&
                    !number->has_point && isdigit((unsigned char)*number->start);
}

bool mr_coordinate_scan_init(struct mr_coordinate_scan *scan, const char *text,
                             struct mr_error *error)
{
    size_t size = strlen(text) + 1;
    *scan = (struct mr_coordinate_scan){
        .text = g_malloc0(size),
        .storage = g_malloc0(size + (size_t)MR_MAX_SCANNED_NUMBERS * (MR_LOOSE_NUMBER_GROWTH + 2)),
        .numbers = g_new0(struct mr_scanned_number, MR_MAX_SCANNED_NUMBERS)};
    undo_markup(text, scan->text);
    char *storage = scan->storage;
    const char *gap = scan->text;
    const char *counted = gap;
    unsigned line = 1;
    for (const char *digits; *(digits = next_number(gap));) {
        if (scan->count == MR_MAX_SCANNED_NUMBERS) {
            return MR_FAIL(error, "it has more than the limit of %d numbers",
                           MR_MAX_SCANNED_NUMBERS);
        }
        for (; counted < digits; counted++) {
            line += *counted == '\n';
        }
        struct mr_scanned_number *number = &scan->numbers[scan->count++];
        *number = (struct mr_scanned_number){.text = storage, .start = digits, .line = line};
        bool negative = read_sign(number, gap, scan->count == 1);
        number->label = mr_coordinate_label_before(gap, number->start);
        bool may_be_group = scan->count > 1 && digits == gap + 1 && !number[-1].has_point &&
                            strspn(digits, "0123456789") == 3; /* as in "5,500 iterations" */
        read_value(number, digits, negative, may_be_group,
                   number->start > gap && is_one_of(number->start[-1], "(["));
        if (scan->count > 1) {
            relate(scan->text, number);
        }
        storage += strlen(storage) + 1;
        gap = number->end;
    }
    return true;
}

size_t mr_coordinate_scan_list_length(const struct mr_coordinate_scan *scan,
                                      const struct mr_scanned_number *first)
{
    size_t length = 1;
    while (first + length < scan->numbers + scan->count && first[length].follows) {
        length++;
    }
    return length;
}

void mr_coordinate_scan_destroy(struct mr_coordinate_scan *scan)
{
    free(scan->text);
    free(scan->storage);
    free(scan->numbers);
}
