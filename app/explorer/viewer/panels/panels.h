/*
 * Places the open panels, and turns the state into a draw list. This needs no window, and changes
 * nothing. `screen` is the window, in points.
 */
#ifndef MR_APP_EXPLORER_VIEWER_PANELS_PANELS_H
#define MR_APP_EXPLORER_VIEWER_PANELS_PANELS_H

#include "app/explorer/viewer/actions/actions.h"
#include "app/ui/button.h"

/* Pixels to a point: more on dense or large screens, and fewer if the panels would not fit. */
double mr_panels_scale(const struct mr_state *state);

/* Where the code panel goes at this scale. The width is 0 while the panel is hidden. */
struct mr_box mr_panels_code_room(const struct mr_state *state, double scale);

/* The width that the left-hand panel hides, from the window's left edge. */
double mr_panels_covered_pixels(const struct mr_state *state);

/* Draws every panel that is in sight. The notice is drawn apart, as screenshots leave it out. */
void mr_panels_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen);

/* Makes a click in the box run the action. True if the pointer is in it, so it should light up. */
static inline bool mr_panels_target(struct mr_draw_list *list, struct mr_box box,
                                    mr_action_function *run, int value)
{
    return mr_draw_add_target(
        list, (struct mr_draw_target){.box = box, .action = (void (*)(void))run, .value = value});
}

/* The same for a whole row, which is lit while the pointer is on it. */
static inline bool mr_panels_row_target(const struct mr_row *row, mr_action_function *run,
                                        int value)
{
    bool is_pointed = mr_panels_target(row->list, mr_row_band(row), run, value);
    if (is_pointed) {
        mr_row_highlight(row, MR_INK_FAINT);
    }
    return is_pointed;
}

/* Writes a panel's title, with a button that closes it. Returns the rest of the title's row. */
struct mr_row mr_panels_title(struct mr_panel *panel, enum mr_panel_id id, const char *title);

/* Lays the panels out afresh, in a list that lasts until the next call. Main thread only. */
const struct mr_draw_list *mr_panels_lay_out(const struct mr_state *state);

/* What the pointer is on, by laying the panels out afresh. Main thread only. */
struct mr_draw_target mr_panels_pointed_target(const struct mr_state *state);

/* A drawer starts at the top left of `room`, and fills its width. */
typedef void mr_panel_drawer(struct mr_draw_list *list, const struct mr_state *state,
                             struct mr_box room);
#define MR_PANEL_DECLARATION(name, draw, ...) mr_panel_drawer draw;
MR_PANELS(MR_PANEL_DECLARATION)
mr_panel_drawer mr_timing_panel_draw, mr_timing_strip_draw;

/* How far the code panel can scroll in this room. */
struct mr_code_fit mr_code_panel_fit(const struct mr_state *state, struct mr_box room);
double mr_kernel_rows_height(const struct mr_state *state);

/* The main panel's height with its rows closest together, and without details if text is large. */
double mr_timing_panel_least_height(const struct mr_state *state);

/* The scale of the row of buttons. No panel changes it, so the buttons stay under the pointer. */
double mr_toolbar_scale(const struct mr_state *state);
struct mr_box mr_toolbar_box(const struct mr_state *state, struct mr_box screen);
void mr_toolbar_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen);

/* With the panels hidden, the row has one more button, which brings them back. */
bool mr_toolbar_is_alone(const struct mr_open_panels *panels);

/* Whether no open panel takes the right-hand side. Only then are the inset and orbit shown. */
bool mr_panels_right_is_free(const struct mr_state *state);
mr_panel_drawer mr_inset_panel_draw, mr_inset_buttons_draw, mr_orbit_panel_draw;

/* The height that the inset takes from the main panel's room, if it stands under that panel. */
double mr_inset_panel_taken_height(const struct mr_state *state, struct mr_box screen);

/* The inset's picture, in drawable pixels. The box is empty while the inset is out of sight. */
struct mr_box mr_inset_panel_pixels(const struct mr_state *state);

/* These go on the picture, beneath the panels: the mark of c, and the pointer's orbit. */
void mr_inset_mark_draw(struct mr_draw_list *list, struct mr_point at);
mr_panel_drawer mr_orbit_path_draw;

/* Tells the grid how many tiles the window has room for. */
void mr_gallery_panel_fit(struct mr_state *state);

/* Where an export's progress goes: beside the row of buttons, or above it in a narrow window. */
struct mr_box mr_export_progress_box(const struct mr_state *state, struct mr_box screen);

/* Draws nothing unless an export is running. */
void mr_export_progress_draw(struct mr_draw_list *list, const struct mr_state *state,
                             struct mr_box screen);

/* Draws an export's progress, the notice and the hover text, over the panels. */
void mr_messages_draw(struct mr_draw_list *list, const struct mr_state *state,
                      struct mr_box screen);

/* The panels' sections. */
void mr_activity_draw(const struct mr_row *title, const struct mr_state *state);
void mr_key_list_draw(struct mr_panel *panel, enum mr_panel_id where);
void mr_coordinates_draw_c(const struct mr_row *row, size_t column, struct mr_julia c);
void mr_kernel_rows_draw(struct mr_panel *panel, const struct mr_state *state);
void mr_user_times_draw(struct mr_panel *panel, const struct mr_state *state);

#endif
