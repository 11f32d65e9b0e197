#include "app/explorer/viewer/display/mask_overlay.h"

#include <endian.h>
#include <stdlib.h>

#include "app/ui/theme.h"

void mr_mask_overlay_destroy(struct mr_mask_overlay *overlay)
{
    mr_picture_texture_destroy(&overlay->pair);
    mr_picture_texture_destroy(&overlay->user);
}

static bool load(struct mr_picture_texture *texture, const uint8_t *mask, struct mr_size size,
                 uint32_t mark_alpha, uint32_t border_alpha, struct mr_error *error)
{
    uint32_t *pixels = mr_allocate(mr_size_pixels(size), sizeof *pixels, error);
    for (size_t i = 0; pixels && i < mr_size_pixels(size); i++) {
        bool border =
            border_alpha && ((i + 1) % size.width < 2 || (i / size.width + 1) % size.height < 2);
        pixels[i] = htobe32(mr_theme_fade(MR_INK_MARK, mask[i]  ? mark_alpha
                                                       : border ? border_alpha
                                                                : 0));
    }
    bool ok = pixels && mr_picture_texture_load(texture, size, pixels, error);
    free(pixels);
    return ok;
}

/* `view` is the view that the texture was made for. */
static void blend(const struct mr_picture_painter *painter,
                  const struct mr_picture_texture *texture, const struct mr_view *view,
                  const struct mr_camera *camera)
{
    struct mr_placement placement;
    if (mr_view_placement(&camera->view, camera->size, view, texture->size, &placement)) {
        mr_picture_texture_blend(painter, texture, &placement, camera->size);
    }
}

bool mr_mask_overlay_draw(struct mr_mask_overlay *overlay, const struct mr_picture_painter *painter,
                          const struct mr_state *state, struct mr_error *error)
{
    const struct mr_user_check *check = &state->user.check;
    if (state->panels.open[MR_PANEL_USER] && state->variant == state->user.variant && check->mask &&
        check->scene_id == state->timings.scene_id) {
        /* A wrong formula changes nearly every pixel, and its picture should still show through. */
        uint32_t alpha = check->outcome.differing > mr_size_pixels(check->size) / 5 ? 0x60 : 0xFF;
        if (overlay->user_scene_id != check->scene_id &&
            !load(&overlay->user, check->mask, check->size, alpha, 0, error)) {
            return false;
        }
        overlay->user_scene_id = check->scene_id;
        blend(painter, &overlay->user, &state->camera.view, &state->camera);
    }
    const struct mr_unequal_pair *pair = &state->pair.result;
    if (!state->panels.open[MR_PANEL_PAIR] || !pair->mask) {
        overlay->pair.rows = 0;
        return true;
    }
    /* A faint border shows where the compared picture ends. */
    if (overlay->pair.rows == 0 &&
        !load(&overlay->pair, pair->mask, pair->size, 0xFF, 0x70, error)) {
        return false;
    }
    blend(painter, &overlay->pair, &state->pair.view, &state->camera);
    return true;
}
