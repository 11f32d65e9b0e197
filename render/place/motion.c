#include "render/place/motion.h"

#include <float.h>
#include <math.h>

#include "kernels/portable.h"

#define WIDEST_SPAN 32.0

/* A moved centre is kept to this many binary places below the span: about 1e-9 of a pixel. */
#define BITS_BELOW_SPAN 42

struct vector {
    double x, y;
};

/* From (right, down) on the screen to (re, im) in the plane. */
static struct vector to_plane(const struct mr_view *view, struct vector screen)
{
    double radians = view->angle_degrees * (M_PI / 180);
    double v = view->mirror ? screen.y : -screen.y;
    return (struct vector){screen.x * cos(radians) - v * sin(radians),
                           screen.x * sin(radians) + v * cos(radians)};
}

static struct vector to_screen(const struct mr_view *view, struct vector plane)
{
    double radians = view->angle_degrees * (M_PI / 180);
    double v = plane.y * cos(radians) - plane.x * sin(radians);
    return (struct vector){plane.x * cos(radians) + plane.y * sin(radians), view->mirror ? v : -v};
}

/* Replaces `text` by value + spans * span. */
static void move_coordinate(char **text, const mpfr_t value, const mpfr_t span, double spans)
{
    if (spans == 0) {
        return;
    }
    mpfr_exp_t last_bit = mpfr_get_exp(span) - BITS_BELOW_SPAN;
    mpfr_t sum;
    mpfr_init2(sum, MR_MAX(96 - last_bit, DBL_MANT_DIG));
    mpfr_mul_d(sum, span, spans, MPFR_RNDN);
    mpfr_add(sum, sum, value, MPFR_RNDN);
    mpfr_exp_t bits = mpfr_zero_p(sum) ? 0 : mpfr_get_exp(sum) - last_bit;
    if (bits <= 0) {
        mpfr_set_zero(sum, 1);
    }
    mpfr_free_str(*text);
    mpfr_asprintf(text, "%.*Rg", (int)((double)MR_MAX(bits, 0) * 0.30103) + 1, sum);
    mpfr_clear(sum);
}

void mr_view_pan(struct mr_view *view, struct mr_size size, double right, double down)
{
    struct vector spans = to_plane(view, (struct vector){right / size.height, down / size.height});
    if (spans.x == 0 && spans.y == 0) {
        return;
    }
    g_auto(mr_view_text) text = mr_view_text_of(view);
    move_coordinate(&text.re, view->re, view->span, spans.x);
    move_coordinate(&text.im, view->im, view->span, spans.y);
    struct mr_error out_of_range; /* at the limit of the coordinates, the view stays where it is */
    mr_view_set_center(view, text.re, text.im, &out_of_range);
}

void mr_view_center_on(struct mr_view *view, struct mr_size size, double x, double y)
{
    mr_view_pan(view, size, x - size.width / 2.0, y - size.height / 2.0);
}

void mr_view_zoom(struct mr_view *view, struct mr_size size, double x, double y, double factor)
{
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    MPFR_DECL_INIT(bound, DBL_MANT_DIG);
    mpfr_div_d(span, view->span, factor, MPFR_RNDN);
    mpfr_set_str(bound, MR_MIN_SPAN, 10, MPFR_RNDN);
    mpfr_max(span, span, bound, MPFR_RNDN);
    mpfr_set_d(bound, WIDEST_SPAN, MPFR_RNDN);
    mpfr_max(bound, bound, view->span, MPFR_RNDN);
    mpfr_min(span, span, bound, MPFR_RNDN);

    mpfr_div(bound, view->span, span, MPFR_RNDN);
    double shift = mpfr_get_d(bound, MPFR_RNDN) - 1;
    mpfr_set(view->span, span, MPFR_RNDN);
    mr_view_fit_center(view);
    mr_view_pan(view, size, (x - size.width / 2.0) * shift, (y - size.height / 2.0) * shift);
}

struct mr_point mr_view_point_at(const struct mr_view *view, struct mr_size size,
                                 struct mr_point pixel)
{
    double width = mpfr_get_d(view->span, MPFR_RNDN) / size.height;
    struct vector offset = to_plane(view, (struct vector){(pixel.x - size.width / 2.0) * width,
                                                          (pixel.y - size.height / 2.0) * width});
    return (struct mr_point){mpfr_get_d(view->re, MPFR_RNDN) + offset.x,
                             mpfr_get_d(view->im, MPFR_RNDN) + offset.y};
}

struct mr_point mr_view_pixel_of(const struct mr_view *view, struct mr_size size,
                                 struct mr_point point)
{
    double width = mpfr_get_d(view->span, MPFR_RNDN) / size.height;
    struct vector offset =
        to_screen(view, (struct vector){point.x - mpfr_get_d(view->re, MPFR_RNDN),
                                        point.y - mpfr_get_d(view->im, MPFR_RNDN)});
    return (struct mr_point){size.width / 2.0 + offset.x / width,
                             size.height / 2.0 + offset.y / width};
}

double mr_view_spans_between(const mpfr_t a, const mpfr_t b, const mpfr_t span)
{
    MPFR_DECL_INIT(difference, DBL_MANT_DIG);
    mpfr_sub(difference, a, b, MPFR_RNDN);
    mpfr_div(difference, difference, span, MPFR_RNDN);
    return mpfr_get_d(difference, MPFR_RNDN);
}

bool mr_view_placement(const struct mr_view *from, struct mr_size from_size,
                       const struct mr_view *to, struct mr_size to_size,
                       struct mr_placement *placement)
{
    MPFR_DECL_INIT(ratio, DBL_MANT_DIG);
    mpfr_div(ratio, from->span, to->span, MPFR_RNDN);
    double scale = mpfr_get_d(ratio, MPFR_RNDN) * to_size.height / from_size.height;
    struct vector right = to_screen(to, to_plane(from, (struct vector){scale, 0}));
    struct vector down = to_screen(to, to_plane(from, (struct vector){0, scale}));
    struct vector centre = to_screen(
        to, (struct vector){mr_view_spans_between(from->re, to->re, to->span) * to_size.height,
                            mr_view_spans_between(from->im, to->im, to->span) * to_size.height});
    double half_width = from_size.width / 2.0;
    double half_height = from_size.height / 2.0;
    *placement = (struct mr_placement){
        right.x,
        down.x,
        to_size.width / 2.0 + centre.x - right.x * half_width - down.x * half_height,
        right.y,
        down.y,
        to_size.height / 2.0 + centre.y - right.y * half_width - down.y * half_height};
    return scale > 1e-12 && scale < 1e6 && fabs(placement->x0) < 1e12 && fabs(placement->y0) < 1e12;
}
