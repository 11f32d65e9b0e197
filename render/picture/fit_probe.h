/* Measures a palette's fit before a picture is drawn, from a very small picture of its view. */
#ifndef MR_RENDER_PICTURE_FIT_PROBE_H
#define MR_RENDER_PICTURE_FIT_PROBE_H

#include "render/colour/palette.h"
#include "render/compute/pass.h"

/*
 * On success the fit is always set. Scenes from earlier calls of mr_renderer_stage may become
 * invalid. A deep picture is probed with the kernel that --kernel auto would choose, whichever
 * kernel draws it, so that all deep kernels get the same colours.
 */
bool mr_fit_probe(struct mr_fit *fit, struct mr_renderer *renderer, const struct mr_view *view,
                  struct mr_size size, const struct mr_variant *variant,
                  const struct mr_monitor *monitor, struct mr_error *error);

/* Sets the palette's fit for this picture. It probes only if mr_palette_needs_measuring. */
bool mr_fit_probe_palette(struct mr_palette *palette, struct mr_renderer *renderer,
                          const struct mr_view *view, struct mr_size size,
                          const struct mr_variant *variant, const struct mr_monitor *monitor,
                          struct mr_error *error);

#endif
