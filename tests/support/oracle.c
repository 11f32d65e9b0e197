#include "tests/support/oracle.h"

#include "tests/support/support.h"

static const struct mr_point origin = {0, 0};

static uint32_t count_of(struct mr_point start, struct mr_point c, double bailout, uint32_t limit)
{
    double x = start.x;
    double y = start.y;
    for (uint32_t n = 1; n <= limit; n++) {
        double t = fma(-y, y, c.x);
        y = fma(x + x, y, c.y);
        x = fma(x, x, t);
        if (fma(x, x, y * y) > bailout * bailout) {
            return n;
        }
    }
    return 0;
}

/* `c` is NULL for the Mandelbrot set. */
static uint32_t *counts_of(const struct oracle_view *view, const struct mr_point *c)
{
    uint32_t *counts = calloc((size_t)view->width * view->height, sizeof *counts);
    OK(counts);
    double a = view->span / view->height * cos(view->angle_degrees * (M_PI / 180));
    double b = view->span / view->height * sin(view->angle_degrees * (M_PI / 180));
    for (uint32_t y = 0; y < view->height; y++) {
        for (uint32_t x = 0; x < view->width; x++) {
            double u = x + 0.5 - view->width / 2.0;
            double v = (view->height / 2.0 - y - 0.5) * (view->mirror ? -1 : 1);
            struct mr_point point = {fma(u, a, fma(-v, b, view->re)),
                                     fma(u, b, fma(v, a, view->im))};
            counts[y * view->width + x] =
                count_of(c ? point : origin, c ? *c : point, view->bailout, view->limit);
        }
    }
    return counts;
}

uint32_t *oracle_counts(const struct oracle_view *view)
{
    return counts_of(view, NULL);
}

uint32_t *oracle_julia_counts(const struct oracle_view *view, struct mr_point c)
{
    return counts_of(view, &c);
}

/* An orbit that is drawn to 0 would underflow even MPFR, whose mpfr_fmma can then crash. */
static void flush_to_zero(mpfr_t value)
{
    if (mpfr_regular_p(value) && mpfr_get_exp(value) < -(1 << 24)) {
        mpfr_set_zero(value, 1);
    }
}

static uint32_t iterate(struct mr_point start, const mpfr_t cr, const mpfr_t ci, double bailout,
                        uint32_t limit)
{
    mpfr_t x;
    mpfr_t y;
    mpfr_t t;
    mpfr_inits2(mpfr_get_prec(cr), x, y, t, (mpfr_ptr)NULL);
    mpfr_set_d(x, start.x, MPFR_RNDN);
    mpfr_set_d(y, start.y, MPFR_RNDN);
    uint32_t count = 0;
    for (uint32_t n = 0; n < limit && count == 0; n++) {
        mpfr_fmms(t, x, x, y, y, MPFR_RNDN);
        mpfr_fmma(y, x, y, y, x, MPFR_RNDN);
        mpfr_add(y, y, ci, MPFR_RNDN);
        mpfr_add(x, t, cr, MPFR_RNDN);
        flush_to_zero(x);
        flush_to_zero(y);
        mpfr_fmma(t, x, x, y, y, MPFR_RNDN);
        count = mpfr_cmp_d(t, bailout * bailout) > 0 ? n + 1 : 0;
    }
    mpfr_clears(x, y, t, (mpfr_ptr)NULL);
    return count;
}

uint32_t oracle_exact_count(double cr, double ci, double bailout, uint32_t limit)
{
    return oracle_exact_julia_count(origin, (struct mr_point){cr, ci}, bailout, limit);
}

uint32_t oracle_exact_julia_count(struct mr_point start, struct mr_point c, double bailout,
                                  uint32_t limit)
{
    MPFR_DECL_INIT(re, 256);
    MPFR_DECL_INIT(im, 256);
    mpfr_set_d(re, c.x, MPFR_RNDN);
    mpfr_set_d(im, c.y, MPFR_RNDN);
    return iterate(start, re, im, bailout, limit);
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
    uint32_t count = iterate(origin, re, im, view->bailout, view->iterations);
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

void oracle_run_in_slices(struct mr_renderer *renderer, const struct mr_variant *variant,
                          const struct mr_scene *scene, struct mr_sample *field,
                          struct mr_point *state, uint32_t longest)
{
    uint32_t cut = test_between(1, scene->size.width);
    const struct mr_tile tiles[] = {{0, 0, cut, scene->size.height},
                                    {cut, 0, scene->size.width - cut, scene->size.height}};
    OK(mr_renderer_poison(renderer, scene, field, &error) &&
       mr_device_fill(renderer->device, renderer->pending.memory, 0, sizeof(uint32_t), &error));
    for (size_t i = 0; i < 2 && tiles[i].width > 0; i++) {
        struct mr_slice slice = {.plane = scene->plane,
                                 .bailout_squared = scene->plane.bailout * scene->plane.bailout,
                                 .tile = tiles[i],
                                 .limit = scene->limit,
                                 .pitch = scene->size.width,
                                 .field = field,
                                 .state = state,
                                 .pending = renderer->pending.memory};
        for (; slice.first < slice.limit; slice.first = slice.last) {
            uint32_t length = longest ? test_between(1, longest) : slice.limit;
            slice.last = MR_MIN(slice.first + length, slice.limit);
            OK(mr_variant_run(variant, renderer->device, &slice, NULL, &error));
        }
    }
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
