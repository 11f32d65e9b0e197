#include "render/formats/posted/coordinate_context.h"

#include <string.h>

#include <glib.h>

#include "kernels/portable.h"

#define REACH 60 /* bytes on each side of a number */
#define DEGREE_SIGN 0xB0
#define IDEOGRAPHIC_COMMA 0x3001
#define IDEOGRAPHIC_STOP 0x3002

#define PLUS_MINUS "\xC2\xB1"
#define OPENS "[(\\[{\"']*$"
#define CLOSES "^[)\\]}\"']*"
#define NO_LABEL "(?![a-z_]+\"? *[:=])"
#define VARIABLE "(?:(?-i)[a-z_][\\w.]*|[A-Z_]+|Math\\.\\w+|\xCF\x80)(?:\\(| *(?=$|[-+*/,;)]))"
#define IS_SET_TO "[\"']?\\s*[:=]\\s*[\"']?"
#define IS_NOT_OFF "(?!\\w{0,20}" IS_SET_TO "(?:false|no|off|null|none|0)(?![\\w.]))"

/* These match the end of the text before a number. A dash or a slash in prose is no arithmetic. */
static const char function_before[] =
    "(?:(?<![a-z])(?:sqrt|cbrt|exp|log\\d*|ln|a?(?:sin|cos|tan)h?|pow|polar|rect|cis|conj|frac|"
    "fraction|radians|fromhex) *[(\\[{]|\\b(?:minus|negative|sqrt) |\xE2\x88\x9A|" PLUS_MINUS
    ") *" OPENS;
static const char operator_before[] =
    "(?:[-\\w.)\\x80-\\xFF]+[*/^]|(?:[-\\d.)\\x80-\\xFF]+|\\b[a-z]{1,3}) +[*/^] +)" OPENS;
static const char path_before[] = "[a-z]\\.[a-z]\\S*[a-z]\\d?/$";
static const char minus_before[] = "(?:-|= *- +)[(\\[{] *" OPENS;
static const char corner_before[] =
    "(?:corner|(?:top|bottom|upper|lower)[ _-]?(?:left|right))[ :=]*" OPENS;
static const char lost_character_before[] = "(?<![\\w/])\\?$";

/* These match the start of the text after a number. */
static const char operator_after[] =
    CLOSES "(?:(?:[*/^]|\\*\\*(?=\\d))" NO_LABEL "[-\\w.(\\x80-\\xFF]+| +[*/^] +[-(.]*\\d[\\w.]*|"
           " +[\\x80-\\xFF]+ *10\\^\\d+| +[+*/^] +" VARIABLE ")";
static const char term_after[] = CLOSES "(?:[-+]| +- +)" VARIABLE;
static const char unit_after[] =
    CLOSES " *(?:%(?! *\\w)|\\(?(?:percent|px|pixels?|per|[cm]m|turns?(?! out)|grads?|octaves?|"
           "mio|mrd|mln|bn|doublings|bits|db|squared|cubed|pi|tau|hex|hexadecimal)\\b(?! "
           "*[:=\\d])\\)?|\xCF\x80|" PLUS_MINUS "|(?:\xC2\xB0|deg\\w*)? *clockwise)";

static const char unread_span[] =
    "(?:(?:zoom|magnification)[ :=]*e\\^?\\(?|log\\d*[ _(]*zoom[) :=]*|"
    "zoom[ _(]*(?:level|log\\d*)[) :=]*|pixel[ _]?(?:size|spacing)[ :=]*)[\\d.][-\\w.]*";

static const char *const other_formulas[] = {
    "(?:burning[ _+-]?ship|tricorn|multibrot|mandelb(?:ar|ox|ulb))" IS_NOT_OFF,
    "(?:formula|fractal|type|set|mode)" IS_SET_TO "\\K(?:julia(?! morph)|celtic|buffalo|newton|"
    "phoenix|nova|magnet|lambda|ship|perpendicular|cubic|quartic|buddhabrot)\\b",
    "(?:formula" IS_SET_TO "|[?&#]fractal(?:_?type)?=)\\K(?!mandel|z|f[_(]|default|standard|0)\\w+",
    "[/?&#=]\\Kjulia(?![\\w-])" IS_NOT_OFF "|julia(?=\\w{0,9}" IS_SET_TO
    "(?:true|yes|on|1)(?![\\w.]))",
    "\\bz(?:_?n|_\\{n\\})? *(?:\\^|\\*\\*) *[({]?(?!2(?:\\.0*)?(?![.\\d]))-?[\\d.]+",
    "\\bz *\\* *z *\\* *z|\\bz *(?:\\^|\\*\\*) *[a-z]\\w* *\\+ *c\\b",
    ("\\bz *= *(?:\\w+\\.)?(?:c?pow\\(z,(?! *2(?:\\.0*)? *\\))|"
     "(?:conj|abs|c?sin|c?cos|c?exp)\\w*\\(z)[^\\n;]*"),
    "(?:[?&]\\K[dnp]|\\bdegree|\\border) *= *[3-9](?![\\w.])",
};

/* "Julia" alone may be a person, or a place in the Mandelbrot set that looks like a Julia set. */
static const char julia_in_prose[] =
    "(?<!embedded )(?<!double )julia" IS_NOT_OFF "(?=[ "
    "_-]*(?:[:(=]|(?:sets?|fractal|c|const\\w*|seed|param\\w*|mode|for|of|with|x|re)(?![a-z])))";

struct range {
    const char *start, *end;
};

static bool is_empty(struct range range)
{
    return range.start == range.end;
}

/* What the pattern matches in the text. It is empty if there is no match. */
static struct range find(const char *pattern, struct range text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (g_regex_match_full(regex, text.start, text.end - text.start, 0, 0, &match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
    }
    return (struct range){text.start + start, text.start + end};
}

/* Whether a character that touches a number may be a sign, a digit or a factor. */
static bool is_doubtful(const char *at)
{
    if (!at || (unsigned char)*at < 0x80) {
        return false;
    }
    gunichar code = g_utf8_get_char_validated(at, -1);
    GUnicodeType type = g_unichar_type(code);
    return type != G_UNICODE_OPEN_PUNCTUATION && type != G_UNICODE_CLOSE_PUNCTUATION &&
           type != G_UNICODE_INITIAL_PUNCTUATION && type != G_UNICODE_FINAL_PUNCTUATION &&
           code != IDEOGRAPHIC_COMMA && code != IDEOGRAPHIC_STOP;
}

static bool refuse(const struct mr_scanned_number *number, const char *start, const char *end,
                   struct mr_error *error)
{
    return MR_FAIL(error,
                   "line %u: '%.*s' is not a number: write a plain decimal, with no fraction, "
                   "arithmetic or unit",
                   number->line, (int)MIN(end - start, 2L * REACH), start);
}

/* Whether this number and the one before are a pair like "0.25/0.5". */
static bool follows_slash(const struct mr_scanned_number *number)
{
    return number->follows && memchr(number[-1].end, '/', (size_t)(number->start - number[-1].end));
}

static bool check_before(const char *text, const struct mr_scanned_number *number,
                         struct mr_error *error)
{
    struct range before = {number->start, number->start};
    while (before.start > text && before.start[-1] != '\n' && before.end - before.start < REACH) {
        before.start--;
    }
    if (!is_empty(find(minus_before, before))) {
        return MR_FAIL(error,
                       "line %u: a minus sign stands before the bracket: move it to the numbers",
                       number->line);
    }
    if (!is_empty(find(corner_before, before))) {
        return MR_FAIL(error,
                       "line %u: it gives a corner: give the centre, or xmin, xmax, ymin and ymax",
                       number->line);
    }
    struct range found = find(function_before, before);
    if (is_empty(found) && !follows_slash(number) && is_empty(find(path_before, before))) {
        found = find(operator_before, before);
    }
    if (!is_empty(found)) {
        return refuse(number, found.start, number->end, error);
    }
    const char *last = g_utf8_find_prev_char(before.start, before.end);
    if (!strchr("+-", *number->start) &&
        (is_doubtful(last) || !is_empty(find(lost_character_before, before)))) {
        return MR_FAIL(error,
                       "line %u: the '%.*s' before %.40s may be a minus sign: write '-', or take "
                       "it out",
                       number->line, (int)(before.end - last), last, number->text);
    }
    return !number->dashed || *number->text != '-' ||
           MR_FAIL(
               error,
               "line %u: the dash before %.40s may be a minus sign: close it up, or take it out",
               number->line, number->text + 1);
}

static bool check_after(const struct mr_scanned_number *number, struct mr_error *error)
{
    enum mr_meaning meaning = number->label.meaning;
    struct range after = {number->end, number->end + MIN(strcspn(number->end, "\n"), REACH)};
    struct range found = find(operator_after, after);
    if (is_empty(found) && number->label.firm && meaning != MR_MEANS_CENTER) {
        found = find(term_after, after);
    }
    if (is_empty(found) && meaning != MR_MEANS_LIMIT) {
        found = find(unit_after, after);
    }
    if (is_empty(found) && is_doubtful(after.start) &&
        !(meaning == MR_MEANS_ANGLE && g_utf8_get_char_validated(after.start, -1) == DEGREE_SIGN)) {
        found = (struct range){after.start, g_utf8_find_next_char(after.start, NULL)};
    }
    return is_empty(found) || refuse(number, number->start, found.end, error);
}

bool mr_coordinate_context_check_number(const struct mr_coordinate_scan *scan,
                                        const struct mr_scanned_number *number,
                                        struct mr_error *error)
{
    bool ends_list = mr_coordinate_scan_list_length(scan, number) == 1;
    return check_before(scan->text, number, error) && (!ends_list || check_after(number, error));
}

bool mr_coordinate_context_check_formula(const struct mr_coordinate_scan *scan,
                                         struct mr_error *error)
{
    struct range text = {scan->text, scan->text + strlen(scan->text)};
    struct range found = {text.start, text.start};
    for (size_t i = 0; is_empty(found) && i < MR_COUNT(other_formulas); i++) {
        found = find(other_formulas[i], text);
    }
    if (is_empty(found) && !strcasestr(scan->text, "mandelbrot")) {
        found = find(julia_in_prose, text);
    }
    return is_empty(found) ||
           MR_FAIL(error,
                   "it names the formula '%.*s', and coordinates are read only as a place in the "
                   "Mandelbrot set: give them alone, or give a Julia set's c to --julia",
                   (int)MIN(found.end - found.start, REACH), found.start);
}

bool mr_coordinate_context_check_no_span(const struct mr_coordinate_scan *scan,
                                         struct mr_error *error)
{
    struct range found =
        find(unread_span, (struct range){scan->text, scan->text + strlen(scan->text)});
    return is_empty(found) ||
           MR_FAIL(error, "'%.*s' cannot be read: give a zoom such as 1e6, or a height",
                   (int)MIN(found.end - found.start, REACH), found.start);
}
