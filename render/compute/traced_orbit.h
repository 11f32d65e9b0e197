/*
 * Follows the orbit of one pixel on the host, a little at a time: its first points, its count, and
 * its period if it settles on a cycle. Unless the view is deep, it also counts the steps that
 * `rolled` takes in each pixel of that pixel's warp. One thread uses it.
 */
#ifndef MR_RENDER_COMPUTE_TRACED_ORBIT_H
#define MR_RENDER_COMPUTE_TRACED_ORBIT_H

#include "kernels/mandelbrot/common/step.h"
#include "render/deep/mpfr_point.h"

#define MR_TRACED_POINTS 256
#define MR_WARP_ROWS (32 / MR_WARP_COLUMNS)

/* One pixel of the warp, in the kernels' own arithmetic. */
struct mr_traced_lane {
    struct mr_orbit orbit;   /* once it is done, `n` is the number of steps that `rolled` takes */
    struct mr_point earlier; /* if z returns exactly to this value, it will never escape */
    bool is_done, has_escaped;
};

/* Looks for the cycle in MPFR, where rounding is too small to add a false period. */
struct mr_cycle_search {
    struct mr_mpfr_point z;
    mpfr_t anchor_x, anchor_y; /* the point nearest to 0 since n was last a power of two */
    uint64_t n, anchor_n;
    uint64_t lap;       /* the steps after which z first came near the anchor again; or 0 */
    double anchor_log2; /* of its distance from 0 */
    double growth_log2; /* of an error, since the anchor */
    bool is_done;
};

struct mr_traced_orbit {
    struct mr_view view;
    struct mr_size size;
    uint32_t column, row;

    struct mr_point points[MR_TRACED_POINTS]; /* from the pixel's own point on */
    struct mr_point cycle[MR_TRACED_POINTS]; /* the first points of the cycle, if `period` is set */
    size_t point_count;
    uint64_t period;      /* 0 unless the orbit is known to settle on a cycle */
    uint64_t escape_step; /* in MPFR, perhaps beyond the limit; 0 if none is known */

    struct mr_tile warp; /* cut off at the picture's edges; empty on a deep view */
    struct mr_traced_lane lanes[32];
    struct mr_cycle_search search;
};

void mr_traced_orbit_init(struct mr_traced_orbit *traced);
void mr_traced_orbit_destroy(struct mr_traced_orbit *traced);

/* Starts afresh, unless this is the pixel that it is following. True if it did. */
bool mr_traced_orbit_aim(struct mr_traced_orbit *traced, const struct mr_view *view,
                         struct mr_size size, uint32_t column, uint32_t row);

/* Works for about this long, or less if it finishes. An orbit on the set's edge may never finish.
 */
void mr_traced_orbit_advance(struct mr_traced_orbit *traced, double budget_ms);
bool mr_traced_orbit_is_done(const struct mr_traced_orbit *traced);

enum mr_fate {
    MR_FATE_UNKNOWN, /* it has not been followed to the limit */
    MR_FATE_ESCAPES, /* within the limit */
    MR_FATE_REACHES_LIMIT,
};

/* Sets `steps` to the count, the limit, or the steps that have been followed so far. */
enum mr_fate mr_traced_orbit_fate(const struct mr_traced_orbit *traced, uint64_t *steps);

/* A warp runs until its last pixel is done, so its other pixels idle for some of their steps. */
struct mr_warp_steps {
    uint64_t longest, all, idle; /* `all` is `longest` times the number of pixels */
};

/* False if the view is deep, or some pixel of the warp has not been followed to its end. */
bool mr_traced_orbit_warp_steps(const struct mr_traced_orbit *traced, struct mr_warp_steps *steps);

#endif
