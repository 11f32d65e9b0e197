#include "app/explorer/bench/spot_check.h"

#include "kernels/mandelbrot/common/step.h"
#include "render/deep/mpfr_point.h"
#include "render/place/motion.h"

#define SPOTS 64
#define SPOT_ITERATIONS 100000U
#define ENOUGH_MATCHES 2
#define TOO_MANY_MISSES 6

struct spot {
    uint32_t column, row, count;
};

static bool read_spot(struct mr_device *device, const struct mr_sample *field, struct mr_size size,
                      size_t number, struct spot *spot, struct mr_error *error)
{
    size_t index = (number + 1) * 2654435761U % mr_size_pixels(size);
    struct mr_sample sample = {0, 0};
    bool ok = mr_device_copy(device, &sample, field + index, sizeof sample, error);
    *spot =
        (struct spot){(uint32_t)(index % size.width), (uint32_t)(index / size.width), sample.count};
    return ok;
}

bool mr_spot_check_direct(struct mr_device *device, const struct mr_scene *scene,
                          const struct mr_sample *field, unsigned long long *wrong,
                          struct mr_error *error)
{
    uint32_t last = MR_MIN(scene->limit, SPOT_ITERATIONS);
    for (size_t number = 0; number < SPOTS; number++) {
        struct spot spot;
        if (!read_spot(device, field, scene->size, number, &spot, error)) {
            return false;
        }
        struct mr_orbit orbit = mr_orbit_start(&scene->plane, spot.column, spot.row);
        bool escaped =
            mr_finish(&orbit, last, scene->plane.bailout * scene->plane.bailout) == MR_ESCAPED;
        *wrong += (escaped ? orbit.n : 0) != (spot.count <= last ? spot.count : 0);
    }
    return true;
}

static bool count_precisely(const struct mr_view *at, uint32_t last, uint32_t *count,
                            const struct mr_monitor *monitor, struct mr_error *error)
{
    struct mr_mpfr_point point;
    mr_mpfr_point_init(&point);
    mr_mpfr_point_restart(&point, at->re, at->im, MR_MAX(-mpfr_get_exp(at->span), 0) + 96);
    uint32_t stride = mr_mpfr_point_stride(&point);
    bool ok = true;
    *count = 0;
    for (uint32_t n = 0; ok && n < last && *count == 0; n++) {
        mr_mpfr_point_update(&point);
        double x = mpfr_get_d(point.x, MPFR_RNDN);
        double y = mpfr_get_d(point.y, MPFR_RNDN);
        *count = x * x + y * y > at->bailout * at->bailout ? n + 1 : 0;
        ok = n % stride != 0 || mr_monitor_check(monitor, 1, error);
    }
    mr_mpfr_point_destroy(&point);
    return ok;
}

bool mr_spot_check_precise(struct mr_device *device, const struct mr_view *view,
                           struct mr_size size, const struct mr_sample *field,
                           unsigned long long *wrong, const struct mr_monitor *monitor,
                           struct mr_error *error)
{
    struct mr_view at;
    mr_view_init(&at);
    size_t matches = 0;
    size_t misses = 0;
    bool ok = true;
    while (ok && matches < ENOUGH_MATCHES && misses < TOO_MANY_MISSES) {
        struct spot spot;
        uint32_t count = 0;
        ok = read_spot(device, field, size, matches + misses, &spot, error);
        mr_view_copy(&at, view);
        mr_view_center_on(&at, size, spot.column + 0.5, spot.row + 0.5);
        uint32_t last = MR_MIN(spot.count ? spot.count : SPOT_ITERATIONS, view->iterations);
        ok = ok && count_precisely(&at, last, &count, monitor, error);
        matches += count == spot.count;
        misses += count != spot.count;
    }
    *wrong += matches < ENOUGH_MATCHES ? misses : 0;
    mr_view_destroy(&at);
    return ok;
}
