#include "render/gl/pinned_buffer.h"

#include <unistd.h>

#include "render/gl/cuda_interop.h"

/* A picture travels in bands of this size, so that GL uploads one while CUDA copies the next. */
#define BAND_BYTES (8u << 20)

bool mr_pinned_buffer_init(struct mr_pinned_buffer *pinned, struct mr_device *device, size_t bytes)
{
    if (!epoxy_has_gl_extension("GL_ARB_buffer_storage")) {
        return false;
    }
    /* Only whole pages are pinned, since a software GL shares the buffer's ends with the heap. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    bytes = MR_DIVIDE_UP(bytes, page) * page;
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glBufferStorage(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)(bytes + page), NULL,
                    access | GL_CLIENT_STORAGE_BIT);
    char *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)(bytes + page), access);
    size_t offset = -(uintptr_t)mapped % page;
    if (!mapped || !mr_cuda_interop_pin(device, mapped + offset, bytes)) {
        glGetError(); /* or a refusal would count as the next call's failure */
        return false;
    }
    *pinned = (struct mr_pinned_buffer){.pages = mapped + offset, .offset = offset};
    return true;
}

void mr_pinned_buffer_destroy(struct mr_pinned_buffer *pinned, struct mr_device *device)
{
    if (pinned->pages) {
        glDeleteSync(pinned->uploaded);
        mr_cuda_interop_unpin(device, pinned->pages);
        *pinned = (struct mr_pinned_buffer){0};
    }
}

bool mr_pinned_buffer_upload(struct mr_pinned_buffer *pinned, struct mr_device *device,
                             const uint32_t *pixels, struct mr_picture_texture *picture,
                             uint32_t first, uint32_t end, struct mr_error *error)
{
    if (pinned->uploaded) {
        glClientWaitSync(pinned->uploaded, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
        glDeleteSync(pinned->uploaded);
    }
    size_t row_bytes = picture->size.width * sizeof *pixels;
    uint32_t band_rows = (uint32_t)MR_DIVIDE_UP(BAND_BYTES, row_bytes);
    bool ok = true;
    for (uint32_t row = first; ok && row < end; row += band_rows) {
        uint32_t rows = MR_MIN(band_rows, end - row);
        size_t start = (row - first) * row_bytes;
        ok = mr_device_copy(device, pinned->pages + start, (const char *)pixels + start,
                            rows * row_bytes, error);
        if (ok) {
            mr_picture_texture_unpack(picture, row, rows, pinned->offset + start);
            glFlush();
        }
    }
    pinned->uploaded = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return ok;
}
