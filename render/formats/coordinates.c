#include "render/formats/coordinates.h"

#include <stdlib.h>
#include <strings.h>

#include "render/formats/corners.h"
#include "render/formats/posted/coordinate_bounds.h"
#include "render/formats/posted/coordinate_context.h"
#include "render/place/zoom_factor.h"

#define SET_REACH 2.5        /* a pair in prose counts as a centre only this near to 0 */
#define LARGEST_SIZE 8       /* a "height" above this is taken to be in pixels */
#define LEAST_VAGUE_ZOOM 1e6 /* a smaller "depth" or "level" may not be a zoom */
#define LEAST_ZOOM 0.1
#define FEW_NUMBERS 8

/* What the text's numbers stand for. */
struct choice {
    const struct mr_coordinate_scan *scan;
    const struct mr_scanned_number *values[MR_MEANING_COUNT];
    const struct mr_scanned_number *pair, *rival; /* the first numbers of the likeliest lists */
    int rank;
    struct mr_coordinate_bounds bounds;
};

static struct mr_setting setting_of(const struct mr_scanned_number *number, const char *key)
{
    return number ? (struct mr_setting){*number->label.word && !key ? number->label.word : key,
                                        number->text, number->line}
                  : (struct mr_setting){0};
}

static double size_of(const struct mr_scanned_number *number)
{
    return fabs(strtod(number->text, NULL));
}

static const struct mr_scanned_number *after(const struct choice *choice,
                                             const struct mr_scanned_number *number)
{
    return number + 1 < choice->scan->numbers + choice->scan->count ? number + 1 : NULL;
}

/* How likely a list is to be the centre; 0 if it is not. */
static int rank_list(const struct choice *choice, const struct mr_scanned_number *first,
                     size_t length)
{
    enum mr_meaning meaning = first->label.meaning;
    const struct mr_scanned_number *last = first + length - 1;
    bool is_complex = first->imaginary || last->imaginary;
    bool may_end_title = meaning == MR_MEANS_FORMULA || meaning == MR_MEANS_ZOOM ||
                         (meaning == MR_MEANS_OTHER && is_complex);
    if (length < 2 || (length == 2 && last->summed) ||
        (meaning != MR_MEANS_NOTHING && meaning != MR_MEANS_CENTER && !may_end_title)) {
        return 0;
    }
    const char *text = choice->scan->text;
    bool is_all = text + strspn(text, MR_PADDING "\n") >= first->start &&
                  !last->end[strspn(last->end, MR_PADDING "\n,;")];
    bool is_near = size_of(first) <= SET_REACH && size_of(first + 1) <= SET_REACH &&
                   (first->has_point || first[1].has_point);
    if (meaning == MR_MEANS_CENTER && (is_near || is_complex || size_of(first) <= SET_REACH)) {
        return 3;
    }
    return is_all || is_complex ? 2 : is_near && !first[1].malformed;
}

/* Ranks numbers that have the same label. A number in a title, or in pixels, ranks lower. */
static int weight_of(const struct mr_scanned_number *number)
{
    bool is_count =
        number->label.meaning <= MR_MEANS_IM && !number->has_point && size_of(number) > SET_REACH;
    return is_count ? 0 : 1 + number->label.firm;
}

/* Whether a labelled number is not about the view, as in "height = 600" or "level 3". */
static bool is_beside_the_view(const struct mr_scanned_number *number)
{
    enum mr_meaning meaning = number->label.meaning;
    double size = size_of(number);
    if (meaning == MR_MEANS_DEPTH || meaning == MR_MEANS_SCALE) {
        return size >= LEAST_ZOOM && size < LEAST_VAGUE_ZOOM &&
               !(number->has_point && number->label.firm && !number->malformed);
    }
    return meaning == MR_MEANS_SPAN || meaning == MR_MEANS_WIDTH || meaning == MR_MEANS_HALF_WIDTH
               ? size > LARGEST_SIZE && strcasecmp(number->label.word, "span") != 0
               : meaning < MR_MEANS_RE;
}

static bool take(struct choice *choice, const struct mr_scanned_number *number,
                 struct mr_error *error)
{
    enum mr_meaning meaning = number->label.meaning;
    if (is_beside_the_view(number)) {
        return true;
    }
    const struct mr_scanned_number *held = choice->values[meaning];
    if (held && meaning != MR_MEANS_SCALE && weight_of(held) == weight_of(number) &&
        strcmp(held->text, number->text) != 0) {
        return MR_FAIL(error,
                       "line %u: %s has another value on line %u; of a list of several places, "
                       "give one",
                       number->line, number->label.word, held->line);
    }
    choice->values[meaning] = held && weight_of(held) >= weight_of(number) ? held : number;
    return true;
}

static bool choose(struct choice *choice, struct mr_error *error)
{
    const struct mr_coordinate_scan *scan = choice->scan;
    mr_coordinate_bounds_find(&choice->bounds, scan);
    for (size_t i = 0, length = 0; i < scan->count; i += length) {
        const struct mr_scanned_number *first = &scan->numbers[i];
        length = mr_coordinate_scan_list_length(choice->scan, first);
        if (choice->bounds.is_end[i]) {
            continue;
        }
        int rank = rank_list(choice, first, length);
        if (rank > choice->rank) {
            choice->pair = first;
            choice->rival = NULL;
            choice->rank = rank;
        } else if (rank > 0 && rank == choice->rank &&
                   (strcmp(first->text, choice->pair->text) != 0 ||
                    strcmp(first[1].text, choice->pair[1].text) != 0)) {
            choice->rival = first;
        } else if (rank == 0 && !take(choice, first, error)) {
            return false;
        }
    }
    const struct mr_scanned_number **values = choice->values;
    if (!values[MR_MEANS_RE] && values[MR_MEANS_R] && (values[MR_MEANS_I] || values[MR_MEANS_IM]) &&
        !choice->pair) {
        values[MR_MEANS_RE] = values[MR_MEANS_R];
        values[MR_MEANS_IM] = values[values[MR_MEANS_IM] ? MR_MEANS_IM : MR_MEANS_I];
    } else if (!values[MR_MEANS_RADIUS]) {
        values[MR_MEANS_RADIUS] = values[MR_MEANS_R];
    }
    return true;
}

static bool has_bounds(const struct choice *choice)
{
    return choice->bounds.axes[0].count > 0 || choice->bounds.axes[1].count > 0;
}

enum mr_evidence mr_coordinates_recognize(const char *text)
{
    struct mr_error error;
    struct mr_coordinate_scan scan;
    struct choice choice = {.scan = &scan};
    /* In a text with too many numbers, the first ones decide. */
    mr_coordinate_scan_init(&scan, text, &error);
    choose(&choice, &error);
    bool found = has_bounds(&choice) || choice.pair || choice.values[MR_MEANS_RE] ||
                 choice.values[MR_MEANS_IM];
    for (size_t i = MR_MEANS_SPAN; i < MR_MEANING_COUNT; i++) {
        found |= choice.values[i] && choice.values[i]->label.firm;
    }
    mr_coordinate_scan_destroy(&scan);
    return found ? MR_EVIDENCE_LIKELY : MR_EVIDENCE_NONE;
}

/* Refuses a number that has no clear start or end. */
static bool check_number(struct mr_reader *reader, const struct choice *choice,
                         const struct mr_scanned_number *number)
{
    const struct mr_scanned_number *next = after(choice, number);
    if (!mr_coordinate_context_check_number(choice->scan, number, reader->error)) {
        return false;
    }
    if (number->label.meaning >= MR_MEANS_RE && number != choice->pair && next && next->follows &&
        !next->stray && (next->line == number->line || number->label.meaning < MR_MEANS_SPAN)) {
        return MR_FAIL(reader->error, "line %u: %s has two numbers, %.40s and %.40s", number->line,
                       number->label.word, number->text, next->text);
    }
    if (next && next->ends_range) {
        return MR_FAIL(reader->error,
                       "line %u: %.40s to %.40s is a range: give one centre, and one span or zoom",
                       number->line, number->text, next->text);
    }
    if (next && next->stray && number != choice->pair) {
        return MR_FAIL(reader->error,
                       "line %u: '%.40s' may be the rest of the number above: join them, or take "
                       "it out",
                       next->line, next->text);
    }
    return true;
}

/* Whether a pair like "-0,75" is more likely one number than a point of the set. */
static bool has_decimal_comma(const struct mr_scanned_number *first)
{
    const struct mr_scanned_number *second = first + 1;
    return !first->has_point && !second->has_point && *first->end == ',' &&
           second->start == first->end + 1 && !strchr("+-", *second->start) &&
           size_of(first) <= 2 && size_of(second) > 0 &&
           (hypot(size_of(first), size_of(second)) > 2 || strcmp(first->text, "-0") == 0 ||
            *second->start == '0');
}

static bool read_pair(struct mr_reader *reader, const struct choice *choice)
{
    const struct mr_scanned_number *first = choice->pair;
    const struct mr_scanned_number *second = first + 1;
    size_t length = mr_coordinate_scan_list_length(choice->scan, first);
    if (choice->rival || (first->ends_range && first[-1].follows)) {
        return MR_FAIL(reader->error, "lines %u and %u: of a list of several places, give one",
                       first->line, (choice->rival ? choice->rival : first - 1)->line);
    }
    if (length > 2 || (first->imaginary && second->imaginary)) {
        return MR_FAIL(reader->error,
                       "line %u: %zu numbers are no centre: give RE, IM with a point as the "
                       "decimal sign, and label any other, as in Zoom = 1e6",
                       first->line, length);
    }
    if (has_decimal_comma(first)) {
        return MR_FAIL(reader->error,
                       "line %u: the comma of %.20s,%.20s may be a decimal sign: give both parts "
                       "with a point, as in -0.75, 0.0",
                       first->line, first->text, second->text);
    }
    return check_number(reader, choice, first) && check_number(reader, choice, second) &&
           mr_reader_center(reader, setting_of(first->imaginary ? second : first, "Re"),
                            setting_of(first->imaginary ? first : second, "Im"));
}

static bool opens_line(const char *text, const struct mr_scanned_number *number)
{
    const char *line = memrchr(text, '\n', (size_t)(number->start - text));
    line = line ? line + 1 + strspn(line + 1, MR_BLANKS) : text + strspn(text, MR_BLANKS);
    return strlen(number->label.word) == 2 && strcasestr("re im", number->label.word) &&
           strncmp(line, number->label.word, 2) == 0 &&
           line[2 + strspn(line + 2, MR_BLANKS)] == ':';
}

/* In a short text, a fraction or a unit is the likely reason why no centre was found. */
static bool check_every_number(struct mr_reader *reader, const struct mr_coordinate_scan *scan)
{
    for (size_t i = 0; i < scan->count && scan->count <= FEW_NUMBERS; i++) {
        const struct mr_scanned_number *number = &scan->numbers[i];
        double value = 0;
        if (!mr_coordinate_context_check_number(scan, number, reader->error) ||
            (number->malformed &&
             !mr_reader_number(
                 reader, setting_of(number, *number->label.word ? NULL : "the centre"), &value))) {
            return false;
        }
    }
    return true;
}

static bool read_center(struct mr_reader *reader, const struct choice *choice)
{
    const struct mr_scanned_number *re = choice->values[MR_MEANS_RE];
    const struct mr_scanned_number *im = choice->values[MR_MEANS_IM];
    if (choice->pair && (!re || !im || (choice->rank == 3 && !re->has_point && !im->has_point))) {
        return read_pair(reader, choice);
    }
    if (!(re && im) && !check_every_number(reader, choice->scan)) {
        return false;
    }
    /* Lines of `Re:` and `Im:` are the top of a .kfr, whose Im points down. */
    const char *text = choice->scan->text;
    reader->location->view.mirror |= re && im && opens_line(text, re) && opens_line(text, im);
    return (!re || check_number(reader, choice, re)) && (!im || check_number(reader, choice, im)) &&
           mr_reader_center(reader, setting_of(re, NULL), setting_of(im, NULL)) &&
           ((re && im) || mr_reader_lack_center(reader, re   ? "Im"
                                                        : im ? "Re"
                                                             : NULL));
}

/* The number that gives the span, or NULL. The meanings are tried from the most trusted down. */
static const struct mr_scanned_number *find_span(const struct choice *choice)
{
    const struct mr_scanned_number *span = choice->values[MR_MEANS_SPAN];
    bool may_be_inches = span && !span->has_point && size_of(span) >= 1 &&
                         strcasecmp(span->label.word, "height") == 0;
    enum mr_meaning meaning =
        may_be_inches && choice->values[MR_MEANS_ZOOM] ? MR_MEANS_ZOOM : MR_MEANS_SPAN;
    while (meaning < MR_MEANS_SCALE && !choice->values[meaning]) {
        meaning++;
    }
    return choice->values[meaning];
}

static bool read_span(struct mr_reader *reader, const struct choice *choice)
{
    const struct mr_scanned_number *number = find_span(choice);
    reader->location->lacks_span = !number;
    if (!number) {
        return mr_coordinate_context_check_no_span(choice->scan, reader->error);
    }
    if (!check_number(reader, choice, number)) {
        return false;
    }
    enum mr_meaning meaning =
        number == choice->values[MR_MEANS_RADIUS] ? MR_MEANS_RADIUS : number->label.meaning;
    struct mr_setting setting = setting_of(number, NULL);
    struct mr_view *view = &reader->location->view;
    double size = size_of(number);
    bool is_deep =
        size > MR_MAX_ITERATIONS || (size >= LEAST_VAGUE_ZOOM && strpbrk(number->text, "eE"));
    if (meaning == MR_MEANS_SCALE || (meaning == MR_MEANS_DEPTH && !is_deep) ||
        (meaning == MR_MEANS_ZOOM && size < LEAST_ZOOM && strtod(number->text, NULL) > 0)) {
        return MR_FAIL(reader->error,
                       "line %u: a %s of %.40s means different things to different programs: label "
                       "it height, width or radius, or give a magnification as the zoom",
                       setting.line, setting.key, setting.text);
    }
    if (meaning == MR_MEANS_ZOOM || meaning == MR_MEANS_DEPTH) {
        return mr_reader_zoom(reader, setting, MR_SPAN_AT_ZOOM_1);
    }
    if (!mr_view_set_span(view, setting.text, reader->error)) {
        return mr_reader_blame(reader, setting);
    }
    if ((meaning == MR_MEANS_RADIUS || meaning == MR_MEANS_HALF_WIDTH) &&
        size <= MR_MAX_EXTENT / 2) {
        mpfr_mul_2ui(view->span, view->span, 1, MPFR_RNDN);
    }
    if (meaning == MR_MEANS_WIDTH || meaning == MR_MEANS_HALF_WIDTH) {
        mr_location_take_span_as_width(reader->location);
    }
    return true;
}

static bool read_bounds(struct mr_reader *reader, const struct choice *choice)
{
    struct mr_setting ends[4];
    for (size_t i = 0; i < MR_COUNT(ends); i++) {
        const struct mr_bounded_axis *axis = &choice->bounds.axes[i / 2];
        const char *name = i < 2 ? "Re" : "Im";
        if (axis->count != 2) {
            return MR_FAIL(reader->error,
                           "its bounds have %s for %s: give one range for each axis, or a centre",
                           axis->count > 2 ? "several ranges" : "no range", name);
        }
        if (!mr_coordinate_context_check_number(choice->scan, axis->ends[i % 2], reader->error)) {
            return false;
        }
        ends[i] = setting_of(axis->ends[i % 2], name);
    }
    return mr_corners_read_bounds(reader, ends);
}

/* A centre of 0 does not count, since a script may start its orbit with "x = 0, y = 0". */
static bool has_labelled_center(const struct choice *choice)
{
    bool is_pair = choice->rank == 3;
    const struct mr_scanned_number *re = is_pair ? choice->pair : choice->values[MR_MEANS_RE];
    const struct mr_scanned_number *im = is_pair ? re + 1 : choice->values[MR_MEANS_IM];
    return re && im && size_of(re) <= SET_REACH && size_of(re) + size_of(im) > 0;
}

/* With a labelled centre, bounds give only the span, and only if no other number gives it. */
static bool read_place(struct mr_reader *reader, const struct choice *choice)
{
    if (has_bounds(choice) && !has_labelled_center(choice)) {
        return read_bounds(reader, choice);
    }
    const struct mr_bounded_axis *axes = choice->bounds.axes;
    bool spans_bounds = axes[0].count == 2 && axes[1].count == 2 && !find_span(choice);
    return (spans_bounds ? read_bounds(reader, choice) : read_span(reader, choice)) &&
           read_center(reader, choice);
}

/* Whether the value after a label that ends at `end` starts with `word` or with `other`. */
static bool is_set_to(const char *end, const char *word, const char *other)
{
    end += strspn(end, MR_PADDING ":=");
    return strncasecmp(end, word, strlen(word)) == 0 || strncasecmp(end, other, strlen(other)) == 0;
}

/* Reads 50,000 as fifty thousand if the centre shows that the decimal sign is a point. */
static void drop_thousands_comma(const struct choice *choice, enum mr_meaning meaning)
{
    const struct mr_scanned_number *re = choice->pair ? choice->pair : choice->values[MR_MEANS_RE];
    char *text = choice->values[meaning] ? choice->values[meaning]->text : NULL;
    size_t whole = text ? strspn(text, "0123456789") : 0;
    if (re && re->has_point && whole >= 1 && whole <= 3 && *text != '0' && text[whole] == ',' &&
        strspn(text + whole + 1, "0123456789") == 3 &&
        !text[whole + 4 + strspn(text + whole + 4, "x*,.)")]) {
        memmove(text + whole, text + whole + 1, 3);
        text[whole + 3] = '\0';
    }
}

static bool read_choice(struct mr_reader *reader, const struct choice *choice)
{
    const struct mr_scanned_number *const *values = choice->values;
    if (!mr_coordinate_context_check_formula(choice->scan, reader->error)) {
        return false;
    }
    for (size_t i = MR_MEANS_LIMIT; i < MR_MEANING_COUNT; i++) {
        if (values[i] && !check_number(reader, choice, values[i])) {
            return false;
        }
    }
    drop_thousands_comma(choice, MR_MEANS_ZOOM);
    drop_thousands_comma(choice, MR_MEANS_LIMIT);
    const char *mirror = strcasestr(choice->scan->text, "mirror");
    reader->location->view.mirror = mirror && is_set_to(mirror + strlen("mirror"), "true", "yes");
    reader->location->lacks_limit = !values[MR_MEANS_LIMIT];
    reader->location->has_view = true;
    return mr_reader_require(reader, setting_of(values[MR_MEANS_POWER], NULL), 2,
                             "another power") &&
           mr_reader_iterations(reader, setting_of(values[MR_MEANS_LIMIT], NULL)) &&
           mr_reader_angle(reader, setting_of(values[MR_MEANS_ANGLE], NULL), 1) &&
           mr_reader_bailout(reader, setting_of(values[MR_MEANS_BAILOUT], NULL)) &&
           read_place(reader, choice);
}

bool mr_coordinates_read(struct mr_reader *reader, char *text)
{
    struct mr_coordinate_scan scan;
    struct choice choice = {.scan = &scan};
    bool ok = mr_coordinate_scan_init(&scan, text, reader->error) &&
              choose(&choice, reader->error) && read_choice(reader, &choice);
    mr_coordinate_scan_destroy(&scan);
    return ok;
}
