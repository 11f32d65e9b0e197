/* Takes several deep pixels through a quiet segment each (see deep/deep_slice.h), with no tests.
 * Doing them together hides the latency of FMA. */
#ifndef MR_KERNELS_MANDELBROT_CPU_CROSSING_H
#define MR_KERNELS_MANDELBROT_CPU_CROSSING_H

#include "kernels/device/simd.h"
#include "kernels/mandelbrot/deep/perturbation.h"

#ifdef MR_FP32

#define MR_CROSSING_PIXELS ((size_t)4)

MR_INLINE void mr_cross_together(struct mr_pixel *pixels, size_t count,
                                 const struct mr_deep_slice *slice, bool wide)
{
    mr_real_point c[MR_CROSSING_PIXELS];
    mr_real scale[MR_CROSSING_PIXELS];
    for (size_t i = 0; i < count; i++) {
        c[i] = mr_pixel_scaled_c(&pixels[i], slice, wide);
        scale[i] = mr_pixel_scale(&pixels[i], wide);
    }
    MR_ROLLED
    for (size_t step = 0; step < MR_SEGMENT; step++) {
        for (size_t i = 0; i < count; i++) {
            struct mr_pixel_state *state = &pixels[i].state;
            mr_offset_update(state, MR_TABLES(slice).twice[state->m + step], scale[i], c[i]);
        }
    }
}

#else

#define MR_CROSSING_VECTORS 3U
#define MR_CROSSING_PIXELS (MR_CROSSING_VECTORS * MR_LANES)

/* A vector of pixels. */
struct mr_crossing {
    mr_vector x, y, cr, ci, scale;
    const double *points[MR_LANES];
};

MR_INLINE struct mr_crossing mr_crossing_begin(const struct mr_pixel *pixels, size_t first,
                                               size_t count, const struct mr_deep_slice *slice,
                                               bool wide)
{
    struct mr_crossing crossing;
    double values[5][MR_LANES];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < MR_LANES; lane++) {
        const struct mr_pixel *pixel = &pixels[first + lane < count ? first + lane : 0];
        struct mr_point c = mr_pixel_scaled_c(pixel, slice, wide);
        values[0][lane] = pixel->state.x;
        values[1][lane] = pixel->state.y;
        values[2][lane] = c.x;
        values[3][lane] = c.y;
        values[4][lane] = mr_pixel_scale(pixel, wide);
        crossing.points[lane] = &slice->tables.twice[pixel->state.m].x;
    }
    crossing.x = mr_vector_of(values[0]);
    crossing.y = mr_vector_of(values[1]);
    crossing.cr = mr_vector_of(values[2]);
    crossing.ci = mr_vector_of(values[3]);
    crossing.scale = mr_vector_of(values[4]);
    return crossing;
}

/* mr_offset_update, on vectors. */
MR_INLINE void mr_crossing_step(struct mr_crossing *v, size_t step)
{
    mr_vector tx;
    mr_vector ty;
    mr_vector_gather_pairs(v->points, 2 * step, &tx, &ty);
    tx = mr_vector_fma(v->scale, v->x, tx);
    ty = mr_vector_fma(v->scale, v->y, ty);
    mr_vector x = mr_vector_fma(tx, v->x, mr_vector_fma(-ty, v->y, v->cr));
    v->y = mr_vector_fma(tx, v->y, mr_vector_fma(ty, v->x, v->ci));
    v->x = x;
}

MR_INLINE void mr_cross_together(struct mr_pixel *pixels, size_t count,
                                 const struct mr_deep_slice *slice, bool wide)
{
    struct mr_crossing crossings[MR_CROSSING_VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < MR_CROSSING_VECTORS; v++) {
        crossings[v] = mr_crossing_begin(pixels, v * MR_LANES, count, slice, wide);
    }
    MR_ROLLED
    for (size_t step = 0; step < MR_SEGMENT; step++) {
#pragma GCC unroll 4
        for (size_t v = 0; v < MR_CROSSING_VECTORS; v++) {
            mr_crossing_step(&crossings[v], step);
        }
    }
    for (size_t i = 0; i < count; i++) {
        pixels[i].state.x = crossings[i / MR_LANES].x[i % MR_LANES];
        pixels[i].state.y = crossings[i / MR_LANES].y[i % MR_LANES];
    }
}

#endif

#endif
