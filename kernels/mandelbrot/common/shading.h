/*
 * Shading a pixel from the smooth counts of its four neighbours. Both devices round it alike.
 *
 * The smooth count n is -log2 of the set's potential, so 1 / (|grad n| ln 2) estimates the distance
 * to the set. Measured in heights of the picture, that distance means the same at every depth and
 * size, and so shading needs no setting of its own.
 */
#ifndef MR_KERNELS_MANDELBROT_COMMON_SHADING_H
#define MR_KERNELS_MANDELBROT_COMMON_SHADING_H

#include "kernels/mandelbrot/common/colouring.h"

/* Two values of |grad n|, in iterations per picture height. */
#define MR_HALF_TILT_GRADIENT 22.0F /* where relief has half of its greatest tilt */
#define MR_HALF_INK_GRADIENT 550.0F /* where a line has half of its ink */

/* How the smooth count changes around a pixel, in iterations per picture height. */
struct mr_slope {
    float x, y;  /* the gradient, rightwards and downwards */
    float steep; /* the gradient's length by one-sided differences, which a ridge cannot cancel */
    float ridge; /* how far the pixel stands above its neighbours */
};

/* A colour is multiplied by `gain`, and then brightened by `gloss`, from 0 to 1. */
struct mr_lighting {
    float gain, gloss;
};

/* The weight is 0 for a neighbour inside the set or outside the picture, and 1 for any other. */
MR_INLINE float mr_weight_of(struct mr_smooth_count neighbour)
{
    return (float)(int32_t)MR_MIN(neighbour.count, 1U);
}

MR_INLINE float mr_rise_to(struct mr_smooth_count from, struct mr_smooth_count to)
{
    return (mr_count_difference(to.count, from.count) + (to.fraction - from.fraction)) *
           mr_weight_of(to);
}

MR_INLINE struct mr_slope mr_slope_at(struct mr_smooth_count here, struct mr_smooth_count left,
                                      struct mr_smooth_count right, struct mr_smooth_count above,
                                      struct mr_smooth_count below, float height)
{
    float l = mr_rise_to(here, left);
    float r = mr_rise_to(here, right);
    float a = mr_rise_to(here, above);
    float b = mr_rise_to(here, below);
    float across = 1 - 0.5F * mr_weight_of(left) * mr_weight_of(right);
    float down = 1 - 0.5F * mr_weight_of(above) * mr_weight_of(below);
    struct mr_slope slope = {(r - l) * across * height, (b - a) * down * height,
                             sqrtf((l * l + r * r) * across + (a * a + b * b) * down) * height,
                             -((l + r) * (2 - 2 * across) + (a + b) * (2 - 2 * down)) * height};
    return slope;
}

/*
 * The count as a surface, lit from the upper left. Where detail is finer than a pixel, `steep`
 * outgrows the gradient and the surface flattens, instead of glittering.
 */
MR_INLINE struct mr_lighting mr_relief(struct mr_slope slope)
{
    float tilt = 0.82F / (slope.steep + MR_HALF_TILT_GRADIENT);
    float x = slope.x * tilt;
    float y = slope.y * tilt;
    float z = sqrtf(1 - (x * x + y * y));
    float lit = 0.55F * x + 0.7F * y + 0.6F * (z - 1); /* relative to a level surface */
    float gloss = MR_MAX(0.36F * x + 0.46F * y + 0.811F * z, 0.1F);
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    gloss *= gloss;
    float shadow = MR_MIN(lit, 0.0F);
    struct mr_lighting lighting = {(1 + MR_MIN(1.9F * (lit - shadow), 1.0F)) /
                                       (1 - shadow * (1 - shadow)),
                                   0.6F * gloss * gloss};
    return lighting;
}

/*
 * Darkens pixels near the set. In a dense picture every pixel is near, so the darkness also depends
 * on `ridge`, which is high where a filament of the set passes through the pixel.
 */
MR_INLINE struct mr_lighting mr_lines(struct mr_slope slope)
{
    float ridge = MR_MIN(MR_MAX(0.45F * slope.steep + 0.39F * slope.ridge, 0.0F), slope.steep);
    float ink = ridge * slope.steep /
                (slope.steep * slope.steep + MR_HALF_INK_GRADIENT * MR_HALF_INK_GRADIENT);
    struct mr_lighting lighting = {1 - 0.85F * ink, 0};
    return lighting;
}

/* Shadows deepen a colour rather than grey it, and light never clips it to another hue. */
MR_INLINE uint32_t mr_light_channel(uint32_t colour, int shift, struct mr_lighting lighting)
{
    float level = (float)(int32_t)(colour >> shift & 0xFF) * (1.0F / 255);
    float shade = MR_MIN(lighting.gain, 1.0F);
    level *= shade * (1 + (0.6F * (shade - 1) + (lighting.gain - shade)) * (1 - level));
    level += (1 - level) * MR_MIN(3 * level, 1.0F) * lighting.gloss;
    return (uint32_t)(int32_t)(255 * level + 0.5F) << shift;
}

MR_INLINE uint32_t mr_light_colour(uint32_t colour, struct mr_lighting lighting)
{
    return 0xFF000000U | mr_light_channel(colour, 0, lighting) |
           mr_light_channel(colour, 8, lighting) | mr_light_channel(colour, 16, lighting);
}

#endif
