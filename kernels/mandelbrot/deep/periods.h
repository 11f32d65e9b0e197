/*
 * Near a small minibrot, the BLA step (see bla_table.h) from point 0 covers a whole period, and is
 * linear in w. The orbit comes back near 0 after each period, and from any point that near, the
 * same step is accurate again. So a pixel can go from period to period in a short loop, which is
 * ordinary perturbation in units of the minibrot's own size, with no search of the table.
 */
#ifndef MR_KERNELS_MANDELBROT_DEEP_PERIODS_H
#define MR_KERNELS_MANDELBROT_DEEP_PERIODS_H

#include "kernels/mandelbrot/deep/bla_step.h"
#include "kernels/mandelbrot/deep/landing.h"

/* The loop ends at its first rebase after the least number of periods, so that mr_pixel_land can
 * look for a cycle. With no such rebase, it ends after the most. */
#define MR_LEAST_PERIODS 64U
#define MR_MOST_PERIODS 128U

/* The ranks between which z may stay in the loop. Z too must rank under `most`. */
struct mr_period_range {
    int32_t least, most;
};

MR_INLINE struct mr_period_range mr_pixel_period_range(const struct mr_pixel *pixel,
                                                       const struct mr_deep_slice *slice)
{
    struct mr_bla_scales scales = MR_TABLES(slice).steps[mr_bla_index(0, pixel->level)].scales;
    int32_t linear = scales.w_reach - (MR_OWN_TOLERANCE_BITS + MR_C_MARGIN_BITS) * MR_OCTAVE;
    int32_t in_range = MR_RANK(-MR_PLAIN_EXPONENT / 2 - scales.exponent);
    struct mr_period_range range = {MR_RANK(MR_PLAIN_EXPONENT - scales.exponent),
                                    MR_MIN((linear + MR_RANK(0)) / 2, in_range)};
    /* A z that is small enough for a longer step goes back to the table. */
    if (mr_bla_exists(0, pixel->level + 1, slice->tables.end)) {
        struct mr_radius longer =
            MR_TABLES(slice).stretches[mr_bla_index(0, pixel->level + 1)].radius;
        range.least = pixel->c_rank < longer.c ? MR_MAX(range.least, longer.z) : range.least;
    }
    return range;
}

/* Whether the step that a pixel has found at point 0 is a period that it can repeat. */
MR_INLINE bool mr_pixel_can_repeat(const struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                   int32_t z_rank, uint32_t period, bool wide)
{
    struct mr_period_range range = mr_pixel_period_range(pixel, slice);
    return (z_rank >= range.least) & (z_rank < range.most) &
           (mr_wide_rank(mr_orbit_twice(slice, period, wide)) < range.most);
}

MR_INLINE mr_real_point mr_wide_in_units(mr_real_wide z, int32_t unit)
{
    return mr_wide_fold(mr_wide_of(z.x, z.y, z.exponent - unit));
}

/* Takes one or more periods. */
MR_INLINE void mr_pixel_repeat_period(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                      uint32_t period, bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    const mr_real_bla_step *step = &MR_TABLES(slice).steps[mr_bla_index(0, pixel->level)];
    const mr_real_point zero = {0, 0};
    mr_real_point slope = step->terms[0];
    int32_t unit = -step->scales.exponent;
    struct mr_period_range range = mr_pixel_period_range(pixel, slice);
    mr_real_point c = mr_wide_in_units(
        mr_wide_normalize(mr_bla_shifted(step, mr_pixel_c(pixel, slice, wide))), 2 * unit);
    mr_real_point z = mr_wide_in_units(mr_pixel_z(pixel, wide), unit);
    mr_real_point twice = zero;
    bool goes_on = true;
    for (uint32_t done = 1; goes_on; done++) {
        state->m += period;
        state->n += period;
        mr_real_point sum = {twice.x + z.x, twice.y + z.y};
        twice = mr_wide_in_units(mr_orbit_twice(slice, state->m, wide), unit);
        z = mr_point_fma(slope, mr_point_fma(sum, z, c), zero);
        struct mr_whole whole = mr_whole_of(twice, z);
        if (whole.rebases | (state->m == slice->tables.end)) {
            z = whole.point;
            twice = zero;
            state->m = 0;
        }
        int32_t rank = mr_rank(z.x, z.y, unit);
        int32_t larger = MR_MAX(rank, mr_rank(twice.x, twice.y, unit));
        uint32_t room = mr_pixel_room(pixel, slice);
        goes_on = (rank >= range.least) & (larger < range.most) & (room >= period) &
                  (done < (state->m == 0 ? MR_LEAST_PERIODS : MR_MOST_PERIODS));
    }
    z = wide ? z : mr_wide_in_units(mr_wide_of(z.x, z.y, unit), 0);
    mr_pixel_put(pixel, mr_wide_of(z.x, z.y, wide ? unit : 0));
}

#endif
