/* What to draw: centre, span, angle and iteration limit, at any depth. It has no size in pixels. */
#ifndef MR_RENDER_PLACE_VIEW_H
#define MR_RENDER_PLACE_VIEW_H

#include <glib.h>
#include <stdint.h>
#include <stdio.h> /* before mpfr.h, which then declares its printing */

#include <mpfr.h>

#include "kernels/error.h"
#include "kernels/mandelbrot/common/slice.h"

#define MR_MAX_ITERATIONS 4000000000U
#define MR_MAX_SIDE 65536U
#define MR_MIN_SPAN "1e-100000"
#define MR_MAX_EXTENT 1e6 /* of the span, the centre's parts and the bailout */

struct mr_size {
    uint32_t width, height;
};

/* The centre is always parsed from decimal text, so saving and reopening it loses nothing. */
struct mr_view {
    mpfr_t re, im;
    mpfr_t span; /* a double's 53 bits, with a wide exponent */
    double angle_degrees;
    bool mirror;
    uint32_t iterations;
    double bailout;
    struct mr_julia julia;
};

/* The whole set, centred on 0, with the default limit and bailout. */
void mr_view_init(struct mr_view *view);
void mr_view_destroy(struct mr_view *view);

/* `to` has been initialized. */
void mr_view_copy(struct mr_view *to, const struct mr_view *from);
void mr_view_copy_center(struct mr_view *to, const struct mr_view *from);
bool mr_view_equal(const struct mr_view *a, const struct mr_view *b);

/* Whether both are the Mandelbrot set, or the same Julia set. */
bool mr_julia_equal(struct mr_julia a, struct mr_julia b);

/* Moves the view to the whole of that Julia set. It keeps its limit and bailout. */
void mr_view_show_julia(struct mr_view *view, double re, double im);

/* Whether they are equal, but perhaps for the iteration limit. */
bool mr_view_same_place(const struct mr_view *a, const struct mr_view *b);

/* These leave the view as it was if they fail. */
bool mr_view_set_center(struct mr_view *view, const char *re, const char *im,
                        struct mr_error *error);
bool mr_view_set_span(struct mr_view *view, const char *span, struct mr_error *error);

/* Call this after setting `span` directly. It gives the centre the precision that is needed. */
void mr_view_fit_center(struct mr_view *view);

/* Every digit of the centre's parts, the span, and a Julia set's c. */
typedef struct mr_view_text {
    char *re, *im, *span, *julia_re, *julia_im;
} mr_view_text;

struct mr_view_text mr_view_text_of(const struct mr_view *view);
void mr_view_text_destroy(struct mr_view_text *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_view_text, mr_view_text_destroy)

/* What the kernels need for a picture of this size. */
struct mr_plane mr_view_plane(const struct mr_view *view, struct mr_size size);

/* The same, with the pixel's size in units of 2^exponent. */
struct mr_plane mr_view_scaled_plane(const struct mr_view *view, struct mr_size size,
                                     long exponent);

/* Whether the view needs a deep kernel: a pixel is under 512 times a double's rounding error. A
 * Julia set has no deep kernel, and is never deep. */
bool mr_view_is_deep(const struct mr_view *view, struct mr_size size);

/* The span at which a Julia set's zoom stops, for a picture of this size around the view's centre.
 * It is 0 for the Mandelbrot set. */
double mr_view_least_span(const struct mr_view *view, struct mr_size size);

/* Whether neighbouring pixels are too close for doubles to tell apart well. */
bool mr_view_exceeds_double(const struct mr_view *view, struct mr_size size);

#endif
