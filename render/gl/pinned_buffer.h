/*
 * The quick form of the copy path. A GL buffer stays mapped, and its pages are pinned for CUDA, so
 * the card writes to them directly. A copy to other host memory goes through the processor, and
 * GL is slow to upload from pinned memory that is not its own. GL thread only.
 */
#ifndef MR_RENDER_GL_PINNED_BUFFER_H
#define MR_RENDER_GL_PINNED_BUFFER_H

#include "kernels/device/device.h"
#include "render/gl/picture_texture.h"

/* Start with a zeroed struct. The caller owns the GL buffer, and binds it as the unpack buffer. */
struct mr_pinned_buffer {
    char *pages;     /* NULL unless the buffer is pinned */
    size_t offset;   /* of `pages` in the buffer */
    GLsync uploaded; /* signals when GL has read the last upload */
};

/*
 * Gives a new buffer its storage, and pins it. False if GL or CUDA refuses; the buffer must then be
 * deleted, since its storage cannot change.
 */
bool mr_pinned_buffer_init(struct mr_pinned_buffer *pinned, struct mr_device *device, size_t bytes);

/* Call it before the buffer is deleted. */
void mr_pinned_buffer_destroy(struct mr_pinned_buffer *pinned, struct mr_device *device);

/* Copies `pixels`, in device memory, to the picture's rows from `first` up to `end`. */
bool mr_pinned_buffer_upload(struct mr_pinned_buffer *pinned, struct mr_device *device,
                             const uint32_t *pixels, struct mr_picture_texture *picture,
                             uint32_t first, uint32_t end, struct mr_error *error);

#endif
