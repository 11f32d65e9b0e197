/* A sink that passes a film on to another, and repeats its last moving frame for the held ones. */
#ifndef MR_APP_EXPLORER_ZOOM_HELD_FRAMES_H
#define MR_APP_EXPLORER_ZOOM_HELD_FRAMES_H

#include "app/explorer/zoom/film.h"
#include "render/picture/strip_renderer.h"

/* Set `film`, `sink` and `monitor`, and zero the rest. */
struct mr_held_frames {
    const struct mr_film *film;
    struct mr_sink sink;
    const struct mr_monitor *monitor; /* called on the sink's thread */
    uint32_t *numbers;                /* under which the last picture is wanted */
    size_t count;
    uint32_t *pixels;
};

/*
 * Takes the held frames out of a rising list of those that are wanted, and puts the last moving
 * frame in their place. What is left is to be rendered, into `sink`.
 */
bool mr_held_frames_take(struct mr_held_frames *held, uint32_t *frames, size_t *count,
                         struct mr_sink *sink, struct mr_error *error);

void mr_held_frames_destroy(struct mr_held_frames *held);

#endif
