/* Paints a draw list into a PNG, with no window or GL. */
#ifndef MR_APP_UI_PNG_CANVAS_H
#define MR_APP_UI_PNG_CANVAS_H

#include "render/picture/draw_list.h"
#include "render/place/view.h"
#include "render/support/output_file.h"

/*
 * Paints the lists one below the other, each of `size` points, at two pixels to a point. The caller
 * must then commit `output`.
 */
bool mr_png_canvas_write(const struct mr_draw_list *lists, size_t count, struct mr_size size,
                         struct mr_output *output, struct mr_error *error);

#endif
