#include "render/deep/bla_table.h"

#include <stdlib.h>

/*
 * Z is a point of the reference orbit and z a pixel's offset from it; deep_slice.h defines "quiet"
 * and "rebase", and wide_complex.h "rank". While |z| is under this share of |Z|, Z + z cannot be
 * smaller than z, so no rebase happens.
 */
#define QUIET_SHARE 0.34

/* A pixel's exponent is fixed within a quiet segment, so z may shrink there by this at most. */
#define LEAST_GAIN 0x1p-300

enum { LEAST_RANK = MR_RANK(MR_ZERO_EXPONENT), MOST_RANK = MR_RANK(MR_RADIUS_EXPONENT) };

static double modulus(struct mr_point twice)
{
    return sqrt(twice.x * twice.x + twice.y * twice.y) / 2;
}

/* Returns a rank under which every number is within `radius`. It allows for a rank's understating a
 * modulus by up to sqrt(2). */
static int32_t rank_within(double radius)
{
    return radius > 0x1p-1000 ? MR_MIN(mr_rank(radius * 0.7, 0, 0), MOST_RANK) : MR_NO_RANK;
}

/* Works back from the segment's last point: |z| < r gives |z'| < r(2|Z| + r) + |c|. */
static struct mr_radius quiet_radius(const struct mr_point *twice, double bailout)
{
    double z_radius = INFINITY;
    double c_radius = INFINITY;
    double gain = 1;
    for (size_t i = MR_SEGMENT; i-- > 0;) {
        double size = modulus(twice[i]);
        gain *= MR_MIN(size, 1);
        double allowed = MR_MIN(QUIET_SHARE * size, (bailout - size) / 2);
        if (!(allowed > 0 && gain > LEAST_GAIN)) {
            return (struct mr_radius){MR_NO_RANK, MR_NO_RANK};
        }
        c_radius = MR_MIN(c_radius, z_radius / 32);
        double left = z_radius * (30.0 / 32);
        double linear = left * (0.5 / size);
        double bound = left / (2 * size + MR_MIN(allowed, linear));
        z_radius = MR_MIN(allowed, bound);
    }
    return (struct mr_radius){rank_within(z_radius), rank_within(c_radius)};
}

static int32_t linear_rank(struct mr_wide twice, struct mr_point plain, double bailout)
{
    int32_t linear = mr_wide_rank(twice) - MR_TOLERANCE_BITS * MR_OCTAVE;
    int32_t bounded = rank_within((bailout - modulus(plain)) / 8);
    return MR_MIN(linear, bounded);
}

static struct mr_bla_step single_step(struct mr_wide twice, struct mr_point plain, double bailout)
{
    return (struct mr_bla_step){{twice, mr_wide_of(1, 0, 0)},
                                {linear_rank(twice, plain, bailout), MOST_RANK}};
}

/* The rank of x / factor, for an x of the given rank. */
static int32_t divide_rank(int32_t rank, struct mr_wide factor)
{
    int64_t quotient = (int64_t)rank - mr_wide_rank(factor) + (int64_t)MR_RANK(0);
    return rank == MR_NO_RANK || quotient < LEAST_RANK ? MR_NO_RANK
                                                       : (int32_t)MR_MIN(quotient, MOST_RANK);
}

/* One BLA step that does `first` and then `second`. */
static struct mr_bla_step join(const struct mr_bla_step *first, const struct mr_bla_step *second)
{
    int32_t z = divide_rank(second->radius.z, first->map.a);
    int32_t c = divide_rank(second->radius.z, first->map.b);
    c = MR_MIN(c, second->radius.c);
    return (struct mr_bla_step){{mr_wide_normalize(mr_wide_multiply(second->map.a, first->map.a)),
                                 mr_wide_fma(second->map.a, first->map.b, second->map.b)},
                                {MR_MIN(z, first->radius.z), MR_MIN(c, first->radius.c)}};
}

static struct mr_bla_step segment_step(const struct mr_reference_orbit *orbit, size_t start,
                                       double bailout)
{
    struct mr_bla_step bla_step =
        single_step(mr_reference_orbit_at(orbit, start), orbit->twice[start], bailout);
    for (size_t i = start + 1; i < start + MR_SEGMENT; i++) {
        struct mr_bla_step step =
            single_step(mr_reference_orbit_at(orbit, i), orbit->twice[i], bailout);
        bla_step = join(&bla_step, &step);
    }
    return bla_step;
}

/* As segment_step, but in plain doubles: a quiet segment's products stay within their range. */
static struct mr_bla_step plain_segment_step(const struct mr_point *twice, double bailout)
{
    struct mr_point a = {1, 0};
    struct mr_point b = {0, 0};
    struct mr_radius radius = {MOST_RANK, MOST_RANK};
    for (size_t i = 0; i < MR_SEGMENT; i++) {
        struct mr_point t = twice[i];
        int32_t linear = linear_rank(mr_wide_of(t.x, t.y, 0), t, bailout) + MR_RANK(0);
        radius.z = MR_MIN(radius.z, linear - mr_rank(a.x, a.y, 0));
        radius.c = MR_MIN(radius.c, linear - mr_rank(b.x, b.y, 0));
        a = (struct mr_point){t.x * a.x - t.y * a.y, t.x * a.y + t.y * a.x};
        b = (struct mr_point){t.x * b.x - t.y * b.y + 1, t.x * b.y + t.y * b.x};
    }
    return (struct mr_bla_step){
        {mr_wide_normalize(mr_wide_of(a.x, a.y, 0)), mr_wide_normalize(mr_wide_of(b.x, b.y, 0))},
        radius};
}

static void store(struct mr_bla_table *table, uint32_t index, const struct mr_bla_step *bla_step)
{
    table->linear[index] = bla_step->radius;
    table->maps[index] =
        (struct mr_map){mr_wide_fold(bla_step->map.a), mr_wide_fold(bla_step->map.b)};
    if (table->wide_maps) {
        table->wide_maps[index] = bla_step->map;
    }
}

static void add_segment(struct mr_bla_table *table, const struct mr_reference_orbit *orbit)
{
    uint32_t segment = (uint32_t)table->segments;
    size_t start = 1 + (size_t)segment * MR_SEGMENT;
    table->quiet[segment] = quiet_radius(orbit->twice + start, table->bailout);
    struct mr_bla_step step = table->quiet[segment].z == MR_NO_RANK
                                  ? segment_step(orbit, start, table->bailout)
                                  : plain_segment_step(orbit->twice + start, table->bailout);
    store(table, mr_bla_step_index(segment, 1), &step);
    /* The next place is for a longer step, which the orbit may never complete. */
    store(table, mr_bla_step_index(segment, 1) + 1, &(struct mr_bla_step){0});
    uint32_t level = 0;
    for (; segment >> level & 1; level++) {
        uint32_t joined = 2U << level;
        step = join(&table->waiting[level], &step);
        store(table, mr_bla_step_index(segment + 1 - joined, joined), &step);
    }
    table->waiting[level] = step;
    table->bla_steps = 2 * ++table->segments;
}

/* Reallocates. On failure, or if `ok` is already false, returns the old array with `ok` false. */
static void *resize(void *array, size_t bytes, bool *ok)
{
    void *moved = *ok ? realloc(array, bytes) : NULL;
    *ok = moved != NULL;
    return moved ? moved : array;
}

bool mr_bla_table_extend(struct mr_bla_table *table, const struct mr_reference_orbit *orbit,
                         size_t segments, struct mr_error *error)
{
    if (segments > table->capacity) {
        size_t capacity = orbit->capacity / MR_SEGMENT;
        bool ok = true;
        table->quiet = resize(table->quiet, capacity * sizeof *table->quiet, &ok);
        table->linear = resize(table->linear, 2 * capacity * sizeof *table->linear, &ok);
        table->maps = resize(table->maps, 2 * capacity * sizeof *table->maps, &ok);
        if (orbit->wide_twice) {
            table->wide_maps =
                resize(table->wide_maps, 2 * capacity * sizeof *table->wide_maps, &ok);
        }
        if (!ok) {
            return MR_FAIL(error, "the BLA table does not fit in memory, so lower the limit");
        }
        table->capacity = capacity;
    }
    while (table->segments < segments) {
        add_segment(table, orbit);
    }
    return true;
}

void mr_bla_table_destroy(struct mr_bla_table *table)
{
    free(table->quiet);
    free(table->linear);
    free(table->maps);
    free(table->wide_maps);
    *table = (struct mr_bla_table){0};
}
