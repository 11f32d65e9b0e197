/* How a pixel finds a BLA step in the table (see bla_table.h), and takes it. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_BLA_STEP_H
#define MR_KERNELS_MANDELBROT_DEEP_BLA_STEP_H

#include "kernels/mandelbrot/deep/pixel_state.h"

/* Where c is too large for the steps of this level, the shorter ones save less than they cost. */
#define MR_WORTHWHILE_LEVEL 2U

/* Whether the pixel's c is small enough for the steps around its point of the orbit. */
MR_INLINE bool mr_pixel_tries_bla(const struct mr_pixel *pixel, const struct mr_deep_slice *slice)
{
    uint32_t m = pixel->state.m;
    return pixel->c_rank < MR_RANK(-MR_OWN_TOLERANCE_BITS - MR_C_MARGIN_BITS) &&
           mr_bla_exists(m, MR_WORTHWHILE_LEVEL, slice->tables.end) &&
           pixel->c_rank <
               MR_TABLES(slice).stretches[mr_bla_index(m, MR_WORTHWHILE_LEVEL)].radius.c;
}

/* The length of the pixel's step at this level, or 0 if it has none that is accurate and fits. */
MR_INLINE uint32_t mr_pixel_try_level(const struct mr_pixel *pixel,
                                      const struct mr_deep_slice *slice, uint32_t level,
                                      int32_t z_rank, uint32_t room)
{
    uint32_t m = pixel->state.m;
    if (!mr_bla_exists(m, level, slice->tables.end)) {
        return 0;
    }
    struct mr_bla_stretch stretch = MR_TABLES(slice).stretches[mr_bla_index(m, level)];
    bool allowed = (stretch.start == m) & (stretch.end - m <= room) &
                   mr_radius_admits(stretch.radius, z_rank, pixel->c_rank);
    return allowed ? stretch.end - m : 0;
}

/*
 * Sets the pixel's level to the highest that is allowed, and returns that step's length, or 0. All
 * levels below an allowed one are allowed too, so the search can start from the last step's level.
 */
MR_INLINE uint32_t mr_pixel_find_bla_step(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                          int32_t z_rank, uint32_t room)
{
    uint32_t steps = mr_pixel_try_level(pixel, slice, pixel->level, z_rank, room);
    bool rises = steps > 0;
    while (rises || (steps == 0 && pixel->level > 0)) {
        uint32_t level = rises ? pixel->level + 1 : pixel->level - 1;
        uint32_t found = mr_pixel_try_level(pixel, slice, level, z_rank, room);
        if (rises && found == 0) {
            break;
        }
        pixel->level = level;
        steps = found;
    }
    return steps;
}

/* The distance to the next dip, for a pixel that mr_pixel_tries_bla. */
MR_INLINE uint32_t mr_pixel_steps_to_dip(const struct mr_pixel *pixel,
                                         const struct mr_deep_slice *slice)
{
    uint32_t m = pixel->state.m;
    struct mr_bla_stretch stretch = MR_TABLES(slice).stretches[mr_bla_index(m, 0)];
    return (stretch.start > m ? stretch.start : stretch.end) - m;
}

/* shift c */
MR_INLINE mr_real_wide mr_bla_shifted(const mr_real_bla_step *step, mr_real_wide c)
{
    return mr_wide_multiply(mr_wide_of(step->shift.x, step->shift.y, step->scales.shift_exponent),
                            c);
}

/* Takes the step that mr_pixel_find_bla_step found. */
MR_INLINE void mr_pixel_bla_step(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                 uint32_t steps, bool wide)
{
    struct mr_pixel_state *state = &pixel->state;
    const mr_real_bla_step step = MR_TABLES(slice).steps[mr_bla_index(state->m, pixel->level)];
    mr_real_wide z = mr_pixel_z(pixel, wide);
    struct mr_aligned both = mr_wide_align(mr_orbit_twice(slice, state->m, wide), z, wide);
    mr_real_wide u =
        mr_wide_multiply(mr_wide_of(both.a.x + both.b.x, both.a.y + both.b.y, both.exponent), z);
    mr_real_wide shifted = mr_bla_shifted(&step, mr_pixel_c(pixel, slice, wide));
    mr_real scale = mr_power(shifted.exponent); /* a plain u has no exponent to align */
    mr_real_wide w =
        wide ? mr_wide_add(u, shifted)
             : mr_wide_of(mr_fma(shifted.x, scale, u.x), mr_fma(shifted.y, scale, u.y), 0);

    mr_real_point s = mr_wide_fold(mr_wide_of(w.x, w.y, w.exponent - mr_bla_unit(step.scales)));
    mr_real_point sum = step.terms[MR_DEGREE - 1];
    for (int k = MR_DEGREE - 2; k >= 0; k--) {
        sum = mr_point_fma(sum, s, step.terms[k]);
    }
    z = mr_wide_multiply(mr_wide_of(sum.x, sum.y, step.scales.exponent), w);
    if (!wide) {
        mr_real_point plain = mr_wide_fold(z);
        z = mr_wide_of(plain.x, plain.y, 0);
    }
    mr_pixel_put(pixel, z);
    state->m += steps;
    state->n += steps;
}

#endif
