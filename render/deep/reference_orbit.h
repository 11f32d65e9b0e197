/*
 * The reference orbit: one point iterated in high precision, with every step kept in host memory as
 * doubles. It grows on demand, and stops as soon as more points would serve no pixel. Z is a point
 * of it, and kernels/mandelbrot/deep/deep_slice.h explains how pixels use it.
 */
#ifndef MR_RENDER_DEEP_REFERENCE_ORBIT_H
#define MR_RENDER_DEEP_REFERENCE_ORBIT_H

#include "render/deep/fixed_point.h"
#include "render/support/progress_monitor.h"

/* An orbit ends after n points if a nucleus of period n (nucleus.h) is within this many spans. */
#define MR_NUCLEUS_SPANS 4.0

/* Such an orbit is continued once zooming in has put that nucleus this many spans away. */
#define MR_NUCLEUS_KEPT_SPANS 256.0

/* Why an orbit needs no more points, whatever the limit. Pixels that outlast it are rebased. */
enum mr_orbit_end {
    MR_ORBIT_OPEN,
    MR_ORBIT_ESCAPED,
    MR_ORBIT_ATTRACTED, /* to a cycle; it ends at the cycle's point nearest to 0 */
    MR_ORBIT_PERIODIC,  /* a nucleus whose period is the orbit's length is near */
    MR_ORBIT_LEFT,      /* every pixel has left it: its rounding error has passed 1 */
};

struct mr_reference_orbit {
    mpfr_t re, im;    /* c */
    int32_t bits;     /* no step's rounding acts as a change of c by more than 2^-bits */
    double span_log2; /* log2 of the smallest span that the orbit has served */
    unsigned threads; /* the most that it may use */
    struct mr_fixed_point point;
    struct mr_wide derivative, c_derivative; /* of the next point, by point 1 and by c */
    int32_t most_growth;                     /* about the highest exponent of `derivative` yet */
    enum mr_orbit_end ending;
    double nucleus_log2;                    /* log2 of the distance to the nucleus, if periodic */
    int32_t least_rank, earlier_least_rank; /* see passes_nearest */
    uint32_t end;                           /* the index of the last point */
    struct mr_point *twice;                 /* each point Z, doubled; point 0 is Z = 0 */
    struct mr_wide *wide_twice; /* `twice` with exponents; NULL unless the depth needs them */
    size_t capacity;
    size_t most_bytes; /* the most memory that the orbit and its BLA table may take */
};

void mr_reference_orbit_init(struct mr_reference_orbit *orbit);
void mr_reference_orbit_destroy(struct mr_reference_orbit *orbit);

/* Begins at the view's centre, for its span. */
void mr_reference_orbit_restart(struct mr_reference_orbit *orbit, const struct mr_view *view,
                                int32_t bits);

/* Frees the points. The same orbit can then be computed again. */
void mr_reference_orbit_rewind(struct mr_reference_orbit *orbit);

/* Notes that the orbit also serves this span, which may reopen an orbit that ended as periodic. */
void mr_reference_orbit_narrow(struct mr_reference_orbit *orbit, const mpfr_t span);

/* What a point costs in all: with its share of the table, on the host and on the device. */
size_t mr_reference_orbit_point_bytes(const struct mr_reference_orbit *orbit);

/* Grows the arrays of points if they are full. No other function moves them. */
bool mr_reference_orbit_reserve(struct mr_reference_orbit *orbit, uint32_t limit,
                                struct mr_error *error);

/* Adds up to `steps` points, as far as the arrays have room. After a cancel it can continue. */
bool mr_reference_orbit_extend(struct mr_reference_orbit *orbit, uint32_t steps, uint32_t limit,
                               const struct mr_monitor *monitor, struct mr_error *error);

static inline bool mr_reference_orbit_is_whole(const struct mr_reference_orbit *orbit,
                                               uint32_t limit)
{
    return orbit->ending != MR_ORBIT_OPEN || orbit->end >= limit;
}

/* Returns 2Z for the point at `index`, with an exponent. */
static inline struct mr_wide mr_reference_orbit_at(const struct mr_reference_orbit *orbit,
                                                   size_t index)
{
    return orbit->wide_twice
               ? orbit->wide_twice[index]
               : mr_wide_normalize(mr_wide_of(orbit->twice[index].x, orbit->twice[index].y, 0));
}

#endif
