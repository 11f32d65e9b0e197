/* Measures a palette's fit before a picture is drawn, from a very small picture of its view. */
#ifndef MR_RENDER_PICTURE_FIT_PROBE_H
#define MR_RENDER_PICTURE_FIT_PROBE_H

#include "render/colour/palette.h"
#include "render/compute/pass.h"

/*
 * It always gives a fit. It stages the view anew, and for the picture's kernel only if that is
 * direct: the others take `auto`'s, so that their few differing pixels change no colour.
 */
bool mr_fit_probe(struct mr_fit *fit, struct mr_renderer *renderer, const struct mr_view *view,
                  struct mr_size size, const struct mr_variant *variant,
                  const struct mr_monitor *monitor, struct mr_error *error);

/* Gives the palette the fit to draw this picture with, probing only if it needs that. */
bool mr_fit_probe_palette(struct mr_palette *palette, struct mr_renderer *renderer,
                          const struct mr_view *view, struct mr_size size,
                          const struct mr_variant *variant, const struct mr_monitor *monitor,
                          struct mr_error *error);

#endif
