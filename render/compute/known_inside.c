#include "render/compute/known_inside.h"

#include "kernels/mandelbrot/common/interior.h"

#define LONGEST_ORBIT 100000U

static bool is_inside(const struct mr_plane *plane, uint32_t column, uint32_t row)
{
    struct mr_orbit orbit = mr_orbit_start(plane, column, row);
    return mr_in_cardioid_or_bulb(orbit.cr, orbit.ci);
}

/* The set has no holes, so the picture's border decides. */
bool mr_known_inside_by_formula(const struct mr_view *view, struct mr_size size)
{
    struct mr_plane plane = mr_view_plane(view, size);
    bool inside = !view->julia.is_set;
    for (uint32_t x = 0; inside && x < size.width; x++) {
        inside = is_inside(&plane, x, 0) && is_inside(&plane, x, size.height - 1);
    }
    for (uint32_t y = 0; inside && y < size.height; y++) {
        inside = is_inside(&plane, 0, y) && is_inside(&plane, size.width - 1, y);
    }
    return inside;
}

bool mr_known_inside(struct mr_renderer *renderer, const struct mr_view *view, struct mr_size size,
                     const struct mr_monitor *monitor)
{
    if (mr_known_inside_by_formula(view, size)) {
        return true;
    }
    struct mr_view brief = *view; /* shares the numbers, which are only read */
    brief.iterations = MR_MIN(view->iterations, LONGEST_ORBIT);
    struct mr_scene scene;
    struct mr_error no_orbit;
    if (!mr_renderer_stage(renderer, &brief, size, &mr_variants[MR_VARIANT_bla], monitor, &scene,
                           &no_orbit)) {
        return false;
    }
    const struct mr_offsets *offsets = &scene.offsets;
    double reach = hypot(offsets->re, offsets->im) +
                   hypot(offsets->a, offsets->b) * hypot(size.width, size.height) / 2;
    return mr_rank(reach, 0, offsets->exponent) < renderer->reference.tables.trap;
}
