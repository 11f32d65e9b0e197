#include "render/place/zoom_factor.h"

#include <float.h>

#include "render/support/loose_number.h"
#include "render/support/number.h"

/* Enough to make the span's own rounding the only one that matters. */
#define WORKING_BITS 128
#define MOST_DIGITS 20

static void divide(mpfr_t span, unsigned unit, const char *zoom)
{
    MPFR_DECL_INIT(factor, WORKING_BITS);
    mpfr_set_str(factor, zoom, 10, MPFR_RNDN);
    mpfr_ui_div(span, unit, factor, MPFR_RNDN);
}

bool mr_zoom_factor_read(struct mr_view *view, unsigned unit, const char *zoom,
                         struct mr_error *error)
{
    size_t digits = 0;
    if (!mr_number_check(zoom, &digits, error)) {
        return false;
    }
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    divide(span, unit, zoom);
    char text[48];
    mpfr_snprintf(text, sizeof text, "%.*Re", MOST_DIGITS, span);
    return mr_view_set_span(view, text, error) ||
           MR_FAIL(error, "%.60s gives a span that is not between " MR_MIN_SPAN " and 1e6", zoom);
}

bool mr_zoom_factor_read_loose(struct mr_view *view, const char *zoom, struct mr_error *error)
{
    g_autofree char *plain = mr_loose_number_plain(zoom, "xX* ");
    return mr_zoom_factor_read(view, MR_SPAN_AT_ZOOM_1, plain, error);
}

struct mr_zoom_factor_text mr_zoom_factor_text(const struct mr_view *view, unsigned unit)
{
    MPFR_DECL_INIT(factor, WORKING_BITS);
    MPFR_DECL_INIT(again, DBL_MANT_DIG);
    mpfr_ui_div(factor, unit, view->span, MPFR_RNDN);
    struct mr_zoom_factor_text zoom;
    for (int digits = 1;; digits++) {
        mpfr_snprintf(zoom.text, sizeof zoom.text, "%.*RE", digits, factor);
        divide(again, unit, zoom.text);
        if (mpfr_equal_p(again, view->span) || digits == MOST_DIGITS) {
            return zoom;
        }
    }
}
