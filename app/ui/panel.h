/*
 * Lays out a panel from the top down, into a draw list, with no window. A panel declares its
 * columns once, and then asks for rows and gaps. Lengths are in points.
 *
 *     static const struct mr_column columns[] = {MR_LEFT(90), MR_RIGHT(MR_REST)};
 *     struct mr_row row = mr_panel_line(panel, MR_FONT_BODY, columns);
 *     mr_row_text(&row, 1, MR_FONT_BOLD, MR_INK, "%d", registers);
 */
#ifndef MR_APP_UI_PANEL_H
#define MR_APP_UI_PANEL_H

#include "app/measure/trial.h"
#include "app/ui/row.h"

#define MR_LONG_BAR_NOTE "▪▪▪ off the scale"
#define MR_RULE_HEIGHT 13.0

struct mr_panel {
    struct mr_draw_list *list;
    double left, width;
    double y;                   /* the top of the next row */
    double bottom;              /* paragraphs are cut short here */
    struct mr_box *edge, *face; /* of the frame, if it has one */
};

/* Begins a panel with a dark frame and no height limit. mr_panel_end fits the frame to the rows. */
struct mr_panel mr_panel_begin(struct mr_draw_list *list, double x, double y, double width);
void mr_panel_end(struct mr_panel *panel);

/* In place of mr_panel_end, gives the frame this size. */
void mr_panel_resize(struct mr_panel *panel, double width, double height);

/* A panel with no frame, which needs no mr_panel_end. */
static inline struct mr_panel mr_panel_in(struct mr_draw_list *list, struct mr_box box)
{
    return (struct mr_panel){list, box.x, box.width, box.y, box.y + box.height, NULL, NULL};
}

/* A panel within one column, from the next row down. mr_panel_join then moves past its rows. */
struct mr_panel mr_panel_column(const struct mr_panel *panel, const struct mr_column *columns,
                                size_t column);
void mr_panel_join(struct mr_panel *panel, const struct mr_panel *column);

/* The height that is left above the bottom. */
static inline double mr_panel_room(const struct mr_panel *panel)
{
    return panel->bottom - panel->y;
}

static inline void mr_panel_gap(struct mr_panel *panel, double height)
{
    panel->y += height;
}

void mr_panel_rule(struct mr_panel *panel);

/* The next row: of this height, of one line of this font, or with room for a bar under its text. */
struct mr_row mr_panel_row(struct mr_panel *panel, double height, const struct mr_column *columns);
struct mr_row mr_panel_line(struct mr_panel *panel, enum mr_font font,
                            const struct mr_column *columns);
struct mr_row mr_panel_bar_row(struct mr_panel *panel, double height,
                               const struct mr_column *columns);

/* These write a title, or the columns' headings, and return the row for the caller to add to. */
struct mr_row mr_panel_title(struct mr_panel *panel, const char *title);
struct mr_row mr_panel_headings(struct mr_panel *panel, const struct mr_column *columns);

/* Text wrapped to the panel's width; an empty text takes no room. A note is in the small font. */
void mr_panel_paragraph(struct mr_panel *panel, enum mr_font font, uint32_t colour,
                        const char *format, ...) __attribute__((format(printf, 4, 5)));
#define mr_panel_note(panel, ...) mr_panel_paragraph(panel, MR_FONT_SMALL, __VA_ARGS__)
double mr_panel_paragraph_height(double width, enum mr_font font, const char *text);

/* A rounded box with text in its middle. */
void mr_panel_label(struct mr_draw_list *list, struct mr_box box, uint32_t fill, enum mr_font font,
                    uint32_t colour, const char *text);

/* Notes on how far a race can be trusted: its samples, a shared card, a throttled clock. */
void mr_panel_sampling(struct mr_panel *panel, const struct mr_measurement *control);

/* The same, but only the warnings. */
void mr_panel_doubts(struct mr_panel *panel, const struct mr_measurement *control);

/* Notes that two kernels are the same machine code, unless `twin` is NULL. */
void mr_panel_twin(struct mr_panel *panel, const char *name, const char *twin);

/* The time that fills a bar: the longest, but at most twice the median. Sorts `times_ms`. */
double mr_panel_full_bar_ms(double *times_ms, size_t count);

#endif
