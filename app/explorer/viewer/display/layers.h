/* The newest fields as textures, drawn where they belong in the current view. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_LAYERS_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_LAYERS_H

#include "app/explorer/viewer/worker/mailbox.h"
#include "render/gl/pixel_buffer.h"

struct mr_layer_slot {
    struct mr_shared_field *shared; /* NULL if the slot is empty, or has only its texture */
    uint32_t rows;                  /* of the field that are computed */
    bool stale;                     /* the texture does not show this field yet */
    uint64_t scene_id;
    struct mr_view view;
    const struct mr_variant *variant;
    struct mr_picture_texture picture;
};

struct mr_layers {
    struct mr_picture_painter painter;
    struct mr_layer_slot slots[MR_LAYER_COUNT];
    uint32_t samples; /* for each pixel of the whole picture's texture */
};

bool mr_layers_init(struct mr_layers *layers, struct mr_error *error);
void mr_layers_destroy(struct mr_layers *layers);

/* Takes over the update's fields. */
void mr_layers_accept(struct mr_layers *layers, const struct mr_worker_update *update);

/* Lets go of all fields. The textures stay until they are replaced. */
void mr_layers_release(struct mr_layers *layers);

void mr_layers_recolour(struct mr_layers *layers);

/* Colours the stale slots, and adds the duration to `colour_ms`. */
bool mr_layers_update(struct mr_layers *layers, struct mr_pixel_buffer *pixel_buffer,
                      double *colour_ms, struct mr_error *error);

/* Replaces the whole picture's texture, if that is of the same scene and has fewer samples. */
bool mr_layers_antialias(struct mr_layers *layers, const struct mr_antialiased *antialiased,
                         struct mr_error *error);

/* Whether this scene's whole picture has arrived, and was not drawn by fp32 in place of double. */
bool mr_layers_are_settled(const struct mr_layers *layers, uint64_t scene_id);

/* Draws the layers. Returns fp32 if it made any layer, or else the top layer's kernel, or NULL. */
const struct mr_variant *mr_layers_draw(const struct mr_layers *layers, const struct mr_view *view,
                                        struct mr_size size);

#endif
