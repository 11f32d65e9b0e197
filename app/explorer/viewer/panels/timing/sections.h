/* The sections of the main panel, from the top down. Lengths are in points. */
#ifndef MR_APP_EXPLORER_VIEWER_PANELS_TIMING_SECTIONS_H
#define MR_APP_EXPLORER_VIEWER_PANELS_TIMING_SECTIONS_H

#include "app/explorer/viewer/panels/panels.h"

#define MR_LEAST_ROW_HEIGHT 24.0

size_t mr_kernel_rows_count(const struct mr_state *state);
void mr_kernel_rows_draw_at(struct mr_panel *panel, const struct mr_state *state,
                            double row_height);

/* Warnings bear on the verdicts, so unlike the other notes they show with "details" folded too. */
void mr_timing_notes_draw_warnings(struct mr_panel *panel, const struct mr_state *state);
void mr_timing_notes_draw_details(struct mr_panel *panel, const struct mr_state *state);

/* The graph has a caption of one line, and then bars of this height. */
void mr_frame_graph_draw(struct mr_panel *panel, const struct mr_state *state, double height);
void mr_frame_graph_draw_stages(struct mr_panel *panel, const struct mr_state *state);

/* The first writes the zoom at the row's right end. The second takes three lines. */
void mr_coordinates_draw_zoom(const struct mr_row *row, const struct mr_camera *camera);
void mr_coordinates_draw(struct mr_panel *panel, const struct mr_camera *camera);

#endif
