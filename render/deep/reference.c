#include "render/deep/reference.h"

#include <float.h>

#include "kernels/clock.h"
#include "kernels/device/thread_pool.h"
#include "render/deep/interior_radius.h"
#include "render/deep/orbit_tables.h"

/* An orbit needs this many bits below a pixel's width. A new orbit gets SPARE_BITS more. */
#define NEEDED_BITS 56
#define SPARE_BITS 24

/* An orbit serves pictures up to this many of their longer sides away. */
#define REACH 4.0

/* Device memory is given back once this much of it is spare. */
#define MOST_SPARE_BYTES ((size_t)64 << 20)

void mr_reference_init(struct mr_reference *reference)
{
    *reference = (struct mr_reference){0};
    mr_reference_orbit_init(&reference->orbit);
}

void mr_reference_destroy(struct mr_reference *reference, struct mr_device *device)
{
    mr_buffer_destroy(&reference->memory, device);
    mr_buffer_destroy(&reference->float_memory, device);
    mr_reference_orbit_destroy(&reference->orbit);
}

/* Returns an e for which a pixel's width is between 2^e and 2^(e + 2). */
static mpfr_exp_t pixel_exponent(const struct mr_view *view, struct mr_size size)
{
    return mpfr_get_exp(view->span) - ilogb(size.height) - 2;
}

/* (value - origin) / 2^exponent */
static double offset(const mpfr_t value, const mpfr_t origin, mpfr_exp_t exponent)
{
    MPFR_DECL_INIT(difference, DBL_MANT_DIG);
    mpfr_sub(difference, value, origin, MPFR_RNDN);
    mpfr_mul_2si(difference, difference, -exponent, MPFR_RNDN);
    return mpfr_get_d(difference, MPFR_RNDN);
}

bool mr_reference_serves(const struct mr_reference *reference, const struct mr_view *view,
                         struct mr_size size)
{
    const struct mr_reference_orbit *orbit = &reference->orbit;
    mpfr_exp_t exponent = pixel_exponent(view, size);
    if (!reference->begun || orbit->bits < NEEDED_BITS - exponent) {
        return false;
    }
    long span_exponent = 0;
    double span = mpfr_get_d_2exp(&span_exponent, view->span, MPFR_RNDN);
    double distance = hypot(offset(view->re, orbit->re, span_exponent),
                            offset(view->im, orbit->im, span_exponent));
    return reference->pinned ||
           distance <= REACH * span * fmax((double)size.width / size.height, 1);
}

void mr_reference_restart(struct mr_reference *reference, const struct mr_view *view,
                          struct mr_size size)
{
    int32_t bits = (int32_t)MR_MAX(-pixel_exponent(view, size), 0) + NEEDED_BITS + SPARE_BITS;
    mr_reference_orbit_restart(&reference->orbit, view, bits);
    reference->begun = true;
    reference->pinned = false;
    reference->tables.end = 0;
    reference->orbit_ms = reference->table_ms = 0;
}

static bool is_complete(struct mr_reference *reference, const struct mr_view *view)
{
    struct mr_reference_orbit *orbit = &reference->orbit;
    mr_reference_orbit_narrow(orbit, view->span);
    bool long_enough = reference->tables.end >= view->iterations ||
                       (reference->tables.end == orbit->end && orbit->ending != MR_ORBIT_OPEN);
    return long_enough && reference->bailout == view->bailout;
}

bool mr_reference_prepare(struct mr_reference *reference, const struct mr_view *view,
                          unsigned threads, const struct mr_monitor *monitor,
                          struct mr_error *error)
{
    struct mr_reference_orbit *orbit = &reference->orbit;
    if (is_complete(reference, view)) {
        return true;
    }
    /* An orbit left from a higher limit would make the table too large, so start it again. */
    if (orbit->end > view->iterations) {
        mr_reference_orbit_rewind(orbit);
        reference->tables.end = 0;
    }
    unsigned cores = mr_thread_pool_cores();
    orbit->threads = threads > 0 ? MR_MIN(threads, cores) : cores;
    bool ok = true;
    double start_ms = mr_now_ms();
    while (ok && !mr_reference_orbit_is_whole(orbit, view->iterations)) {
        ok = mr_reference_orbit_reserve(orbit, view->iterations, error) &&
             mr_reference_orbit_extend(orbit, UINT32_MAX, view->iterations, monitor, error);
    }
    reference->orbit_ms += mr_now_ms() - start_ms;
    return ok;
}

bool mr_reference_complete(struct mr_reference *reference, struct mr_device *device,
                           const struct mr_view *view, const struct mr_monitor *monitor,
                           struct mr_error *error)
{
    if (is_complete(reference, view)) {
        return true;
    }
    if (!mr_reference_prepare(reference, view, device->spec.threads, monitor, error)) {
        return false;
    }
    double start_ms = mr_now_ms();
    reference->tables.end = 0;
    reference->bailout = view->bailout;
    if (reference->memory.bytes > mr_orbit_tables_bytes(&reference->orbit) + MOST_SPARE_BYTES) {
        mr_buffer_destroy(&reference->memory, device);
        mr_buffer_destroy(&reference->float_memory, device);
    }
    struct mr_deep_tables tables;
    bool ok = mr_orbit_tables_build(&tables, &reference->memory, device, &reference->orbit,
                                    view->bailout, monitor, error) &&
              mr_interior_radius_find(&reference->orbit, &tables.trap, monitor, error);
    if (ok) {
        reference->tables = tables;
    }
    reference->table_ms += mr_now_ms() - start_ms;
    return ok;
}

struct mr_offsets mr_reference_offsets(const struct mr_reference *reference,
                                       const struct mr_view *view, struct mr_size size)
{
    const struct mr_reference_orbit *orbit = &reference->orbit;
    mpfr_exp_t pixel = pixel_exponent(view, size);
    int32_t exponent = pixel < MR_LEAST_EXPONENT ? (int32_t)pixel : 0;
    struct mr_plane plane = mr_view_scaled_plane(view, size, exponent);
    return (struct mr_offsets){offset(view->re, orbit->re, exponent),
                               offset(view->im, orbit->im, exponent), plane.a, plane.b, exponent};
}
