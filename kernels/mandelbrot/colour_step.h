/* The one formula from a sample to a colour. Both devices round it alike. */
#ifndef MR_KERNELS_MANDELBROT_COLOUR_STEP_H
#define MR_KERNELS_MANDELBROT_COLOUR_STEP_H

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "kernels/mandelbrot/slice.h"
#include "kernels/portable.h"

/* Entries in a palette's cycle. One more follows them: the colour of the inside. */
#define MR_CYCLE_LENGTH 4096

/* A colour's bytes in memory are R, G, B, A. */
struct mr_colour_table {
    double pace; /* entries for each step of 1 in the root of the smooth count; at most 32768 */
    uint32_t colours[MR_CYCLE_LENGTH + 1];
};

/* All pointers are device memory. */
struct mr_colouring {
    const struct mr_sample *samples;
    uint32_t *pixels;
    size_t count;
    const struct mr_colour_table *palette;
};

/* Within 2e-5 of log2(x), for a positive normal x; unlike log2f, the same on every device. */
MR_INLINE float mr_log2(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits - 0x3F3504F3) >> 23; /* leaves a mantissa within a root of 2 of 1 */
    bits -= exponent * (1 << 23);
    memcpy(&x, &bits, sizeof x);
    float s = (x - 1) / (x + 1);
    float s2 = s * s;
    return (float)exponent + s * (2.8853901F + s2 * (0.9617967F + s2 * 0.5897F));
}

/*
 * The smooth count depends on the point alone, whatever the bailout or view. The palette goes
 * round with its square root, which keeps both wide and deep views colourful, and a point's colour
 * still as the view moves.
 */
MR_INLINE uint32_t mr_palette_index(struct mr_sample sample, double pace)
{
    float bits = mr_log2(MR_MAX(sample.magnitude, 1.00001F));
    double smooth = (double)sample.count + (double)(2 - mr_log2(bits));
    int32_t index = (int32_t)(pace * sqrt(MR_MAX(smooth, 0.0))) & (MR_CYCLE_LENGTH - 1);
    return sample.count ? (uint32_t)index : MR_CYCLE_LENGTH;
}

#endif
