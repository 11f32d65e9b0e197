/*
 * Antialiasing: renders a scene many times at sub-pixel offsets, and averages the colours on the
 * device. The first sample is at each pixel's centre, and no offset depends on how many follow, so
 * the mean can be shown at any point. It owns its device buffers, and uses its renderer's thread.
 */
#ifndef MR_RENDER_PICTURE_SUPERSAMPLER_H
#define MR_RENDER_PICTURE_SUPERSAMPLER_H

#include "kernels/mandelbrot/blend.h"
#include "render/colour/palette.h"
#include "render/compute/pass.h"

/* To start, zero it, set `renderer`, and set a palette. It keeps its memory between scenes. */
struct mr_supersampler {
    struct mr_renderer *renderer;
    struct mr_buffer field;  /* of the latest sample */
    struct mr_buffer pixels; /* the mean of those taken, as RGBA */
    struct mr_buffer sums, palette, light;
    struct mr_colour_style style;
    struct mr_scene scene;
    /* mr_supersampler_begin sets this to the scene's height. If the scene is a strip of a picture,
     * change it afterwards to the whole picture's height. */
    uint32_t picture_height;
    const struct mr_variant *variant;
    uint32_t samples, taken;
    double kernel_ms; /* in the iteration passes, over all scenes */
    bool any_escaped; /* of all samples since its owner last cleared this */
};

void mr_supersampler_destroy(struct mr_supersampler *supersampler);

bool mr_supersampler_set_palette(struct mr_supersampler *supersampler,
                                 const struct mr_palette *palette, struct mr_error *error);

/* `samples` is the most that will be taken. */
bool mr_supersampler_begin(struct mr_supersampler *supersampler, const struct mr_scene *scene,
                           const struct mr_variant *variant, uint32_t samples,
                           struct mr_error *error);

/* Takes samples until it has `until` of them. Progress is reported as a share of `samples`. */
bool mr_supersampler_advance(struct mr_supersampler *supersampler, uint32_t until,
                             const struct mr_monitor *monitor, struct mr_error *error);

/* Copies the mean to host memory. */
bool mr_supersampler_read(const struct mr_supersampler *supersampler, uint32_t *pixels,
                          struct mr_error *error);

#endif
