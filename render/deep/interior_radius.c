/*
 * For every c within `radius` of the reference, the offset from the orbit lies in a disc whose size
 * grows by r <- r(2|Z| + r) + radius at each step. If the disc around an earlier point maps into
 * itself by the orbit's last point, no such c ever escapes.
 */
#include "render/deep/interior_radius.h"

/* Covers the rounding of a step below and of the orbit's points, and a NEGLIGIBLE share of |2Z|. */
#define UPWARDS (1 + 0x1p-44)
#define NEGLIGIBLE 0x1p-46

/*
 * The disc that is tested is at least 2^GAP_BITS times as wide as the gap between the two points. A
 * cycle that barely attracts shrinks the disc only slightly, and it must shrink by more than the
 * gap.
 */
#define GAP_BITS 16

/* While the radius and |2Z| are within this factor of 1, their product fits in a plain double. */
#define PLAIN_RANGE 0x1p200

static struct mr_wide size_of(struct mr_wide z)
{
    return mr_wide_normalize(mr_wide_of(sqrt(z.x * z.x + z.y * z.y) * UPWARDS, 0, z.exponent));
}

static struct mr_wide times_power(struct mr_wide z, int32_t exponent)
{
    return mr_wide_of(z.x, z.y, z.exponent + exponent);
}

/* Grows the disc from point `from` to `to`, or until it is too large to prove anything. The inner
 * loop works in plain doubles, at a fixed exponent. */
static struct mr_wide carry(const struct mr_reference_orbit *orbit, struct mr_wide disc,
                            struct mr_wide radius, size_t from, size_t to)
{
    for (size_t i = from; i < to && disc.exponent < 2;) {
        disc = mr_wide_fma(mr_wide_add(size_of(mr_reference_orbit_at(orbit, i++)), disc), disc,
                           radius);
        double scale = mr_power(disc.exponent);
        double added = radius.x * mr_power(radius.exponent - disc.exponent);
        for (; i < to && disc.x > 1 / PLAIN_RANGE && disc.x < PLAIN_RANGE; i++) {
            struct mr_point twice = orbit->twice[i];
            double size = sqrt(twice.x * twice.x + twice.y * twice.y) * UPWARDS;
            if (size < 1 / PLAIN_RANGE) {
                break;
            }
            /* The branch is predicted, so a step seldom waits for this term. */
            if (scale * disc.x > size * NEGLIGIBLE) {
                size += scale * disc.x;
            }
            disc.x = size * disc.x + added;
        }
        disc = mr_wide_normalize(disc);
    }
    return disc;
}

static struct mr_wide gap_to_end(const struct mr_reference_orbit *orbit, size_t index)
{
    struct mr_wide point = mr_reference_orbit_at(orbit, index);
    struct mr_wide last = mr_reference_orbit_at(orbit, orbit->end);
    struct mr_wide gap = mr_wide_add(last, mr_wide_of(-point.x, -point.y, point.exponent));
    return mr_wide_normalize(mr_wide_add(size_of(gap), times_power(size_of(last), -48)));
}

/* The index of the earlier point that is nearest to the last, and so begins a cycle. */
static size_t nearest_to_end(const struct mr_reference_orbit *orbit)
{
    struct mr_point last = orbit->twice[orbit->end];
    size_t nearest = 0;
    int32_t least_gap = INT32_MAX;
    for (size_t i = orbit->end; i-- > 0;) {
        /* Plain doubles rule out most points, since the nearest ones tend to be the latest. */
        int32_t rough = mr_rank(orbit->twice[i].x - last.x, orbit->twice[i].y - last.y, 0);
        if (rough <= MR_MAX(least_gap, MR_RANK(MR_PLAIN_EXPONENT))) {
            int32_t gap = mr_wide_rank(gap_to_end(orbit, i));
            nearest = gap <= least_gap ? i : nearest;
            least_gap = MR_MIN(gap, least_gap);
        }
    }
    return nearest;
}

/* Whether the disc of c with radius 2^exponent is proven inside, by the cycle from `start` on. */
static bool traps(const struct mr_reference_orbit *orbit, size_t start, int32_t exponent)
{
    struct mr_wide radius = mr_wide_of(1, 0, exponent);
    struct mr_wide gap = gap_to_end(orbit, start);
    struct mr_wide at_start = carry(orbit, mr_wide_of(0, 0, MR_ZERO_EXPONENT), radius, 0, start);
    struct mr_wide at_end = carry(orbit, at_start, radius, start, orbit->end);
    struct mr_wide disc = mr_wide_normalize(
        mr_wide_add(times_power(mr_wide_add(at_start, at_end), 1), times_power(gap, GAP_BITS)));
    struct mr_wide landed = mr_wide_add(carry(orbit, disc, radius, start, orbit->end), gap);
    return disc.exponent < 1 &&
           mr_wide_add(disc, mr_wide_of(-landed.x * UPWARDS, 0, landed.exponent)).x > 0;
}

bool mr_interior_radius_find(const struct mr_reference_orbit *orbit, int32_t *rank,
                             const struct mr_monitor *monitor, struct mr_error *error)
{
    *rank = MR_NO_RANK;
    if (orbit->ending != MR_ORBIT_ATTRACTED) {
        return true;
    }
    size_t start = nearest_to_end(orbit);
    /* Bisects on the radius's exponent, starting far above the orbit's own rounding error. */
    int32_t holds = 48 - orbit->bits;
    for (int32_t fails = 0; fails - holds > 1;) {
        int32_t exponent = (holds + fails) / 2;
        if (!mr_monitor_check(monitor, 1, error)) {
            return false;
        }
        if (traps(orbit, start, exponent)) {
            holds = exponent;
            *rank = mr_rank(0.7, 0, exponent);
        } else {
            fails = exponent;
        }
    }
    return true;
}
