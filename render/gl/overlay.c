#include "render/gl/overlay.h"

#include <math.h>

#include "kernels/portable.h"

static void describe_attribute(GLuint index, GLint size, GLenum type, size_t offset)
{
    glEnableVertexAttribArray(index);
    glVertexAttribDivisor(index, 1);
    void *start = (void *)offset; /* NOLINT(performance-no-int-to-ptr): GL's API */
    glVertexAttribPointer(index, size, type, type != GL_FLOAT, sizeof(struct mr_quad), start);
}

bool mr_overlay_init(struct mr_overlay *overlay, struct mr_error *error)
{
    glGenVertexArrays(1, &overlay->vertex_array);
    glGenBuffers(1, &overlay->buffer);
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    describe_attribute(0, 4, GL_FLOAT, offsetof(struct mr_quad, box));
    describe_attribute(1, 3, GL_FLOAT, offsetof(struct mr_quad, source));
    describe_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(struct mr_quad, colour));
    overlay->program =
        mr_shader_program_link(&mr_asset_overlay_vert, &mr_asset_overlay_frag, error);
    return overlay->program != 0;
}

void mr_overlay_destroy(struct mr_overlay *overlay)
{
    mr_glyph_atlas_destroy(&overlay->atlas);
    for (size_t i = 0; i < MR_COUNT(overlay->pictures); i++) {
        glDeleteTextures(1, &overlay->pictures[i].texture);
    }
    glDeleteProgram(overlay->program);
    glDeleteBuffers(1, &overlay->buffer);
    glDeleteVertexArrays(1, &overlay->vertex_array);
}

static void flush(struct mr_overlay *overlay)
{
    glBindTexture(GL_TEXTURE_2D, overlay->atlas.texture);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(overlay->count * sizeof *overlay->quads),
                 overlay->quads, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)overlay->count);
    overlay->count = 0;
}

static void add(struct mr_overlay *overlay, struct mr_quad quad)
{
    if (overlay->count == MR_COUNT(overlay->quads)) {
        flush(overlay);
    }
    overlay->quads[overlay->count++] = quad;
}

static void add_box(struct mr_overlay *overlay, const struct mr_draw_item *item, double scale)
{
    float x = (float)round(item->box.x * scale);
    float y = (float)round(item->box.y * scale);
    float width = fmaxf((float)round((item->box.x + item->box.width) * scale) - x, 1);
    float height = fmaxf((float)round((item->box.y + item->box.height) * scale) - y, 1);
    float radius = fminf((float)(item->radius * scale), fminf(width, height) / 2);
    add(overlay, (struct mr_quad){{x, y, width, height},
                                  {item->picture ? 1.0F : 0.0F, 0, radius},
                                  item->style.colour});
}

/* A picture with no texture yet takes the texture that has gone unused for longest. */
static void bind_picture(struct mr_overlay *overlay, const struct mr_draw_picture *picture)
{
    struct mr_overlay_picture *slot = overlay->pictures;
    for (size_t i = 0; i < MR_COUNT(overlay->pictures) && slot->id != picture->id; i++) {
        struct mr_overlay_picture *other = &overlay->pictures[i];
        slot = other->id == picture->id || other->used < slot->used ? other : slot;
    }
    if (!slot->texture) {
        glGenTextures(1, &slot->texture);
    }
    glBindTexture(GL_TEXTURE_2D, slot->texture);
    if (slot->id != picture->id) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)picture->width, (GLsizei)picture->height,
                     0, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    slot->id = picture->id;
    slot->used = overlay->drawings;
}

static void add_picture(struct mr_overlay *overlay, const struct mr_draw_item *item, double scale)
{
    glActiveTexture(GL_TEXTURE1);
    bind_picture(overlay, item->picture);
    glActiveTexture(GL_TEXTURE0);
    add_box(overlay, item, scale);
    flush(overlay);
}

static void add_line(struct mr_overlay *overlay, const struct mr_draw_item *item, double scale)
{
    const struct mr_box *span = &item->box;
    double margin = 1 - item->radius * scale;
    add(overlay,
        (struct mr_quad){{(float)(fmin(span->x, span->x + span->width) * scale - margin),
                          (float)(fmin(span->y, span->y + span->height) * scale - margin),
                          (float)(fabs(span->width) * scale + 2 * margin),
                          (float)(fabs(span->height) * scale + 2 * margin)},
                         {(float)margin, span->width * span->height < 0 ? -1.0F : 1.0F, -2},
                         item->style.colour});
}

static void add_text(struct mr_overlay *overlay, const struct mr_draw_item *item, double scale)
{
    enum mr_font font = item->style.font;
    int advance = overlay->atlas.advance[font];
    double width = (double)mr_utf8_length(item->text) * advance;
    long x = lround(item->box.x * scale - width * (int)item->style.align / 2);
    long y = lround(item->box.y * scale);
    for (const char *text = item->text; *text;) {
        uint32_t character = mr_utf8_next(&text);
        const struct mr_glyph *glyph = mr_glyph_atlas_glyph(&overlay->atlas, font, character);
        long columns = (long)mr_character_columns(character);
        long left = columns > 0 ? x : x - advance;
        x += columns * advance;
        if (glyph) {
            add(overlay, (struct mr_quad){{(float)left, (float)(y - glyph->ascent),
                                           (float)glyph->width, (float)glyph->height},
                                          {(float)glyph->x, (float)glyph->y, -1},
                                          item->style.colour});
        }
    }
}

bool mr_overlay_draw(struct mr_overlay *overlay, const struct mr_draw_list *list, double scale,
                     struct mr_size window, struct mr_error *error)
{
    if (!mr_glyph_atlas_set_scale(&overlay->atlas, scale, error)) {
        return false;
    }
    glUseProgram(overlay->program);
    glUniform2f(glGetUniformLocation(overlay->program, "window"), (GLfloat)window.width,
                (GLfloat)window.height);
    glUniform1i(glGetUniformLocation(overlay->program, "picture"), 1);
    overlay->drawings++;
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (size_t i = 0; i < list->count; i++) {
        const struct mr_draw_item *item = &list->items[i];
        (item->text         ? add_text
         : item->picture    ? add_picture
         : item->radius < 0 ? add_line
                            : add_box)(overlay, item, scale);
    }
    flush(overlay);
    glDisable(GL_BLEND);
    return true;
}
