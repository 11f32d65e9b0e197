#include "app/explorer/viewer/display/user_overlay.h"

#include <endian.h>
#include <stdlib.h>

#include "app/ui/theme.h"

/* A wrong formula changes nearly every pixel, and its picture should still show through. */
static bool load(struct mr_user_overlay *overlay, const struct mr_user_check *check,
                 struct mr_error *error)
{
    size_t count = mr_size_pixels(check->size);
    uint32_t mark =
        htobe32(mr_theme_fade(MR_INK_MARK, check->outcome.differing > count / 5 ? 0x60 : 0xFF));
    uint32_t *pixels = mr_allocate(count, sizeof *pixels, error);
    for (size_t i = 0; pixels && i < count; i++) {
        pixels[i] = check->mask[i] ? mark : htobe32(mr_theme_fade(MR_INK_MARK, 0));
    }
    bool ok = pixels && mr_picture_texture_load(&overlay->texture, check->size, pixels, error);
    overlay->scene_id = check->scene_id;
    free(pixels);
    return ok;
}

bool mr_user_overlay_draw(struct mr_user_overlay *overlay, const struct mr_picture_painter *painter,
                          const struct mr_state *state, struct mr_error *error)
{
    const struct mr_user_check *check = &state->user.check;
    const struct mr_camera *camera = &state->camera;
    if (!state->panels.open[MR_PANEL_USER] || state->variant != state->user.variant ||
        !check->mask || check->scene_id != state->timings.scene_id) {
        return true;
    }
    if (overlay->scene_id != check->scene_id && !load(overlay, check, error)) {
        return false;
    }
    struct mr_placement placement;
    if (mr_view_placement(&camera->view, camera->size, &camera->view, check->size, &placement)) {
        mr_picture_texture_blend(painter, &overlay->texture, &placement, camera->size);
    }
    return true;
}
