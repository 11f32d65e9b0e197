#include "render/formats/corners.h"

#include <float.h>
#include <stdlib.h>

#include "render/place/motion.h"
#include "render/support/number.h"

#define SCREEN_ASPECT (4.0 / 3)
#define BITS_PER_DIGIT 4

/* The top left is (X0, Y1), the bottom right (X1, Y0), and the bottom left (X3, Y3). */
enum { X0, X1, Y0, Y1, X3, Y3, PART_COUNT };

/* How many places after the point a checked number reaches. */
static double decimal_places(const char *text)
{
    size_t mantissa = strcspn(text, "eE");
    size_t whole = strcspn(text, ".");
    double exponent = text[mantissa] ? strtod(text + mantissa + 1, NULL) : 0;
    return (whole < mantissa ? (double)(mantissa - whole - 1) : 0) - exponent;
}

/* The midpoint is exact if both ends have at most `places` decimals. Free it with mpfr_free_str. */
static char *midpoint_text(const mpfr_t a, const mpfr_t b, int places)
{
    mpfr_t middle;
    mpfr_init2(middle, mpfr_get_prec(a));
    mpfr_add(middle, a, b, MPFR_RNDN);
    mpfr_div_2ui(middle, middle, 1, MPFR_RNDN);
    char *text = NULL;
    mpfr_asprintf(&text, "%.*Rf", places, middle);
    mpfr_clear(middle);
    return text;
}

static void orient(struct mr_reader *reader, mpfr_t *parts, unsigned line)
{
    struct mr_view *view = &reader->location->view;
    double up_x = mr_view_spans_between(parts[X0], parts[X3], view->span);
    double up_y = mr_view_spans_between(parts[Y1], parts[Y3], view->span);
    double right_x = mr_view_spans_between(parts[X1], parts[X3], view->span);
    double right_y = mr_view_spans_between(parts[Y0], parts[Y3], view->span);
    double across = right_x * up_y - right_y * up_x;
    double along = right_x * up_x + right_y * up_y;
    view->mirror = across < 0;
    double radians = view->mirror ? atan2(up_x, -up_y) : atan2(-up_x, up_y);
    view->angle_degrees = radians == 0 ? 0 : radians * (180 / M_PI);

    double skew_degrees = atan2(fabs(along), fabs(across)) * (180 / M_PI);
    if (!(skew_degrees <= MR_FRACTINT_SKEW_TOLERANCE_DEGREES)) {
        mr_reader_warn(reader, "the picture is not skewed as line %u asks (by %.3g degrees)", line,
                       skew_degrees);
    }
    if (!(fabs(fabs(across) / SCREEN_ASPECT - 1) <= MR_FRACTINT_STRETCH_TOLERANCE)) {
        mr_reader_warn(reader,
                       "the picture is not stretched as line %u asks (its corners are %.3g:3, "
                       "on a 4:3 screen)",
                       line, 3 * fabs(across));
    }
}

static bool place(struct mr_view *view, mpfr_t *parts, int places, struct mr_error *error)
{
    char *re = midpoint_text(parts[X0], parts[X1], places);
    char *im = midpoint_text(parts[Y0], parts[Y1], places);
    bool ok = mr_view_set_center(view, re, im, error);
    mpfr_free_str(re);
    mpfr_free_str(im);

    MPFR_DECL_INIT(up_x, 2L * DBL_MANT_DIG);
    MPFR_DECL_INIT(height, 2L * DBL_MANT_DIG);
    mpfr_sub(up_x, parts[X0], parts[X3], MPFR_RNDN);
    mpfr_sub(height, parts[Y1], parts[Y3], MPFR_RNDN);
    mpfr_hypot(height, height, up_x, MPFR_RNDN);
    char span[64];
    mpfr_snprintf(span, sizeof span, "%.25Rg", height);
    return ok && (mr_view_set_span(view, span, error) ||
                  MR_FAIL(error, "their height: %s", error->message));
}

static bool read_parts(struct mr_reader *reader, const struct mr_setting *texts, bool orients)
{
    double most_places = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        double value = 0;
        if (!mr_number_read(texts[i].text, -MR_MAX_EXTENT, MR_MAX_EXTENT, &value, reader->error)) {
            return mr_reader_blame(reader, texts[i]);
        }
        most_places = fmax(most_places, decimal_places(texts[i].text));
    }
    int places = 1 + (int)fmin(most_places, MR_MAX_DIGITS);
    mpfr_t parts[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++) {
        mpfr_init2(parts[i], 128 + (mpfr_prec_t)places * BITS_PER_DIGIT);
        mpfr_set_str(parts[i], texts[i].text, 10, MPFR_RNDN);
    }
    bool ok = place(&reader->location->view, parts, places, reader->error);
    if (ok && orients) {
        orient(reader, parts, texts->line);
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        mpfr_clear(parts[i]);
    }
    return ok || mr_reader_blame(reader, texts[Y0]);
}

bool mr_corners_read_fractint(struct mr_reader *reader, struct mr_setting corners)
{
    struct mr_setting texts[PART_COUNT];
    size_t count = mr_reader_split(corners, "/", texts, PART_COUNT);
    if (count == X3) {
        texts[X3] = texts[X0];
        texts[Y3] = texts[Y0];
    } else if (count != PART_COUNT) {
        mr_error_set(reader->error, "it needs 4 or 6 numbers, and has %zu", count);
        return mr_reader_blame(reader, corners);
    }
    return read_parts(reader, texts, true);
}

bool mr_corners_read_bounds(struct mr_reader *reader, const struct mr_setting ends[4])
{
    const struct mr_setting texts[] = {ends[X0], ends[X1], ends[Y0], ends[Y1], ends[X0], ends[Y0]};
    return read_parts(reader, texts, false);
}
