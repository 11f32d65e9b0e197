#include "tests/support/oracle.h"

#include "tests/support/support.h"

static uint32_t count_of(double cr, double ci, double bailout, uint32_t limit)
{
    double x = 0;
    double y = 0;
    for (uint32_t n = 1; n <= limit; n++) {
        double t = fma(-y, y, cr);
        y = fma(x + x, y, ci);
        x = fma(x, x, t);
        if (fma(x, x, y * y) > bailout * bailout) {
            return n;
        }
    }
    return 0;
}

uint32_t *oracle_counts(const struct oracle_view *view)
{
    uint32_t *counts = calloc((size_t)view->width * view->height, sizeof *counts);
    OK(counts);
    double a = view->span / view->height * cos(view->angle_degrees * (M_PI / 180));
    double b = view->span / view->height * sin(view->angle_degrees * (M_PI / 180));
    for (uint32_t y = 0; y < view->height; y++) {
        for (uint32_t x = 0; x < view->width; x++) {
            double u = x + 0.5 - view->width / 2.0;
            double v = (view->height / 2.0 - y - 0.5) * (view->mirror ? -1 : 1);
            counts[y * view->width + x] =
                count_of(fma(u, a, fma(-v, b, view->re)), fma(u, b, fma(v, a, view->im)),
                         view->bailout, view->limit);
        }
    }
    return counts;
}

static uint32_t iterate(const mpfr_t cr, const mpfr_t ci, double bailout, uint32_t limit)
{
    mpfr_t x;
    mpfr_t y;
    mpfr_t t;
    mpfr_inits2(mpfr_get_prec(cr), x, y, t, (mpfr_ptr)NULL);
    mpfr_set_zero(x, 1);
    mpfr_set_zero(y, 1);
    uint32_t count = 0;
    for (uint32_t n = 0; n < limit && count == 0; n++) {
        mpfr_fmms(t, x, x, y, y, MPFR_RNDN);
        mpfr_fmma(y, x, y, y, x, MPFR_RNDN);
        mpfr_add(y, y, ci, MPFR_RNDN);
        mpfr_add(x, t, cr, MPFR_RNDN);
        mpfr_fmma(t, x, x, y, y, MPFR_RNDN);
        count = mpfr_cmp_d(t, bailout * bailout) > 0 ? n + 1 : 0;
    }
    mpfr_clears(x, y, t, (mpfr_ptr)NULL);
    return count;
}

uint32_t oracle_exact_count(double cr, double ci, double bailout, uint32_t limit)
{
    MPFR_DECL_INIT(re, 256);
    MPFR_DECL_INIT(im, 256);
    mpfr_set_d(re, cr, MPFR_RNDN);
    mpfr_set_d(im, ci, MPFR_RNDN);
    return iterate(re, im, bailout, limit);
}

uint32_t oracle_precise_count(const struct mr_view *view, struct mr_size size, double x, double y)
{
    double u = (x + 0.5 - size.width / 2.0) / size.height;
    double v = (view->mirror ? -1 : 1) * (size.height / 2.0 - y - 0.5) / size.height;
    double radians = view->angle_degrees * M_PI / 180;
    mpfr_t re;
    mpfr_t im;
    mpfr_inits2(200 - mpfr_get_exp(view->span), re, im, (mpfr_ptr)NULL);
    mpfr_mul_d(re, view->span, u * cos(radians) - v * sin(radians), MPFR_RNDN);
    mpfr_mul_d(im, view->span, u * sin(radians) + v * cos(radians), MPFR_RNDN);
    mpfr_add(re, re, view->re, MPFR_RNDN);
    mpfr_add(im, im, view->im, MPFR_RNDN);
    uint32_t count = iterate(re, im, view->bailout, view->iterations);
    mpfr_clears(re, im, (mpfr_ptr)NULL);
    return count;
}

struct mr_scene oracle_scene(const struct oracle_view *view)
{
    struct mr_view ours;
    mr_view_init(&ours);
    mpfr_set_d(ours.re, view->re, MPFR_RNDN);
    mpfr_set_d(ours.im, view->im, MPFR_RNDN);
    mpfr_set_d(ours.span, view->span, MPFR_RNDN);
    ours.angle_degrees = view->angle_degrees;
    ours.mirror = view->mirror;
    ours.bailout = view->bailout;
    ours.iterations = view->limit;
    struct mr_scene scene = mr_scene_of(&ours, (struct mr_size){view->width, view->height});
    mr_view_destroy(&ours);
    return scene;
}

void oracle_compare(struct mr_device *device, const struct mr_sample *field, const uint32_t *counts,
                    const struct oracle_view *view, const char *kernel)
{
    size_t pixels = (size_t)view->width * view->height;
    struct mr_sample *samples = calloc(pixels, sizeof *samples);
    OK(samples && mr_device_copy(device, samples, field, pixels * sizeof *samples, &error));
    for (size_t i = 0; i < pixels; i++) {
        bool finished = counts[i] ? samples[i].magnitude > 1 : samples[i].magnitude == 0;
        CHECK(samples[i].count == counts[i] && finished,
              "%s at %.17g,%.17g span %.17g bailout %g limit %u, %ux%u: pixel %zu has %u (%g), not "
              "%u",
              kernel, view->re, view->im, view->span, view->bailout, view->limit, view->width,
              view->height, i, samples[i].count, (double)samples[i].magnitude, counts[i]);
    }
    free(samples);
}
