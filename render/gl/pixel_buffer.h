/* Colours a field into a GL pixel buffer, and from there into a texture. GL thread only. */
#ifndef MR_RENDER_GL_PIXEL_BUFFER_H
#define MR_RENDER_GL_PIXEL_BUFFER_H

#include "render/colour/palette.h"
#include "render/gl/pinned_buffer.h"

enum mr_path {
    MR_PATH_INTEROP, /* CUDA writes the pixel buffer */
    MR_PATH_COPY,    /* CUDA writes its own memory, which goes to GL through the host */
    MR_PATH_CPU,
};

const char *mr_path_name(enum mr_path path);

struct mr_pixel_buffer {
    struct mr_device *device; /* borrowed */
    enum mr_path path;
    GLuint buffer;
    size_t buffer_bytes;
    void *registration;             /* on the interop path */
    struct mr_pinned_buffer pinned; /* on the copy path, if GL and CUDA allow it */
    struct mr_buffer table, staging;
    struct mr_palette palette; /* the palette in that table; it has no stops until one is set */
};

void mr_pixel_buffer_init(struct mr_pixel_buffer *pixel_buffer, struct mr_device *device,
                          enum mr_path path);
void mr_pixel_buffer_destroy(struct mr_pixel_buffer *pixel_buffer);

/* Switches from MR_PATH_INTEROP to MR_PATH_COPY. */
void mr_pixel_buffer_use_copy(struct mr_pixel_buffer *pixel_buffer);

/* Must come before the first fill. Nothing is uploaded if only the fit or shading changed. */
bool mr_pixel_buffer_set_palette(struct mr_pixel_buffer *pixel_buffer,
                                 const struct mr_palette *palette, struct mr_error *error);

/* Colours the field's rows from `picture->rows` up to `rows`. The picture has the field's size. */
bool mr_pixel_buffer_fill(struct mr_pixel_buffer *pixel_buffer, struct mr_picture_texture *picture,
                          const struct mr_sample *field, uint32_t rows, double *colour_ms,
                          struct mr_error *error);

#endif
