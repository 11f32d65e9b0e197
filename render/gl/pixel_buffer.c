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
}

static void delete_buffer(struct mr_pixel_buffer *pixel_buffer)
{
    if (pixel_buffer->registration) {
        mr_cuda_interop_release(pixel_buffer->device, pixel_buffer->registration);
        pixel_buffer->registration = NULL;
    }
    mr_pinned_buffer_destroy(&pixel_buffer->pinned, pixel_buffer->device);
    glDeleteBuffers(1, &pixel_buffer->buffer);
    pixel_buffer->buffer = 0;
    pixel_buffer->buffer_bytes = 0;
}

void mr_pixel_buffer_destroy(struct mr_pixel_buffer *pixel_buffer)
{
    delete_buffer(pixel_buffer);
    mr_buffer_destroy(&pixel_buffer->staging, pixel_buffer->device);
    mr_buffer_destroy(&pixel_buffer->table, pixel_buffer->device);
}

void mr_pixel_buffer_use_copy(struct mr_pixel_buffer *pixel_buffer)
{
    delete_buffer(pixel_buffer);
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

static void bind_new_buffer(struct mr_pixel_buffer *pixel_buffer)
{
    delete_buffer(pixel_buffer);
    glGenBuffers(1, &pixel_buffer->buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer->buffer);
}

/* Grows the bound pixel buffer. It never shrinks, since previews and pictures take turns in it. */
static bool reserve(struct mr_pixel_buffer *pixel_buffer, size_t bytes, struct mr_error *error)
{
    if (pixel_buffer->buffer_bytes < bytes) {
        bind_new_buffer(pixel_buffer);
        if (pixel_buffer->path != MR_PATH_COPY ||
            !mr_pinned_buffer_init(&pixel_buffer->pinned, pixel_buffer->device, bytes)) {
            bind_new_buffer(pixel_buffer);
            glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL,
                         pixel_buffer->path == MR_PATH_INTEROP ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
        }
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

/* Colours into the buffer's mapping, or copies there the pixels that a card has coloured. */
static bool write_mapped(struct mr_pixel_buffer *pixel_buffer, struct mr_colouring work,
                         double *colour_ms, struct mr_error *error)
{
    size_t bytes = work.count * sizeof *work.pixels;
    void *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)bytes,
                                    GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!mapped) {
        return MR_FAIL(error, "OpenGL cannot map the pixel buffer");
    }
    work.pixels = mapped;
    bool ok = pixel_buffer->path == MR_PATH_COPY
                  ? mr_device_copy(pixel_buffer->device, mapped, pixel_buffer->staging.memory,
                                   bytes, error)
                  : mr_field_colour(pixel_buffer->device, &work, colour_ms, error);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    return ok;
}

static bool colour_into_staging(struct mr_pixel_buffer *pixel_buffer, struct mr_colouring work,
                                double *colour_ms, struct mr_error *error)
{
    bool ok = mr_buffer_reserve(&pixel_buffer->staging, pixel_buffer->device,
                                work.count * sizeof *work.pixels, error);
    work.pixels = pixel_buffer->staging.memory;
    return ok && mr_field_colour(pixel_buffer->device, &work, colour_ms, error);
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
    if (ok && pixel_buffer->path == MR_PATH_COPY) {
        ok = colour_into_staging(pixel_buffer, work, colour_ms, error);
    }
    if (ok && pixel_buffer->pinned.pages) {
        ok = mr_pinned_buffer_upload(&pixel_buffer->pinned, pixel_buffer->device,
                                     pixel_buffer->staging.memory, picture, first, rows, error);
    } else if (ok) {
        ok = pixel_buffer->path == MR_PATH_INTEROP
                 ? mr_cuda_interop_colour(pixel_buffer->device, pixel_buffer->registration, work,
                                          colour_ms, error)
                 : write_mapped(pixel_buffer, work, colour_ms, error);
        if (ok) {
            mr_picture_texture_unpack(picture, first, rows - first, 0);
        }
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return ok;
}
