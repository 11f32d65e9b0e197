/* Glyphs, each rendered once into one texture: from the built-in fonts, or else from any font that
 * the machine has. GL thread only. */
#ifndef MR_RENDER_GL_GLYPH_ATLAS_H
#define MR_RENDER_GL_GLYPH_ATLAS_H

#include <SDL_ttf.h>

#include "render/gl/shader_program.h"
#include "render/picture/draw_list.h"

#define MR_GLYPH_ATLAS_SLOTS 2048

struct mr_glyph {
    uint32_t key; /* 0 if the slot is free */
    int x, y, width, height;
    int ascent; /* of its font */
};

/* Zeroed, it is empty. */
struct mr_glyph_atlas {
    GLuint texture;
    double scale;
    int side;
    TTF_Font *fonts[MR_FONT_COUNT];
    int advance[MR_FONT_COUNT], size[MR_FONT_COUNT]; /* in pixels */
    int shelf_x, shelf_y, shelf_height;
    size_t glyph_count;
    bool is_full;
    struct mr_glyph glyphs[MR_GLYPH_ATLAS_SLOTS];
};

/* Empties the atlas if it is full, or if the scale, in pixels to a point, has changed. */
bool mr_glyph_atlas_set_scale(struct mr_glyph_atlas *atlas, double scale, struct mr_error *error);
void mr_glyph_atlas_destroy(struct mr_glyph_atlas *atlas);

/* NULL if there is nothing to draw, or no room left. */
const struct mr_glyph *mr_glyph_atlas_glyph(struct mr_glyph_atlas *atlas, enum mr_font font,
                                            uint32_t character);

#endif
