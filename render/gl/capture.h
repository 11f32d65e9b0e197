/*
 * Reads back what is drawn between begin and end. That drawing goes to a separate framebuffer,
 * since the window's pixels are undefined where another window covers it. GL thread only.
 */
#ifndef MR_RENDER_GL_CAPTURE_H
#define MR_RENDER_GL_CAPTURE_H

#include "render/gl/shader_program.h"
#include "render/place/view.h"

struct mr_capture {
    GLuint framebuffer, renderbuffer;
    struct mr_size size;
};

void mr_capture_begin(struct mr_capture *capture, struct mr_size size);

/* RGBA rows from the bottom up, for the caller to free; or NULL. */
uint32_t *mr_capture_end(struct mr_capture *capture, struct mr_error *error);

#endif
