#include "render/gl/capture.h"

void mr_capture_begin(struct mr_capture *capture, struct mr_size size)
{
    capture->size = size;
    glGenRenderbuffers(1, &capture->renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, capture->renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, (GLsizei)size.width, (GLsizei)size.height);
    glGenFramebuffers(1, &capture->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, capture->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              capture->renderbuffer);
}

uint32_t *mr_capture_end(struct mr_capture *capture, struct mr_error *error)
{
    struct mr_size size = capture->size;
    g_autofree uint32_t *pixels =
        mr_allocate((size_t)size.width * size.height, sizeof *pixels, error);
    if (pixels) {
        glReadPixels(0, 0, (GLsizei)size.width, (GLsizei)size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteFramebuffers(1, &capture->framebuffer);
    glDeleteRenderbuffers(1, &capture->renderbuffer);
    return mr_gl_check("reading the window's pixels", error) ? g_steal_pointer(&pixels) : NULL;
}
