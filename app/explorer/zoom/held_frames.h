/* A sink that passes frames on to another sink, and repeats the last frame for --hold. */
#ifndef MR_APP_EXPLORER_ZOOM_HELD_FRAMES_H
#define MR_APP_EXPLORER_ZOOM_HELD_FRAMES_H

#include "app/explorer/zoom/film.h"
#include "render/picture/strip_renderer.h"

/* Set `film`, `sink` and `monitor`, and zero the rest. */
struct mr_held_frames {
    const struct mr_film *film;
    struct mr_sink sink;
    const struct mr_monitor *monitor; /* called on the sink's thread */
    uint32_t *numbers;                /* the frames that are copies of the last picture */
    size_t count;
    uint32_t *pixels;
};

/*
 * Replaces the held frames in an ascending list of frames by the last moving frame. The caller
 * renders the shortened list into the `sink` that this sets.
 */
bool mr_held_frames_take(struct mr_held_frames *held, uint32_t *frames, size_t *count,
                         struct mr_sink *sink, struct mr_error *error);

void mr_held_frames_destroy(struct mr_held_frames *held);

#endif
