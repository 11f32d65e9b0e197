#include "render/gl/picture_texture.h"

#include <math.h>

bool mr_picture_texture_reset(struct mr_picture_texture *picture, struct mr_size size,
                              struct mr_error *error)
{
    picture->rows = 0;
    if (picture->size.width == size.width && picture->size.height == size.height) {
        return true;
    }
    if (!picture->texture) {
        glGenTextures(1, &picture->texture);
    }
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)size.width, (GLsizei)size.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    bool ok = mr_gl_check("making a texture of the window's size", error);
    picture->size = ok ? size : (struct mr_size){0, 0};
    return ok;
}

bool mr_picture_texture_load(struct mr_picture_texture *picture, struct mr_size size,
                             const uint32_t *pixels, struct mr_error *error)
{
    if (!mr_picture_texture_reset(picture, size, error)) {
        return false;
    }
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)size.width, (GLsizei)size.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
    picture->rows = size.height;
    return true;
}

void mr_picture_texture_unpack(struct mr_picture_texture *picture, uint32_t first, uint32_t count,
                               size_t offset)
{
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, (GLsizei)picture->size.width, (GLsizei)count,
                    GL_RGBA, GL_UNSIGNED_BYTE, (void *)offset); /* NOLINT(performance-*) */
    picture->rows = first + count;
}

void mr_picture_texture_destroy(struct mr_picture_texture *picture)
{
    glDeleteTextures(1, &picture->texture);
    *picture = (struct mr_picture_texture){0};
}

bool mr_picture_painter_init(struct mr_picture_painter *painter, struct mr_error *error)
{
    glGenVertexArrays(1, &painter->vertex_array);
    glGenFramebuffers(1, &painter->framebuffer);
    painter->program =
        mr_shader_program_link(&mr_asset_picture_vert, &mr_asset_picture_frag, error);
    return painter->program != 0;
}

void mr_picture_painter_destroy(struct mr_picture_painter *painter)
{
    glDeleteProgram(painter->program);
    glDeleteFramebuffers(1, &painter->framebuffer);
    glDeleteVertexArrays(1, &painter->vertex_array);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) < 1e-3;
}

/* Whether each pixel of the picture falls exactly on a pixel of the window. */
static bool is_aligned(const struct mr_placement *p)
{
    return fabs(p->xx - 1) < 1e-9 && fabs(p->yy - 1) < 1e-9 && is_whole(p->x0) && is_whole(p->y0);
}

bool mr_picture_texture_covers(const struct mr_picture_texture *picture,
                               const struct mr_placement *placement, struct mr_size window)
{
    return is_aligned(placement) && placement->x0 > -0.5 && placement->y0 > -0.5 &&
           round(placement->x0) + window.width <= picture->size.width &&
           round(placement->y0) + window.height <= picture->rows;
}

/* A blit is exact, which filtering need not be, and is quicker than a shader on a weak GPU. */
static void blit(const struct mr_picture_painter *painter, const struct mr_picture_texture *picture,
                 const struct mr_placement *placement, struct mr_size window)
{
    GLint left = -(GLint)lround(placement->x0);
    GLint top = (GLint)window.height + (GLint)lround(placement->y0);
    GLint width = (GLint)picture->size.width;
    GLint rows = (GLint)picture->rows;
    GLint reading = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reading);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, painter->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           picture->texture, 0);
    glBlitFramebuffer(0, 0, width, rows, left, top, left + width, top - rows, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reading);
}

static void shade(const struct mr_picture_painter *painter,
                  const struct mr_picture_texture *picture, const struct mr_placement *p,
                  struct mr_size window)
{
    double width = picture->size.width;
    double height = picture->size.height;
    const GLfloat matrix[6] = {(GLfloat)(p->xx / width), (GLfloat)(p->yx / height),
                               (GLfloat)(p->xy / width), (GLfloat)(p->yy / height),
                               (GLfloat)(p->x0 / width), (GLfloat)(p->y0 / height)};
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    GLuint program = painter->program;
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "window"), (GLfloat)window.width,
                (GLfloat)window.height);
    glUniformMatrix3x2fv(glGetUniformLocation(program, "placement"), 1, GL_FALSE, matrix);
    glUniform2f(glGetUniformLocation(program, "filled"), (GLfloat)(picture->rows / height),
                (GLfloat)((picture->rows - 0.5) / height));
    glBindVertexArray(painter->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void mr_picture_texture_draw(const struct mr_picture_painter *painter,
                             const struct mr_picture_texture *picture,
                             const struct mr_placement *placement, struct mr_size window)
{
    bool in_sight = fabs(placement->x0) < picture->size.width + window.width &&
                    fabs(placement->y0) < picture->size.height + window.height;
    (is_aligned(placement) && in_sight ? blit : shade)(painter, picture, placement, window);
}

void mr_picture_texture_blend(const struct mr_picture_painter *painter,
                              const struct mr_picture_texture *picture,
                              const struct mr_placement *placement, struct mr_size window)
{
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    shade(painter, picture, placement, window);
    glDisable(GL_BLEND);
}
