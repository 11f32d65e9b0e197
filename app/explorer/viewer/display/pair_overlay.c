#include "app/explorer/viewer/display/pair_overlay.h"

#include <endian.h>
#include <stdlib.h>

#include "app/ui/theme.h"

/* A faint border shows where the compared picture ends. */
static bool load(struct mr_picture_texture *pair_overlay, const struct mr_unequal_pair *pair,
                 struct mr_error *error)
{
    struct mr_size size = pair->size;
    uint32_t *pixels = mr_allocate(mr_size_pixels(size), sizeof *pixels, error);
    for (size_t i = 0; pixels && i < mr_size_pixels(size); i++) {
        bool border = (i + 1) % size.width < 2 || (i / size.width + 1) % size.height < 2;
        pixels[i] = htobe32(mr_theme_fade(MR_INK_MARK, pair->mask[i] ? 0xFF : border ? 0x70 : 0));
    }
    bool ok = pixels && mr_picture_texture_load(pair_overlay, size, pixels, error);
    free(pixels);
    return ok;
}

bool mr_pair_overlay_draw(struct mr_picture_texture *pair_overlay,
                          const struct mr_picture_painter *painter, const struct mr_state *state,
                          struct mr_error *error)
{
    if (!state->panels.open[MR_PANEL_PAIR] || !state->pair.result.mask) {
        pair_overlay->rows = 0;
        return true;
    }
    if (pair_overlay->rows == 0 && !load(pair_overlay, &state->pair.result, error)) {
        return false;
    }
    struct mr_placement placement;
    if (mr_view_placement(&state->camera.view, state->camera.size, &state->pair.view,
                          pair_overlay->size, &placement)) {
        mr_picture_texture_blend(painter, pair_overlay, &placement, state->camera.size);
    }
    return true;
}
