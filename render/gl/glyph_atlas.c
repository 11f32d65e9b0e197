#include "render/gl/glyph_atlas.h"

#include <glib.h>
#include <math.h>

#include "kernels/portable.h"
#include "render/gl/fallback_font.h"

#define ADVANCE_PER_EM 0.60205 /* of DejaVu Sans Mono */

void mr_glyph_atlas_destroy(struct mr_glyph_atlas *atlas)
{
    if (atlas->texture) {
        for (size_t i = 0; i < MR_FONT_COUNT; i++) {
            g_clear_pointer(&atlas->fonts[i], TTF_CloseFont);
        }
        glDeleteTextures(1, &atlas->texture);
        TTF_Quit();
    }
    memset(atlas, 0, sizeof *atlas);
}

/* Sized so that a character is a whole number of pixels wide, which keeps text sharp. */
static bool open_font(struct mr_glyph_atlas *atlas, enum mr_font font, struct mr_error *error)
{
    bool bold = font == MR_FONT_BOLD || font == MR_FONT_TITLE;
    const struct mr_asset *file = bold ? &mr_asset_font_bold : &mr_asset_font;
    atlas->advance[font] = mr_font_advance_pixels(font, atlas->scale);
    int size = (int)lround(atlas->advance[font] / ADVANCE_PER_EM);
    atlas->fonts[font] = TTF_OpenFontRW(SDL_RWFromConstMem(file->data, (int)file->size), 1, size);
    if (!atlas->fonts[font]) {
        return MR_FAIL(error, "cannot open the built-in font: %s", TTF_GetError());
    }
    TTF_SetFontHinting(atlas->fonts[font], TTF_HINTING_LIGHT);
    atlas->size[font] = size;
    return true;
}

bool mr_glyph_atlas_set_scale(struct mr_glyph_atlas *atlas, double scale, struct mr_error *error)
{
    if (atlas->scale == scale && !atlas->is_full) {
        return true;
    }
    mr_glyph_atlas_destroy(atlas);
    if (TTF_Init() != 0) {
        return MR_FAIL(error, "cannot start SDL_ttf: %s", TTF_GetError());
    }
    atlas->scale = scale;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &atlas->side);
    atlas->side = MR_MIN(atlas->side, 768 * (int)ceil(scale));
    glGenTextures(1, &atlas->texture);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas->side, atlas->side, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    for (int font = 0; font < MR_FONT_COUNT; font++) {
        if (!open_font(atlas, (enum mr_font)font, error)) {
            mr_glyph_atlas_destroy(atlas);
            return false;
        }
    }
    return true;
}

static void render_glyph(struct mr_glyph_atlas *atlas, struct mr_glyph *glyph, TTF_Font *font,
                         uint32_t character)
{
    /* The "shaded" form is one byte of coverage for each pixel. */
    SDL_Surface *surface = TTF_RenderGlyph32_Shaded(
        font, character, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (!surface) {
        return;
    }
    if (atlas->shelf_x + surface->w > atlas->side) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    atlas->is_full |= atlas->shelf_y + surface->h > atlas->side;
    if (!atlas->is_full) {
        *glyph = (struct mr_glyph){glyph->key, atlas->shelf_x, atlas->shelf_y,
                                   surface->w, surface->h,     TTF_FontAscent(font)};
        atlas->shelf_x += surface->w;
        atlas->shelf_height = MR_MAX(atlas->shelf_height, surface->h);
        glBindTexture(GL_TEXTURE_2D, atlas->texture);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, surface->pitch);
        glTexSubImage2D(GL_TEXTURE_2D, 0, glyph->x, glyph->y, glyph->width, glyph->height, GL_RED,
                        GL_UNSIGNED_BYTE, surface->pixels);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    }
    SDL_FreeSurface(surface);
}

const struct mr_glyph *mr_glyph_atlas_glyph(struct mr_glyph_atlas *atlas, enum mr_font font,
                                            uint32_t character)
{
    if (character <= ' ') {
        return NULL;
    }
    uint32_t key = character * MR_FONT_COUNT + font;
    size_t slot = key % MR_GLYPH_ATLAS_SLOTS;
    while (atlas->glyphs[slot].key != key && atlas->glyphs[slot].key != 0) {
        slot = (slot + 1) % MR_GLYPH_ATLAS_SLOTS;
    }
    struct mr_glyph *glyph = &atlas->glyphs[slot];
    atlas->is_full |= glyph->key == 0 && atlas->glyph_count >= MR_GLYPH_ATLAS_SLOTS * 3 / 4;
    if (glyph->key == 0 && !atlas->is_full) {
        atlas->glyph_count++;
        glyph->key = key;
        TTF_Font *other = TTF_GlyphIsProvided32(atlas->fonts[font], character)
                              ? NULL
                              : mr_fallback_font_open(character, atlas->size[font]);
        render_glyph(atlas, glyph, other ? other : atlas->fonts[font], character);
        g_clear_pointer(&other, TTF_CloseFont);
    }
    return glyph->width > 0 ? glyph : NULL;
}
