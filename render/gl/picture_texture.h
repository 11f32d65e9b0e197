/* A coloured field in a texture, and drawing it moved and scaled. GL thread only. */
#ifndef MR_RENDER_GL_PICTURE_TEXTURE_H
#define MR_RENDER_GL_PICTURE_TEXTURE_H

#include "render/gl/shader_program.h"
#include "render/place/motion.h"

/* Zeroed, it is empty. */
struct mr_picture_texture {
    GLuint texture;
    struct mr_size size;
    uint32_t rows; /* how many are filled, from the top */
};

/* Empties the picture and gives it this size. */
bool mr_picture_texture_reset(struct mr_picture_texture *picture, struct mr_size size,
                              struct mr_error *error);
void mr_picture_texture_destroy(struct mr_picture_texture *picture);

/* From RGBA rows in host memory. */
bool mr_picture_texture_load(struct mr_picture_texture *picture, struct mr_size size,
                             const uint32_t *pixels, struct mr_error *error);

/* Takes `count` rows from `offset` in the bound unpack buffer. They become the last filled rows. */
void mr_picture_texture_unpack(struct mr_picture_texture *picture, uint32_t first, uint32_t count,
                               size_t offset);

struct mr_picture_painter {
    GLuint program, vertex_array, framebuffer;
};

bool mr_picture_painter_init(struct mr_picture_painter *painter, struct mr_error *error);
void mr_picture_painter_destroy(struct mr_picture_painter *painter);

/* `placement` maps the window's pixels to the picture's. */
void mr_picture_texture_draw(const struct mr_picture_painter *painter,
                             const struct mr_picture_texture *picture,
                             const struct mr_placement *placement, struct mr_size window);

/* Draws likewise, but blends with what is already there by the picture's alpha. */
void mr_picture_texture_blend(const struct mr_picture_painter *painter,
                              const struct mr_picture_texture *picture,
                              const struct mr_placement *placement, struct mr_size window);

/* True only if drawing the picture would cover every pixel of the window. */
bool mr_picture_texture_covers(const struct mr_picture_texture *picture,
                               const struct mr_placement *placement, struct mr_size window);

#endif
