#include "render/gl/pixel_buffer.h"

#include "render/gl/cuda_interop.h"

const char *mr_path_name(enum mr_path path)
{
    static const char *const names[] = {"interop", "copy", "cpu"};
    return names[path];
}

void mr_pixel_buffer_init(struct mr_pixel_buffer *pixel_buffer, struct mr_device *device,
                          enum mr_path path)
{
    *pixel_buffer = (struct mr_pixel_buffer){.device = device, .path = path};
    mr_field_prepare(device);
    glGenBuffers(1, &pixel_buffer->buffer);
}

static void release(struct mr_pixel_buffer *pixel_buffer)
{
    if (pixel_buffer->registration) {
        mr_cuda_interop_release(pixel_buffer->device, pixel_buffer->registration);
        pixel_buffer->registration = NULL;
    }
}

void mr_pixel_buffer_destroy(struct mr_pixel_buffer *pixel_buffer)
{
    release(pixel_buffer);
    glDeleteBuffers(1, &pixel_buffer->buffer);
    mr_buffer_destroy(&pixel_buffer->staging, pixel_buffer->device);
    mr_buffer_destroy(&pixel_buffer->table, pixel_buffer->device);
}

void mr_pixel_buffer_use_copy(struct mr_pixel_buffer *pixel_buffer)
{
    release(pixel_buffer);
    /* A buffer that CUDA failed to unmap may be of no more use to GL. */
    glDeleteBuffers(1, &pixel_buffer->buffer);
    glGenBuffers(1, &pixel_buffer->buffer);
    pixel_buffer->buffer_bytes = 0;
    pixel_buffer->path = MR_PATH_COPY;
}

bool mr_pixel_buffer_set_palette(struct mr_pixel_buffer *pixel_buffer,
                                 const struct mr_palette *palette, struct mr_error *error)
{
    bool ok = mr_palette_same_table(palette, &pixel_buffer->palette) ||
              mr_palette_upload(palette, &pixel_buffer->table, pixel_buffer->device, error);
    if (ok) {
        pixel_buffer->palette = *palette;
    }
    return ok;
}

/* Grows the bound pixel buffer. It never shrinks, since previews and pictures take turns in it. */
static bool reserve(struct mr_pixel_buffer *pixel_buffer, size_t bytes, struct mr_error *error)
{
    if (pixel_buffer->buffer_bytes < bytes) {
        release(pixel_buffer);
        pixel_buffer->buffer_bytes = 0;
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL,
                     pixel_buffer->path == MR_PATH_INTEROP ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
        if (!mr_gl_check("making the pixel buffer", error)) {
            return false;
        }
        pixel_buffer->buffer_bytes = bytes;
    }
    if (pixel_buffer->path == MR_PATH_INTEROP && !pixel_buffer->registration) {
        pixel_buffer->registration =
            mr_cuda_interop_register(pixel_buffer->device, pixel_buffer->buffer, error);
        return pixel_buffer->registration != NULL;
    }
    return true;
}

static bool colour_through_host(struct mr_pixel_buffer *pixel_buffer, struct mr_colouring work,
                                double *colour_ms, struct mr_error *error)
{
    struct mr_device *device = pixel_buffer->device;
    size_t bytes = work.count * sizeof *work.pixels;
    bool copies = pixel_buffer->path == MR_PATH_COPY;
    if (copies && !mr_buffer_reserve(&pixel_buffer->staging, device, bytes, error)) {
        return false;
    }
    void *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)bytes,
                                    GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!mapped) {
        return MR_FAIL(error, "OpenGL cannot map the pixel buffer");
    }
    work.pixels = copies ? pixel_buffer->staging.memory : mapped;
    bool ok = mr_field_colour(device, &work, colour_ms, error) &&
              (!copies || mr_device_copy(device, mapped, work.pixels, bytes, error));
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    return ok;
}

bool mr_pixel_buffer_fill(struct mr_pixel_buffer *pixel_buffer, struct mr_picture_texture *picture,
                          const struct mr_sample *field, uint32_t rows, double *colour_ms,
                          struct mr_error *error)
{
    size_t width = picture->size.width;
    /* The last row so far is coloured again, since its shading needs the row below it. */
    uint32_t first = picture->rows - (picture->rows > 0 && pixel_buffer->palette.shading);
    struct mr_colouring work = {.samples = field + first * width,
                                .count = (rows - first) * width,
                                .palette = pixel_buffer->table.memory,
                                .style = mr_palette_style(&pixel_buffer->palette),
                                .width = picture->size.width,
                                .picture_height = picture->size.height,
                                .has_row_above = first > 0};
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer->buffer);
    bool ok = reserve(pixel_buffer, width * picture->size.height * sizeof *work.pixels, error);
    if (ok && pixel_buffer->path == MR_PATH_INTEROP) {
        ok = mr_cuda_interop_colour(pixel_buffer->device, pixel_buffer->registration, work,
                                    colour_ms, error);
    } else if (ok) {
        ok = colour_through_host(pixel_buffer, work, colour_ms, error);
    }
    if (ok) {
        glBindTexture(GL_TEXTURE_2D, picture->texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, (GLsizei)width, (GLsizei)(rows - first),
                        GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        picture->rows = rows;
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return ok;
}
