#include "render/place/view.h"

#include <float.h>
#include <math.h>

#include "kernels/portable.h"
#include "render/place/julia_floor.h"
#include "render/support/number.h"

#define BITS_PER_DIGIT 3.322 /* a little over log2(10) */
#define GUARD_BITS 64
#define LEAST_DIGITS 20
#define JULIA_SPAN 3

void mr_view_init(struct mr_view *view)
{
    *view = (struct mr_view){.iterations = 1000, .bailout = 256};
    mpfr_inits2(GUARD_BITS + (mpfr_prec_t)(LEAST_DIGITS * BITS_PER_DIGIT), view->re, view->im,
                (mpfr_ptr)NULL);
    mpfr_init2(view->span, DBL_MANT_DIG);
    mpfr_set_zero(view->re, 1);
    mpfr_set_zero(view->im, 1);
    mpfr_set_ui(view->span, 4, MPFR_RNDN);
}

void mr_view_destroy(struct mr_view *view)
{
    mpfr_clears(view->re, view->im, view->span, (mpfr_ptr)NULL);
}

static void copy_number(mpfr_t to, const mpfr_t from)
{
    mpfr_set_prec(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

void mr_view_copy_center(struct mr_view *to, const struct mr_view *from)
{
    copy_number(to->re, from->re);
    copy_number(to->im, from->im);
}

void mr_view_copy(struct mr_view *to, const struct mr_view *from)
{
    if (to == from) {
        return;
    }
    mr_view_copy_center(to, from);
    copy_number(to->span, from->span);
    to->angle_degrees = from->angle_degrees;
    to->mirror = from->mirror;
    to->iterations = from->iterations;
    to->bailout = from->bailout;
    to->julia = from->julia;
}

bool mr_julia_equal(struct mr_julia a, struct mr_julia b)
{
    return a.is_set == b.is_set && a.re == b.re && a.im == b.im;
}

void mr_view_show_julia(struct mr_view *view, double re, double im)
{
    struct mr_view whole;
    mr_view_init(&whole);
    mpfr_set_ui(whole.span, JULIA_SPAN, MPFR_RNDN);
    whole.iterations = view->iterations;
    whole.bailout = view->bailout;
    whole.julia = (struct mr_julia){re, im, true};
    mr_view_copy(view, &whole);
    mr_view_destroy(&whole);
}

bool mr_view_equal(const struct mr_view *a, const struct mr_view *b)
{
    return mr_view_same_place(a, b) && a->iterations == b->iterations;
}

bool mr_view_same_place(const struct mr_view *a, const struct mr_view *b)
{
    return mpfr_equal_p(a->re, b->re) && mpfr_equal_p(a->im, b->im) &&
           mpfr_equal_p(a->span, b->span) && a->angle_degrees == b->angle_degrees &&
           a->mirror == b->mirror && a->bailout == b->bailout && mr_julia_equal(a->julia, b->julia);
}

/*
 * The precision grows with the number of digits, and coordinate_text prints as many digits as it
 * holds. It also grows with the zoom, since a short decimal such as -1.7 has no end in binary.
 */
static bool read_coordinate(mpfr_t value, const char *text, const mpfr_t span,
                            struct mr_error *error)
{
    size_t digits = 0;
    if (!mr_number_check(text, &digits, error)) {
        return false;
    }
    double bits = (double)MR_MAX(digits, (size_t)LEAST_DIGITS) * BITS_PER_DIGIT;
    bits = fmax(bits, -(double)mpfr_get_exp(span));
    mpfr_set_prec(value, GUARD_BITS + (mpfr_prec_t)ceil(bits));
    mpfr_set_str(value, text, 10, MPFR_RNDN);
    if (!(fabs(mpfr_get_d(value, MPFR_RNDN)) <= MR_MAX_EXTENT)) {
        return MR_FAIL(error, "%.60s is not between -1e6 and 1e6", text);
    }
    bool vanishes = mpfr_zero_p(value) || mpfr_get_exp(value) < -MR_MAX_DIGITS * 4L;
    return digits == 0 || !vanishes || MR_FAIL(error, "%.60s is too near 0 to hold", text);
}

bool mr_view_set_center(struct mr_view *view, const char *re, const char *im,
                        struct mr_error *error)
{
    mpfr_t new_re;
    mpfr_t new_im;
    mpfr_inits(new_re, new_im, (mpfr_ptr)NULL);
    bool ok = read_coordinate(new_re, re, view->span, error) &&
              read_coordinate(new_im, im, view->span, error);
    if (ok) {
        mpfr_swap(view->re, new_re);
        mpfr_swap(view->im, new_im);
    }
    mpfr_clears(new_re, new_im, (mpfr_ptr)NULL);
    return ok;
}

void mr_view_fit_center(struct mr_view *view)
{
    g_auto(mr_view_text) text = mr_view_text_of(view);
    /* A failure leaves a centre that is already more precise than needed. */
    struct mr_error too_long;
    mr_view_set_center(view, text.re, text.im, &too_long);
}

bool mr_view_set_span(struct mr_view *view, const char *span, struct mr_error *error)
{
    size_t digits = 0;
    if (!mr_number_check(span, &digits, error)) {
        return false;
    }
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    MPFR_DECL_INIT(least, DBL_MANT_DIG);
    mpfr_set_str(value, span, 10, MPFR_RNDN);
    mpfr_set_str(least, MR_MIN_SPAN, 10, MPFR_RNDN);
    if (mpfr_less_p(value, least) || mpfr_cmp_d(value, MR_MAX_EXTENT) > 0) {
        return MR_FAIL(error, "%.60s is not between " MR_MIN_SPAN " and 1e6", span);
    }
    mpfr_set(view->span, value, MPFR_RNDN);
    mr_view_fit_center(view);
    return true;
}

static char *coordinate_text(const mpfr_t value)
{
    char *text = NULL;
    int digits = (int)((double)(mpfr_get_prec(value) - GUARD_BITS) / BITS_PER_DIGIT + 1e-6);
    mpfr_asprintf(&text, "%.*Rg", digits, value);
    return text;
}

/* The fewest digits that read back as the same number. */
static char *shortest_text(const mpfr_t value)
{
    MPFR_DECL_INIT(again, DBL_MANT_DIG);
    for (int digits = DBL_DIG;; digits++) {
        char *text = NULL;
        mpfr_asprintf(&text, "%.*Rg", digits, value);
        mpfr_set_str(again, text, 10, MPFR_RNDN);
        if (mpfr_equal_p(again, value) || digits == DBL_DECIMAL_DIG) {
            return text;
        }
        mpfr_free_str(text);
    }
}

static char *double_text(double value)
{
    MPFR_DECL_INIT(wide, DBL_MANT_DIG);
    mpfr_set_d(wide, value, MPFR_RNDN);
    return shortest_text(wide);
}

struct mr_view_text mr_view_text_of(const struct mr_view *view)
{
    return (struct mr_view_text){coordinate_text(view->re), coordinate_text(view->im),
                                 shortest_text(view->span), double_text(view->julia.re),
                                 double_text(view->julia.im)};
}

void mr_view_text_destroy(struct mr_view_text *text)
{
    mpfr_free_str(text->re);
    mpfr_free_str(text->im);
    mpfr_free_str(text->span);
    mpfr_free_str(text->julia_re);
    mpfr_free_str(text->julia_im);
}

struct mr_plane mr_view_scaled_plane(const struct mr_view *view, struct mr_size size, long exponent)
{
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    mpfr_mul_2si(span, view->span, -exponent, MPFR_RNDN);
    double pixel = mpfr_get_d(span, MPFR_RNDN) / size.height;
    double radians = view->angle_degrees * (M_PI / 180);
    double up = view->mirror ? -1 : 1;
    return (struct mr_plane){.re = mpfr_get_d(view->re, MPFR_RNDN),
                             .im = mpfr_get_d(view->im, MPFR_RNDN),
                             .a = pixel * cos(radians),
                             .b = pixel * sin(radians),
                             .u0 = 0.5 - size.width / 2.0,
                             .v0 = up * (size.height / 2.0 - 0.5),
                             .dv = -up,
                             .bailout = view->bailout,
                             .julia = view->julia};
}

struct mr_plane mr_view_plane(const struct mr_view *view, struct mr_size size)
{
    return mr_view_scaled_plane(view, size, 0);
}

/* The size of a pixel, in units of a double's rounding error. */
static double roundings_in_pixel(const struct mr_view *view, struct mr_size size)
{
    struct mr_plane plane = mr_view_plane(view, size);
    /* An orbit's values are about 1 even where c is smaller, and so are rounded as coarsely. */
    double magnitude = fmax(fmax(fabs(plane.re), fabs(plane.im)), 0.5);
    return hypot(plane.a, plane.b) / (DBL_EPSILON * magnitude);
}

double mr_view_least_span(const struct mr_view *view, struct mr_size size)
{
    struct mr_point centre = {mpfr_get_d(view->re, MPFR_RNDN), mpfr_get_d(view->im, MPFR_RNDN)};
    return view->julia.is_set ? mr_julia_floor(view->julia, centre, size.height) : 0;
}

bool mr_view_exceeds_double(const struct mr_view *view, struct mr_size size)
{
    return roundings_in_pixel(view, size) < 2;
}

bool mr_view_is_deep(const struct mr_view *view, struct mr_size size)
{
    return !view->julia.is_set && roundings_in_pixel(view, size) < 512;
}
