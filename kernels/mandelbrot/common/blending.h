/*
 * Averaging a pixel's samples in linear light, where a thin bright line keeps its brightness. It is
 * all in integers, so both devices give the same bytes.
 */
#ifndef MR_KERNELS_MANDELBROT_COMMON_BLENDING_H
#define MR_KERNELS_MANDELBROT_COMMON_BLENDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/portable.h"

/* The product of these two limits must fit in a 32-bit sum. */
#define MR_MAX_SAMPLES 1024U
#define MR_FULL_LIGHT (1U << 21)

/* In the `light` table, entry 2k is the linear light of sRGB level k, and entry 2k - 1 is the least
 * light that rounds to k. */
#define MR_LIGHT_STEPS 511

/* A colour's bytes in memory are R, G, B, A. All pointers are device memory. */
struct mr_blending {
    uint32_t *pixels; /* the colours of one more sample */
    uint32_t *sums;   /* three for each pixel; not read for the first sample */
    size_t count;
    const uint32_t *light;
    uint32_t samples; /* how many have been taken, including this one */
    bool shows_mean;  /* whether to replace `pixels` by the mean so far */
};

MR_INLINE uint32_t mr_level_of_light(const uint32_t *light, uint32_t amount)
{
    uint32_t level = 0;
    for (uint32_t step = 128; step > 0; step /= 2) {
        level += amount >= light[2 * (level + step) - 1] ? step : 0;
    }
    return level;
}

MR_INLINE void mr_blend_pixel(const struct mr_blending *work, size_t index)
{
    uint32_t colour = work->pixels[index];
    uint32_t mean = 0xFF000000U;
    for (uint32_t channel = 0; channel < 3; channel++) {
        uint32_t *sum = &work->sums[channel * work->count + index];
        size_t level = colour >> 8 * channel & 0xFF;
        uint32_t total = (work->samples > 1 ? *sum : 0) + work->light[2 * level];
        *sum = total;
        if (work->shows_mean) {
            mean |= mr_level_of_light(work->light, total / work->samples) << 8 * channel;
        }
    }
    if (work->shows_mean) {
        work->pixels[index] = mean;
    }
}

#endif
