#include "render/compute/traced_orbit.h"

#include "kernels/clock.h"
#include "render/place/motion.h"

#define LANE_STRIDE 512 /* steps between two looks at the clock */
#define GUARD_BITS 64   /* below a pixel's width */
#define NOISY_BITS 16   /* the last bits of z, which rounding may keep changing on a cycle */

void mr_traced_orbit_init(struct mr_traced_orbit *traced)
{
    *traced = (struct mr_traced_orbit){.search.is_done = true};
    mr_view_init(&traced->view);
    mr_mpfr_point_init(&traced->search.z);
    mpfr_inits2(64, traced->search.anchor_x, traced->search.anchor_y, (mpfr_ptr)NULL);
}

void mr_traced_orbit_destroy(struct mr_traced_orbit *traced)
{
    mr_view_destroy(&traced->view);
    mr_mpfr_point_destroy(&traced->search.z);
    mpfr_clears(traced->search.anchor_x, traced->search.anchor_y, (mpfr_ptr)NULL);
}

static size_t lane_count(const struct mr_traced_orbit *traced)
{
    return (size_t)traced->warp.width * traced->warp.height;
}

/* NULL on a deep view. */
static const struct mr_traced_lane *own_lane(const struct mr_traced_orbit *traced)
{
    const struct mr_tile *warp = &traced->warp;
    return warp->width == 0
               ? NULL
               : &traced->lanes[(traced->row - warp->y) * warp->width + traced->column - warp->x];
}

static void begin_lanes(struct mr_traced_orbit *traced)
{
    struct mr_tile *warp = &traced->warp;
    warp->x = traced->column / MR_WARP_COLUMNS * MR_WARP_COLUMNS;
    warp->y = traced->row / MR_WARP_ROWS * MR_WARP_ROWS;
    warp->width = MR_MIN(MR_WARP_COLUMNS, traced->size.width - warp->x);
    warp->height = MR_MIN(MR_WARP_ROWS, traced->size.height - warp->y);
    struct mr_plane plane = mr_view_plane(&traced->view, traced->size);
    for (uint32_t i = 0; i < lane_count(traced); i++) {
        traced->lanes[i] = (struct mr_traced_lane){
            mr_orbit_start(&plane, warp->x + i % warp->width, warp->y + i / warp->width),
            .earlier = {NAN, NAN}};
    }
}

static struct mr_point rounded(const struct mr_mpfr_point *z)
{
    return (struct mr_point){mpfr_get_d(z->x, MPFR_RNDN), mpfr_get_d(z->y, MPFR_RNDN)};
}

static void begin_search(struct mr_traced_orbit *traced)
{
    struct mr_cycle_search *search = &traced->search;
    const struct mr_traced_lane *lane = own_lane(traced);
    long pixel_bits = (long)log2(traced->size.height) - mpfr_get_exp(traced->view.span);
    mpfr_prec_t bits = MR_MAX(pixel_bits, 60L) + GUARD_BITS;
    struct mr_view at;
    mr_view_init(&at);
    if (lane) {
        mpfr_set_d(at.re, lane->orbit.cr, MPFR_RNDN);
        mpfr_set_d(at.im, lane->orbit.ci, MPFR_RNDN);
    } else {
        mr_view_copy(&at, &traced->view);
        mr_view_center_on(&at, traced->size, traced->column + 0.5, traced->row + 0.5);
    }
    mr_mpfr_point_restart(&search->z, at.re, at.im, bits);
    mr_view_destroy(&at);
    if (lane && traced->view.julia.is_set) {
        mpfr_set_d(search->z.x, lane->orbit.x, MPFR_RNDN);
        mpfr_set_d(search->z.y, lane->orbit.y, MPFR_RNDN);
        traced->points[traced->point_count++] = rounded(&search->z);
    }
    mpfr_set_prec(search->anchor_x, bits);
    mpfr_set_prec(search->anchor_y, bits);
    search->n = search->anchor_n = 0;
    search->is_done = false;
}

bool mr_traced_orbit_aim(struct mr_traced_orbit *traced, const struct mr_view *view,
                         struct mr_size size, uint32_t column, uint32_t row)
{
    if (column == traced->column && row == traced->row && size.width == traced->size.width &&
        size.height == traced->size.height && mr_view_equal(view, &traced->view)) {
        return false;
    }
    mr_view_copy(&traced->view, view);
    traced->size = size;
    traced->column = column;
    traced->row = row;
    traced->point_count = traced->period = traced->escape_step = 0;
    traced->warp = (struct mr_tile){0};
    if (!mr_view_is_deep(view, size)) {
        begin_lanes(traced);
    }
    begin_search(traced);
    return true;
}

static void advance_lane(struct mr_traced_lane *lane, const struct mr_view *view)
{
    struct mr_orbit *orbit = &lane->orbit;
    for (int i = 0; i < LANE_STRIDE && !lane->is_done; i++) {
        lane->has_escaped = mr_step(orbit, view->bailout * view->bailout);
        if (orbit->x == lane->earlier.x && orbit->y == lane->earlier.y) {
            orbit->n = view->iterations;
        } else if ((orbit->n & (orbit->n - 1)) == 0) {
            lane->earlier = (struct mr_point){orbit->x, orbit->y};
        }
        lane->is_done = lane->has_escaped || orbit->n == view->iterations;
    }
}

/*
 * The orbit has settled once it returns to the anchor within rounding, along a path that shrinks
 * errors. It may spiral in, and so need several laps for that; the period is the first lap.
 */
static void look_for_return(struct mr_traced_orbit *traced)
{
    struct mr_cycle_search *search = &traced->search;
    struct mr_mpfr_point *z = &search->z;
    mpfr_sub(z->sum, z->x, search->anchor_x, MPFR_RNDN);
    mpfr_sub(z->difference, z->y, search->anchor_y, MPFR_RNDN);
    double bits = (double)mpfr_get_prec(z->x);
    double equal_bits = -mr_wide_log2(mr_wide_from_mpfr(z->sum, z->difference));
    if (search->lap == 0 && equal_bits > bits / 2) {
        search->lap = search->n - search->anchor_n;
    }
    if (equal_bits > bits - NOISY_BITS && search->growth_log2 < 0) {
        traced->period = search->lap;
    }
}

/* The anchor is near 0, since there the laps of a doubled period lie furthest apart. */
static void step_search(struct mr_traced_orbit *traced)
{
    struct mr_cycle_search *search = &traced->search;
    mr_mpfr_point_update(&search->z);
    uint64_t n = ++search->n;
    double z_log2 = mr_wide_log2(mr_wide_from_mpfr(search->z.x, search->z.y));
    if (traced->point_count < MR_TRACED_POINTS && n <= traced->view.iterations) {
        traced->points[traced->point_count++] = rounded(&search->z);
    }
    if (z_log2 > log2(traced->view.bailout)) {
        traced->escape_step = n;
    } else if (search->anchor_n > 0) {
        look_for_return(traced);
    }
    search->is_done = traced->period > 0 || traced->escape_step > 0;
    if (search->is_done) {
        return;
    }
    if ((n & (n - 1)) == 0 || z_log2 < search->anchor_log2) {
        mpfr_set(search->anchor_x, search->z.x, MPFR_RNDN);
        mpfr_set(search->anchor_y, search->z.y, MPFR_RNDN);
        search->anchor_n = n;
        search->anchor_log2 = z_log2;
        search->lap = 0;
        search->growth_log2 = 0;
    }
    search->growth_log2 += 1 + z_log2;
    if (n - search->anchor_n < MR_TRACED_POINTS) {
        traced->cycle[n - search->anchor_n] = rounded(&search->z);
    }
}

void mr_traced_orbit_advance(struct mr_traced_orbit *traced, double budget_ms)
{
    double end_ms = mr_now_ms() + budget_ms;
    uint32_t stride = mr_mpfr_point_stride(&traced->search.z) / 4 + 1;
    do {
        for (size_t i = 0; i < lane_count(traced); i++) {
            advance_lane(&traced->lanes[i], &traced->view);
        }
        for (uint32_t i = 0; i < stride && !traced->search.is_done; i++) {
            step_search(traced);
        }
    } while (!mr_traced_orbit_is_done(traced) && mr_now_ms() < end_ms);
}

bool mr_traced_orbit_is_done(const struct mr_traced_orbit *traced)
{
    struct mr_warp_steps steps;
    return traced->search.is_done &&
           (lane_count(traced) == 0 || mr_traced_orbit_warp_steps(traced, &steps));
}

/* Where doubles draw the picture, their count is the pixel's, even if MPFR's differs. */
enum mr_fate mr_traced_orbit_fate(const struct mr_traced_orbit *traced, uint64_t *steps)
{
    const struct mr_traced_lane *lane = own_lane(traced);
    uint64_t limit = traced->view.iterations;
    *steps = lane ? lane->orbit.n : traced->period ? limit : MR_MIN(traced->search.n, limit);
    bool has_escaped = lane ? lane->has_escaped : *steps == traced->escape_step && *steps > 0;
    return has_escaped       ? MR_FATE_ESCAPES
           : *steps == limit ? MR_FATE_REACHES_LIMIT
                             : MR_FATE_UNKNOWN;
}

bool mr_traced_orbit_warp_steps(const struct mr_traced_orbit *traced, struct mr_warp_steps *steps)
{
    bool is_known = lane_count(traced) > 0;
    uint64_t busy = 0;
    *steps = (struct mr_warp_steps){0};
    for (size_t i = 0; i < lane_count(traced); i++) {
        is_known &= traced->lanes[i].is_done;
        busy += traced->lanes[i].orbit.n;
        steps->longest = MR_MAX(steps->longest, (uint64_t)traced->lanes[i].orbit.n);
    }
    steps->all = steps->longest * lane_count(traced);
    steps->idle = steps->all - busy;
    return is_known;
}
