#ifndef MR_RENDER_PALETTE_H
#define MR_RENDER_PALETTE_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/colour_step.h"

struct mr_palette {
    char name[32];
    size_t index;                          /* among the built-in ones */
    uint32_t colours[MR_CYCLE_LENGTH + 1]; /* as mr_colouring takes them */
};

size_t mr_palette_count(void);

/* The first is the default. */
bool mr_palette_built_in(struct mr_palette *palette, size_t index, struct mr_error *error);
bool mr_palette_open(struct mr_palette *palette, const char *name, struct mr_error *error);

bool mr_palette_upload(const struct mr_palette *palette, struct mr_buffer *buffer,
                       struct mr_device *device, struct mr_error *error);

#endif
