/*
 * The table of the panels that keys open and close, and which of them are open. A panel is one row
 * here, a file in panels/ that defines its `draw`, and a key in actions/.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_OPEN_PANELS_H
#define MR_APP_EXPLORER_VIEWER_STATE_OPEN_PANELS_H

#include <stdbool.h>

#define MR_TIMING_PANEL_WIDTH 460.0 /* in points */
#define MR_WIDE_PANEL_WIDTH 720.0

#define MR_PANEL_BIT(name) (1U << MR_PANEL_##name)

/*
 * Of the open panels, Esc closes the earliest in this table. A panel hides later ones on its side
 * of the window. The timing panel has the left side while no other panel there is open.
 */
#define MR_PANELS(X)                                                                               \
    X(LINE, mr_go_panel_draw, .width = 680, .covers = true)                                        \
    X(PLACES, mr_gallery_panel_draw, .covers = true, .stops_frames = true)                         \
    X(SAVE, mr_save_panel_draw, .width = 440, .height = 400, .stops_frames = true)                 \
    X(HELP, mr_help_panel_draw, .width = 772, .height = 556)                                       \
    X(CODE, mr_code_panel_draw, .width = MR_WIDE_PANEL_WIDTH, .height = 552, .least_height = 420,  \
      .closes = MR_PANEL_BIT(HELP))                                                                \
    X(CHOLESKY, mr_cholesky_panel_draw, .width = MR_WIDE_PANEL_WIDTH, .height = 552,               \
      .stops_frames = true,                                                                        \
      .closes = MR_PANEL_BIT(HELP) | MR_PANEL_BIT(PAIR) | MR_PANEL_BIT(DIAL))                      \
    X(DIAL, mr_dial_panel_draw, .width = 580, .least_height = 420, .on_left = true,                \
      .closes = MR_PANEL_BIT(HELP) | MR_PANEL_BIT(CHOLESKY) | MR_PANEL_BIT(PAIR))                  \
    X(PAIR, mr_unequal_pair_panel_draw, .width = MR_TIMING_PANEL_WIDTH, .on_left = true,           \
      .closes = ~0U)                                                                               \
    X(USER, mr_user_panel_draw, .width = MR_TIMING_PANEL_WIDTH, .least_height = 440,               \
      .on_left = true, .closes = MR_PANEL_BIT(HELP) | MR_PANEL_BIT(CHOLESKY) | MR_PANEL_BIT(PAIR))

#define MR_PANEL_ID(name, ...) MR_PANEL_##name,
enum mr_panel_id { MR_PANEL_NONE, MR_PANELS(MR_PANEL_ID) MR_PANEL_COUNT };

struct mr_panel_type {
    const char *name;
    double width, height; /* in points; a height of 0 means the default */
    double least_height;  /* at large text sizes, for a panel that can leave things out */
    bool on_left;
    bool covers;       /* it takes the whole window, and hides the panels at the sides */
    bool stops_frames; /* live frames stop while it is open, to free the worker */
    unsigned closes;   /* the other panels that its key closes */
};

extern const struct mr_panel_type mr_panel_types[MR_PANEL_COUNT];

/* To open or close one, see mr_state_show_panel. */
struct mr_open_panels {
    bool timing_shown;
    bool compact; /* the timing panel is a strip of one line */
    bool shows_details;
    bool open[MR_PANEL_COUNT];
    enum mr_panel_id typing;     /* while this panel is open, it takes all keys and typed text */
    double pointer_x, pointer_y; /* in drawable pixels; 0 while it is outside the window */
    double covered_pixels;       /* the width that the left-hand panel hides */
    double text_scale;           /* that the user has asked for; 0 is the same as 1 */
};

/* The first open panel, and the next on one side. Both give MR_PANEL_NONE if there is none. */
enum mr_panel_id mr_open_panels_first(const struct mr_open_panels *panels);
enum mr_panel_id mr_open_panels_next(const struct mr_open_panels *panels, enum mr_panel_id after,
                                     bool on_left);

bool mr_open_panels_stop_frames(const struct mr_open_panels *panels);

#endif
