/*
 * Lays out one panel as a draw list, from the top down: its frame, text and bars. It needs no
 * window. Lengths are in points.
 */
#ifndef MR_APP_UI_PANEL_H
#define MR_APP_UI_PANEL_H

#include "app/measure/trial.h"
#include "app/ui/theme.h"

#define MR_LONG_BAR_NOTE "▪▪▪ off the scale"
#define MR_RULE_HEIGHT 13.0

/* A panel being laid out from the top down. `y` is the bottom of what it holds so far. */
struct mr_panel {
    struct mr_draw_list *list;
    double left, right, y;
    struct mr_box *edge, *face;
    double bottom; /* that paragraphs stop at; 0 for none */
};

/* Dark and nearly opaque, so that text is legible over any picture. */
struct mr_panel mr_panel_begin(struct mr_draw_list *list, double x, double y, double width);
void mr_panel_end(struct mr_panel *panel);

static inline bool mr_panel_has_room(const struct mr_panel *panel, double height)
{
    return panel->bottom == 0 || panel->y + height <= panel->bottom;
}

void mr_panel_rule(struct mr_panel *panel);

/* Text wrapped to the panel's width, and cut short with … at its bottom. */
void mr_panel_paragraph(struct mr_panel *panel, struct mr_style style, const char *text);

/* Tints the row that begins at `y`. */
void mr_panel_highlight(struct mr_panel *panel, double height, uint32_t colour);

/* Right-aligned; dimmed and marked if it is `rough`; nothing for 0. */
void mr_panel_speedup(struct mr_panel *panel, double right, double baseline, double speedup,
                      bool rough);

/* Lines on what a race's verdicts rest on: the samples, a shared card, a throttled clock. */
void mr_panel_sampling(struct mr_panel *panel, const struct mr_measurement *control);

/* A line that says two kernels are the same machine code; nothing if `twin` is NULL. */
void mr_panel_twin(struct mr_panel *panel, const char *name, const char *twin);

/* The time that fills a bar: the longest, unless that would flatten the rest. It sorts them. */
double mr_panel_full_bar_ms(double *times_ms, size_t count);

/* A thin bar, filled from the left by `share`. Past 1 it breaks up into dots at its end. */
void mr_panel_bar(struct mr_panel *panel, double left, double top, double share, uint32_t colour);

/* The text, cut short with … if it has more characters than that. */
struct mr_clipped_text {
    char text[256];
};
struct mr_clipped_text mr_panel_clip(const char *text, size_t columns);

/* The lines that mr_panel_paragraph makes of a text. */
size_t mr_panel_wrapped_lines(const char *text, size_t columns);

#endif
