/* Panels turn the state into a draw list. `screen` is the window, in points. */
#ifndef MR_APP_VIEWER_PANELS_H
#define MR_APP_VIEWER_PANELS_H

#include "app/viewer/state.h"
#include "app/viewer/theme.h"

#define MR_TIMING_PANEL_WIDTH 428.0

/* Pixels to a point: larger on dense or large screens, and smaller where the panels would not fit.
 */
double mr_panels_scale(struct mr_size size, double density);

/* All that the state shows, but for its notice. */
void mr_panels_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen);

void mr_panel_timing(struct mr_draw_list *list, const struct mr_state *state);
void mr_panel_help(struct mr_draw_list *list, struct mr_box screen);
void mr_panel_notice(struct mr_draw_list *list, const char *notice, struct mr_box screen);

/* The timing panel's sections. */
void mr_section_kernels(struct mr_card *card, const struct mr_state *state);
void mr_section_frames(struct mr_card *card, const struct mr_state *state);
void mr_section_place(struct mr_card *card, const struct mr_camera *camera);

#endif
