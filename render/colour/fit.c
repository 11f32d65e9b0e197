#include "render/colour/fit.h"

#define LEAST_COUNTS 12

/* A narrower range of counts is widened to this, or the colours would show rounding errors. */
#define LEAST_RANGE 0.5
#define LEAST_BEND (1.0 / 256) /* as a share of the range */

/* Where the fit's low count lies, in turns of the palette. The built-in palettes are dark there. */
#define START_TURNS 0.1

/* The turns of the palette between the low count and the high count. */
#define RANGE_TURNS 0.92

/* Extra turns where counts crowd below the high count, for each halving of the distance to it. */
#define CROWDED_TURNS 0.33

bool mr_fit_is_set(const struct mr_fit *fit)
{
    return fit->counts[MR_FIT_HIGH] != 0;
}

bool mr_fit_equal(const struct mr_fit *a, const struct mr_fit *b)
{
    bool equal = true;
    for (size_t i = 0; i < MR_FIT_COUNTS; i++) {
        equal &= a->counts[i] == b->counts[i];
    }
    return equal;
}

bool mr_fit_check(const struct mr_fit *fit, struct mr_error *error)
{
    bool ok = mr_fit_is_set(fit);
    double least = -100;
    for (size_t i = 0; i < MR_FIT_COUNTS; i++) {
        ok &= fit->counts[i] >= least && fit->counts[i] <= UINT32_MAX;
        least = fit->counts[i];
    }
    return ok || MR_FAIL(error, "a fit is four rising counts, such as 15, 31, 61, 672");
}

/* Moves the values below the bound to the front, without branches, and counts them. */
static size_t partition(double *values, size_t count, double bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* Quickselect, since this runs for every frame and a sort would take longer than colouring it. */
static void put_in_place(double *values, size_t count, size_t rank)
{
    while (count > 1) {
        double pivot = values[count / 2];
        size_t below = partition(values, count, pivot);
        if (below == 0) {
            below = partition(values, count, nextafter(pivot, INFINITY));
            if (rank < below) {
                return;
            }
        }
        size_t dropped = rank < below ? 0 : below;
        count = rank < below ? below : count - below;
        values += dropped;
        rank -= dropped;
    }
}

struct mr_fit mr_fit_of_counts(double *counts, size_t count)
{
    struct mr_fit fit = {{0}};
    if (count < LEAST_COUNTS) {
        return fit;
    }
    size_t ranks[MR_FIT_COUNTS] = {count / 100, count / 2, count * 3 / 4, count * 99 / 100};
    put_in_place(counts, count, ranks[MR_FIT_MEDIAN]);
    put_in_place(counts, ranks[MR_FIT_MEDIAN], ranks[MR_FIT_LOW]);
    for (size_t i = MR_FIT_UPPER; i < MR_FIT_COUNTS; i++) {
        size_t first = ranks[i - 1] + 1;
        put_in_place(counts + first, count - first, ranks[i] - first);
    }
    for (size_t i = 0; i < MR_FIT_COUNTS; i++) {
        fit.counts[i] = round(counts[ranks[i]] * 1024) / 1024; /* for short decimals in files */
    }
    return fit;
}

struct mr_fit mr_fit_of_limit(uint32_t limit)
{
    return (struct mr_fit){{limit / 8.0, limit / 4.0, limit / 2.0, limit}};
}

bool mr_fit_measure(struct mr_fit *fit, struct mr_device *device, const struct mr_sample *field,
                    uint32_t width, uint32_t height, struct mr_buffer *scratch,
                    struct mr_error *error)
{
    struct mr_smooth_count grid[MR_FIT_COLUMNS * MR_FIT_ROWS];
    if (!mr_buffer_reserve(scratch, device, sizeof grid, error)) {
        return false;
    }
    struct mr_surveying work = {field, width, height, scratch->memory, MR_FIT_COLUMNS, MR_FIT_ROWS};
    if (!mr_field_survey(device, &work, grid, error)) {
        return false;
    }
    double counts[MR_COUNT(grid)];
    size_t escaped = 0;
    for (size_t i = 0; i < MR_COUNT(grid); i++) {
        counts[escaped] = grid[i].count + (double)grid[i].fraction;
        escaped += grid[i].count > 0 && counts[escaped] < UINT32_MAX; /* false for a NaN */
    }
    *fit = mr_fit_of_counts(counts, escaped);
    return true;
}

void mr_fit_approach(struct mr_fit *fit, const struct mr_fit *other, double share)
{
    for (size_t i = 0; i < MR_FIT_COUNTS; i++) {
        fit->counts[i] = (1 - share) * fit->counts[i] + share * other->counts[i];
    }
}

/* Avoids libm functions whose rounding varies, since several machines may share one film. */
struct mr_fit_curve mr_fit_to_curve(const struct mr_fit *fit, double stretch)
{
    if (!mr_fit_is_set(fit)) {
        return (struct mr_fit_curve){0};
    }
    const double *counts = fit->counts;
    double widening = fmax(LEAST_RANGE - (counts[MR_FIT_HIGH] - counts[MR_FIT_LOW]), 0) / 2;
    double low = counts[MR_FIT_LOW] - widening;
    double high = counts[MR_FIT_HIGH] + widening;
    double range = high - low;
    double low_bend = fmax((counts[MR_FIT_MEDIAN] - low) / range, LEAST_BEND);
    double high_bend = fmax((high - counts[MR_FIT_UPPER]) / range, LEAST_BEND);
    double low_pace = RANGE_TURNS / (double)mr_signed_log2((float)(1 / low_bend)) / stretch;
    double high_pace = CROWDED_TURNS * (1 - high_bend) * (1 - high_bend) / stretch;
    uint32_t origin = (uint32_t)fmax(low, 0);
    return (struct mr_fit_curve){
        .origin = origin,
        .low = (float)(low - origin),
        .high = (float)(high - origin),
        .low_scale = (float)(1 / (low_bend * range)),
        .high_scale = (float)(1 / (high_bend * range)),
        .low_pace = (float)low_pace,
        .high_pace = (float)high_pace,
        .start = (float)(START_TURNS + high_pace * (double)mr_signed_log2((float)(1 / high_bend)))};
}
