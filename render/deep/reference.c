#include "render/deep/reference.h"

#include <float.h>

#include "kernels/clock.h"
#include "kernels/device/thread_pool.h"
#include "render/deep/interior_radius.h"
#include "render/support/background_task.h"

/* An orbit needs this many bits below a pixel's width. A new orbit gets SPARE_BITS more. */
#define NEEDED_BITS 56
#define SPARE_BITS 24

/* An orbit serves pictures up to this many of their longer sides away. */
#define REACH 4.0

/* A round adds this many points to the orbit, and up to twice as many to a table that lags. */
#define ROUND_POINTS 16384U
#define ROUND_SEGMENTS (2 * ROUND_POINTS / MR_SEGMENT)

/* Fewer segments than this take less time than starting a thread for them. */
#define LEAST_SHARED_SEGMENTS 512

#define ALIGNMENT 256U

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
    mr_bla_table_destroy(&reference->table);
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
    mr_bla_table_destroy(&reference->table);
    reference->begun = true;
    reference->pinned = false;
    reference->tables.end = 0;
    reference->orbit_ms = reference->table_ms = 0;
}

static bool send(struct mr_reference *reference, struct mr_device *device,
                 const struct mr_bla_table *table, int32_t trap, struct mr_error *error)
{
    const struct mr_reference_orbit *orbit = &reference->orbit;
    size_t points = (size_t)orbit->end + 1;
    struct {
        const void *host;
        size_t bytes;
        void *sent;
    } parts[] = {{orbit->twice, points * sizeof *orbit->twice, NULL},
                 {orbit->wide_twice, points * sizeof *orbit->wide_twice, NULL},
                 {table->quiet, table->segments * sizeof *table->quiet, NULL},
                 {table->linear, table->bla_steps * sizeof *table->linear, NULL},
                 {table->maps, table->bla_steps * sizeof *table->maps, NULL},
                 {table->wide_maps, table->bla_steps * sizeof *table->wide_maps, NULL}};
    size_t total = 0;
    for (size_t i = 0; i < MR_COUNT(parts); i++) {
        parts[i].bytes = parts[i].host ? parts[i].bytes : 0;
        total += MR_DIVIDE_UP(parts[i].bytes, ALIGNMENT) * ALIGNMENT;
    }
    if (reference->memory.bytes > total + MOST_SPARE_BYTES) {
        mr_buffer_destroy(&reference->memory, device);
        mr_buffer_destroy(&reference->float_memory, device);
    }
    if (!mr_buffer_reserve(&reference->memory, device, total, error)) {
        return MR_FAIL(error,
                       "the reference orbit of %u points does not fit, so lower the limit: %s",
                       orbit->end, error->message);
    }
    char *next = reference->memory.memory;
    for (size_t i = 0; i < MR_COUNT(parts); i++) {
        if (parts[i].bytes > 0) {
            parts[i].sent = next;
            next += MR_DIVIDE_UP(parts[i].bytes, ALIGNMENT) * ALIGNMENT;
            if (!mr_device_copy(device, parts[i].sent, parts[i].host, parts[i].bytes, error)) {
                return false;
            }
        }
    }
    reference->tables = (struct mr_deep_tables){parts[0].sent, parts[1].sent, parts[2].sent,
                                                parts[3].sent, parts[4].sent, parts[5].sent,
                                                orbit->end,    trap,          {0}};
    return true;
}

/* The table's thread gets copies of the structs, so the two threads write no common cache line. */
struct table_job {
    struct mr_bla_table table;
    struct mr_reference_orbit orbit;
    size_t segments;
};

static bool extend_table(void *context, struct mr_error *error)
{
    struct table_job *job = context;
    return mr_bla_table_extend(&job->table, &job->orbit, job->segments, error);
}

/* Extends the orbit, while another thread makes the table of the points that it already has. */
static bool run_round(struct mr_reference *reference, uint32_t limit,
                      const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_reference_orbit *orbit = &reference->orbit;
    if (!mr_reference_orbit_reserve(orbit, limit, error)) {
        return false;
    }
    size_t done = reference->table.segments;
    size_t segments = MR_MIN(mr_bla_table_segments(orbit->end), done + ROUND_SEGMENTS);
    if (mr_reference_orbit_is_whole(orbit, limit)) {
        return mr_bla_table_extend(&reference->table, orbit, segments, error) &&
               mr_monitor_check(monitor, 1, error);
    }
    struct table_job job = {reference->table, *orbit, segments};
    struct mr_background_task task = {0};
    bool shared = orbit->threads > 1 && segments >= done + LEAST_SHARED_SEGMENTS &&
                  mr_background_task_start(&task, extend_table, &job, error);
    bool ok = (shared || extend_table(&job, error)) &&
              mr_reference_orbit_extend(orbit, ROUND_POINTS, limit, monitor, error);
    ok = mr_background_task_await(&task, error) && ok;
    reference->table = job.table;
    return ok;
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
    struct mr_bla_table *table = &reference->table;
    if (is_complete(reference, view)) {
        return true;
    }
    /* An orbit left from a higher limit would make the table too large, so start it again. */
    if (orbit->end > view->iterations) {
        mr_reference_orbit_rewind(orbit);
        reference->tables.end = 0;
    }
    if (orbit->end == 0 || table->bailout != view->bailout) {
        mr_bla_table_destroy(table);
        table->bailout = view->bailout;
    }
    unsigned cores = mr_thread_pool_cores();
    orbit->threads = threads > 0 ? MR_MIN(threads, cores) : cores;
    bool ok = true;
    double start_ms = mr_now_ms();
    while (ok && !mr_reference_orbit_is_whole(orbit, view->iterations)) {
        ok = run_round(reference, view->iterations, monitor, error);
    }
    double ended_ms = mr_now_ms();
    while (ok && table->segments < mr_bla_table_segments(orbit->end)) {
        ok = run_round(reference, view->iterations, monitor, error);
    }
    reference->orbit_ms += ended_ms - start_ms;
    reference->table_ms += mr_now_ms() - ended_ms;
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
    int32_t trap = MR_NO_RANK;
    if (!mr_interior_radius_find(&reference->orbit, &trap, monitor, error)) {
        return false;
    }
    bool ok = send(reference, device, &reference->table, trap, error);
    mr_bla_table_destroy(&reference->table);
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
