/* A deep pixel's state, and how a kernel loads and saves it. deep_slice.h defines the terms. */
#ifndef MR_KERNELS_MANDELBROT_DEEP_PIXEL_STATE_H
#define MR_KERNELS_MANDELBROT_DEEP_PIXEL_STATE_H

#include <assert.h>

#include "kernels/mandelbrot/common/step.h"
#include "kernels/mandelbrot/deep/deep_slice.h"

/* The parts of a slice that are in this file's number type. */
#ifdef MR_FP32
#define MR_TABLES(slice) ((slice)->tables.floats)
#define MR_PLANE(slice) ((slice)->float_plane)
#define MR_BAILOUT_SQUARED(slice) ((slice)->float_plane.bailout_squared)
#define MR_OWN_TOLERANCE_BITS MR_FLOAT_TOLERANCE_BITS
typedef struct mr_float_bla_step mr_real_bla_step;
#else
#define MR_TABLES(slice) ((slice)->tables)
#define MR_PLANE(slice) ((slice)->base.plane)
#define MR_BAILOUT_SQUARED(slice) ((slice)->base.bailout_squared)
#define MR_OWN_TOLERANCE_BITS MR_TOLERANCE_BITS
typedef struct mr_bla_step mr_real_bla_step;
#endif

/* What is saved between launches. `exponent` is z's, and stays 0 unless the slice is wide. */
struct __attribute__((aligned(16))) mr_pixel_state {
    mr_real x, y;           /* z, the offset from the orbit's point m, after n iterations */
    mr_real mark_x, mark_y; /* an earlier z, for mr_pixel_seek_cycle to compare with */
    int32_t exponent;
    uint32_t mark; /* that earlier z's exponent, m and log2(n), packed */
    uint32_t m, n;
};
static_assert(sizeof(struct mr_pixel_state) <= MR_PIXEL_STATE_BYTES, "the host reserves that");

struct mr_pixel {
    struct mr_pixel_state state;
    mr_real cr, ci; /* in units of 2^exponent of the slice */
    int32_t c_rank;
    uint32_t rebased_at; /* the n of the last rebase before the move under way */
    uint32_t level;      /* of the last BLA step that was found */
    enum mr_result result;
};

/* Unless `wide`, both exponents are known to be 0. */
MR_INLINE mr_real_wide mr_pixel_z(const struct mr_pixel *pixel, bool wide)
{
    return mr_wide_of(pixel->state.x, pixel->state.y, wide ? pixel->state.exponent : 0);
}

MR_INLINE mr_real_wide mr_pixel_c(const struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                                  bool wide)
{
    return mr_wide_of(pixel->cr, pixel->ci, wide ? slice->exponent : 0);
}

/* Stores z as it is. */
MR_INLINE void mr_pixel_put(struct mr_pixel *pixel, mr_real_wide z)
{
    pixel->state.x = z.x;
    pixel->state.y = z.y;
    pixel->state.exponent = z.exponent;
}

/* For a wide slice: stores z normalized. A zero takes c's exponent, so that c can be added to it.
 */
MR_INLINE void mr_pixel_set(struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                            mr_real_wide z)
{
    z = mr_wide_normalize(z);
    z.exponent = z.exponent == MR_ZERO_EXPONENT ? slice->exponent : z.exponent;
    mr_pixel_put(pixel, z);
}

/* 2Z at point m of the orbit. */
MR_INLINE mr_real_wide mr_orbit_twice(const struct mr_deep_slice *slice, uint32_t m, bool wide)
{
    if (wide) {
        return MR_TABLES(slice).wide_twice[m];
    }
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + m);
    return mr_wide_of(twice.x, twice.y, 0);
}

/* MR_UNSTARTED, MR_PENDING, or no less than 0 for a pixel that is finished. */
MR_INLINE float mr_pixel_status(const struct mr_deep_slice *slice, size_t in_field)
{
    return slice->base.first == 0 ? MR_UNSTARTED : slice->base.field[in_field].magnitude;
}

/* The pixel's whole c: the reference's c plus the pixel's offset. */
MR_INLINE mr_real_point mr_pixel_whole_c(const struct mr_pixel *pixel,
                                         const struct mr_deep_slice *slice)
{
    mr_real_point twice = mr_load_point(MR_TABLES(slice).twice + 1);
    mr_real_point offset = mr_wide_fold(mr_pixel_c(pixel, slice, true));
    mr_real_point c = {mr_fma((mr_real)0.5, twice.x, offset.x),
                       mr_fma((mr_real)0.5, twice.y, offset.y)};
    return c;
}

/*
 * As mr_in_cardioid_or_bulb, with a margin for floats. Only `fp32` needs this test, since that
 * kernel replaces `tuned` on views of the whole set, where most inside pixels lie in these two
 * shapes.
 */
MR_INLINE bool mr_pixel_in_cardioid_or_bulb(const struct mr_pixel *pixel,
                                            const struct mr_deep_slice *slice)
{
    const mr_real margin = (mr_real)4e-6F;
    mr_real_point c = mr_pixel_whole_c(pixel, slice);
    mr_real x = c.x - (mr_real)0.25;
    mr_real q = mr_fma(x, x, c.y * c.y);
    return (mr_fma(q, q + x, margin) < c.y * c.y / 4) |
           (mr_fma(c.x + 1, c.x + 1, c.y * c.y) + margin < (mr_real)0.0625);
}

/* Starts or resumes the pixel at this column and row of the field. */
MR_INLINE struct mr_pixel mr_pixel_begin(const struct mr_deep_slice *slice, uint32_t column,
                                         uint32_t row, float status, size_t in_tile, bool skips)
{
    mr_real u = MR_PLANE(slice).u0 + (mr_real)column;
    mr_real v = mr_fma(MR_PLANE(slice).dv, (mr_real)row, MR_PLANE(slice).v0);
    mr_real cr = mr_fma(u, MR_PLANE(slice).a, mr_fma(-v, MR_PLANE(slice).b, MR_PLANE(slice).re));
    mr_real ci = mr_fma(u, MR_PLANE(slice).b, mr_fma(v, MR_PLANE(slice).a, MR_PLANE(slice).im));
    struct mr_pixel pixel = {{0, 0, (mr_real)1e9F, 0, slice->exponent, 0, 0, 0},
                             cr,
                             ci,
                             mr_rank(cr, ci, slice->exponent),
                             0,
                             0,
                             MR_BOUNDED};
    if (status == MR_PENDING) {
        pixel.state = ((const struct mr_pixel_state *)slice->states)[in_tile];
        pixel.rebased_at = pixel.state.n - pixel.state.m;
    }
    if (skips &&
        (pixel.c_rank < slice->tables.trap ||
         (sizeof(mr_real) == sizeof(float) && mr_pixel_in_cardioid_or_bulb(&pixel, slice)))) {
        pixel.result = MR_INSIDE;
    }
    return pixel;
}

/* How far a pixel may go before the limit or the orbit's end. */
MR_INLINE uint32_t mr_pixel_room(const struct mr_pixel *pixel, const struct mr_deep_slice *slice)
{
    return MR_MIN(slice->base.limit - pixel->state.n, slice->tables.end - pixel->state.m);
}

MR_INLINE bool mr_pixel_goes_on(const struct mr_pixel *pixel, const struct mr_deep_slice *slice)
{
    return (pixel->result == MR_BOUNDED) & (pixel->state.n < slice->base.limit);
}

/* As mr_escaped_sample, for a pixel that has escaped and so holds Z + z in place of z. */
MR_INLINE struct mr_sample mr_pixel_sample(const struct mr_pixel *pixel,
                                           const struct mr_deep_slice *slice)
{
    mr_real_point c = mr_pixel_whole_c(pixel, slice);
    mr_real x = pixel->state.x;
    mr_real y = pixel->state.y;
    float magnitude = (float)mr_fma(x, x, y * y);
    int extra = 0;
    MR_ROLLED
    for (; mr_needs_smoothing(magnitude, extra); extra++) {
        mr_real t = mr_fma(-y, y, c.x);
        y = mr_fma(x + x, y, c.y);
        x = mr_fma(x, x, t);
        magnitude = (float)mr_fma(x, x, y * y);
    }
    return mr_smoothed_sample(pixel->state.n, magnitude, extra);
}

/* Saves the state of an unfinished pixel, or else writes the pixel's final sample. */
MR_INLINE void mr_pixel_store(const struct mr_pixel *pixel, const struct mr_deep_slice *slice,
                              bool goes_on, size_t in_field, size_t in_tile)
{
    struct mr_sample sample = {0, 0};
    if (goes_on) {
        sample.magnitude = MR_PENDING;
        ((struct mr_pixel_state *)slice->states)[in_tile] = pixel->state;
    } else if (pixel->result == MR_ESCAPED) {
        sample = mr_pixel_sample(pixel, slice);
    }
    slice->base.field[in_field] = sample;
}

#endif
