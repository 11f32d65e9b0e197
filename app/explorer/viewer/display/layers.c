#include "app/explorer/viewer/display/layers.h"

bool mr_layers_init(struct mr_layers *layers, struct mr_error *error)
{
    *layers = (struct mr_layers){.samples = 1};
    if (!mr_picture_painter_init(&layers->painter, error)) {
        return false;
    }
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        mr_view_init(&layers->slots[i].view);
    }
    return true;
}

void mr_layers_destroy(struct mr_layers *layers)
{
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        mr_picture_texture_destroy(&layers->slots[i].picture);
        mr_view_destroy(&layers->slots[i].view);
    }
    mr_picture_painter_destroy(&layers->painter);
}

void mr_layers_release(struct mr_layers *layers)
{
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        mr_shared_field_release(layers->slots[i].shared);
        layers->slots[i].shared = NULL;
    }
}

void mr_layers_accept(struct mr_layers *layers, const struct mr_worker_update *update)
{
    if (update->fields[MR_LAYER_WHOLE]) {
        mr_layers_release(layers);
        layers->slots[MR_LAYER_PREVIEW].picture.rows = 0;
        layers->slots[MR_LAYER_PARTIAL].picture.rows = 0;
    }
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        struct mr_layer_slot *slot = &layers->slots[i];
        if (update->fields[i]) {
            slot->stale |= slot->shared != update->fields[i];
            mr_shared_field_release(slot->shared);
            slot->shared = update->fields[i];
            slot->rows = update->rows[i];
        }
    }
}

void mr_layers_recolour(struct mr_layers *layers)
{
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        layers->slots[i].stale = true;
    }
}

bool mr_layers_update(struct mr_layers *layers, struct mr_pixel_buffer *pixel_buffer,
                      double *colour_ms, struct mr_error *error)
{
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        struct mr_layer_slot *slot = &layers->slots[i];
        if (slot->shared && slot->stale) {
            if (!mr_picture_texture_reset(&slot->picture, slot->shared->size, error)) {
                return false;
            }
            mr_view_copy(&slot->view, &slot->shared->view);
            slot->scene_id = slot->shared->scene_id;
            slot->variant = slot->shared->variant;
            slot->stale = false;
            layers->samples = i == MR_LAYER_WHOLE ? 1 : layers->samples;
        }
        double elapsed_ms = 0;
        if (slot->shared && slot->picture.rows < slot->rows &&
            !mr_pixel_buffer_fill(pixel_buffer, &slot->picture, slot->shared->field.memory,
                                  slot->rows, &elapsed_ms, error)) {
            return false;
        }
        *colour_ms += elapsed_ms;
    }
    return true;
}

bool mr_layers_antialias(struct mr_layers *layers, const struct mr_antialiased *antialiased,
                         struct mr_error *error)
{
    struct mr_layer_slot *slot = &layers->slots[MR_LAYER_WHOLE];
    if (!mr_layers_are_settled(layers, antialiased->request.scene_id) || slot->stale ||
        antialiased->samples <= layers->samples) {
        return true;
    }
    layers->samples = antialiased->samples;
    return mr_picture_texture_load(&slot->picture, antialiased->request.size, antialiased->pixels,
                                   error);
}

bool mr_layers_are_settled(const struct mr_layers *layers, uint64_t scene_id)
{
    const struct mr_shared_field *shared = layers->slots[MR_LAYER_WHOLE].shared;
    return shared && shared->scene_id == scene_id && !shared->stands_in;
}

/* An old picture of another set, though sharper, must not hide a new preview. */
static bool is_superseded(const struct mr_layers *layers, const struct mr_layer_slot *slot)
{
    bool superseded = false;
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        const struct mr_layer_slot *other = &layers->slots[i];
        superseded |= other->picture.rows > 0 && other->scene_id > slot->scene_id &&
                      !mr_julia_equal(other->view.julia, slot->view.julia);
    }
    return superseded;
}

struct placed {
    const struct mr_picture_texture *picture;
    const struct mr_variant *variant;
    struct mr_placement placement;
    double sharpness; /* the layer's pixels to a pixel of the window */
};

const struct mr_variant *mr_layers_draw(const struct mr_layers *layers, const struct mr_view *view,
                                        struct mr_size size)
{
    /* The sharpest goes on top; among equals, the newest. Past 1, more sharpness doesn't show. */
    struct placed order[MR_LAYER_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < MR_LAYER_COUNT; i++) {
        const struct mr_layer_slot *slot = &layers->slots[i];
        struct placed next = {.picture = &slot->picture, .variant = slot->variant};
        if (slot->picture.rows == 0 || is_superseded(layers, slot) ||
            !mr_view_placement(view, size, &slot->view, slot->picture.size, &next.placement)) {
            continue;
        }
        next.sharpness = fmin(hypot(next.placement.xx, next.placement.yx), 0.999);
        size_t place = count++;
        for (; place > 0 && order[place - 1].sharpness > next.sharpness; place--) {
            order[place] = order[place - 1];
        }
        order[place] = next;
    }
    if (count == 0 ||
        !mr_picture_texture_covers(order[count - 1].picture, &order[count - 1].placement, size)) {
        glClearColor(0.03F, 0.035F, 0.06F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    const struct mr_variant *shown = NULL;
    for (size_t i = 0; i < count; i++) {
        shown = shown && shown->floats ? shown : order[i].variant;
        mr_picture_texture_draw(&layers->painter, order[i].picture, &order[i].placement, size);
    }
    return shown;
}
