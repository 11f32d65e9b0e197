/*
 * Renders pictures in strips, so that memory does not grow with their height. Each strip goes to a
 * sink on another thread, while the next strip is computed, even if that is of the next picture.
 */
#ifndef MR_RENDER_PICTURE_STRIP_RENDERER_H
#define MR_RENDER_PICTURE_STRIP_RENDERER_H

#include "render/picture/supersampler.h"
#include "render/support/background_task.h"
#include "render/support/output_file.h"

/* Rows of RGBA in host memory. */
struct mr_strip {
    const uint32_t *pixels;
    uint32_t picture; /* the number that the caller gave the picture */
    uint32_t first_row, rows;
    struct mr_fit fit; /* a copy of the strip renderer's `fit` */
};

/* Gets the strips in order and one at a time, but not on the strip renderer's own thread. */
struct mr_sink {
    bool (*take)(void *context, const struct mr_strip *strip, struct mr_error *error);
    void *context;
};

/* To start, zero it, set `sink`, `samples` and `supersampler.renderer`, and set a palette. */
struct mr_strip_renderer {
    struct mr_sink sink; /* `take` may be NULL */
    /* Gets the counts at the pixels' centres, as a NumPy array; or NULL. */
    struct mr_output *counts;
    uint32_t samples;
    /* Passed on to the sink, for a film whose frames each have their own fit. */
    struct mr_fit fit;
    size_t strip_pixels; /* 0 for the default */
    struct mr_supersampler supersampler;
    double waited_ms; /* for the sink */

    struct mr_background_task task;
    struct mr_strip strip; /* the strip that the sink's thread has */
    uint32_t *pixels[2];   /* the strip being filled, and the strip that the sink has */
    struct mr_sample *field;
    size_t capacity; /* of each of the three buffers, in pixels */
};

/* Returns once the sink has begun on the last strip. */
bool mr_strip_renderer_render(struct mr_strip_renderer *strip_renderer,
                              const struct mr_scene *scene, const struct mr_variant *variant,
                              uint32_t picture, const struct mr_monitor *monitor,
                              struct mr_error *error);

/* Waits until the sink has finished every strip. */
bool mr_strip_renderer_finish(struct mr_strip_renderer *strip_renderer, struct mr_error *error);

/* Also waits for the sink. */
void mr_strip_renderer_destroy(struct mr_strip_renderer *strip_renderer);

#endif
