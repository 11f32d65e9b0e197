/* Draws a draw list over whatever is in the framebuffer. GL thread only. */
#ifndef MR_RENDER_GL_OVERLAY_H
#define MR_RENDER_GL_OVERLAY_H

#include "render/gl/glyph_atlas.h"
#include "render/place/view.h"

/* One rectangle to draw, as the per-instance attributes of overlay.vert. */
struct mr_quad {
    float box[4], source[3];
    uint32_t colour;
};

struct mr_overlay_picture {
    GLuint texture;
    uint64_t id, used; /* the picture's id, and the number of the last drawing that used it */
};

/* Zeroed, it may be destroyed. */
struct mr_overlay {
    GLuint program, vertex_array, buffer;
    struct mr_glyph_atlas atlas;
    struct mr_overlay_picture pictures[64];
    uint64_t drawings;
    size_t count;
    struct mr_quad quads[4096];
};

bool mr_overlay_init(struct mr_overlay *overlay, struct mr_error *error);
void mr_overlay_destroy(struct mr_overlay *overlay);

/* `scale` is pixels to a point. Text is sharpest when it is a multiple of 1/8. */
bool mr_overlay_draw(struct mr_overlay *overlay, const struct mr_draw_list *list, double scale,
                     struct mr_size window, struct mr_error *error);

#endif
