/* One row of a panel, divided into cells by a list of columns. Lengths are in points. */
#ifndef MR_APP_UI_ROW_H
#define MR_APP_UI_ROW_H

#include <math.h>

#include "app/ui/theme.h"

/* The width of the last column, which takes what the others leave. */
#define MR_REST HUGE_VAL

struct mr_column {
    enum mr_align align;
    double width;        /* if negative: all the remaining width, minus that much */
    const char *heading; /* may be NULL */
};

/* A column, from its width and an optional heading. */
#define MR_LEFT(...)                                                                               \
    {                                                                                              \
        .align = MR_ALIGN_LEFT, __VA_ARGS__                                                        \
    }
#define MR_RIGHT(...)                                                                              \
    {                                                                                              \
        .align = MR_ALIGN_RIGHT, __VA_ARGS__                                                       \
    }

/* The two cells of a row whose `columns` is NULL. */
enum { MR_LEFT_END, MR_RIGHT_END };

struct mr_row {
    struct mr_draw_list *list;
    struct mr_box box;
    const struct mr_column *columns;
    double baseline;
    double x; /* where mr_row_append writes next */
};

/* A row that fills the box, with text of this font centred from top to bottom. */
struct mr_row mr_row_in(struct mr_draw_list *list, struct mr_box box, enum mr_font font,
                        const struct mr_column *columns);

struct mr_box mr_row_cell(const struct mr_row *row, size_t column);

/*
 * Writes in a cell. Left-aligned text that is too long is cut short with …; other text runs into
 * the next cell. Bytes that are not UTF-8 are replaced.
 */
void mr_row_text(const struct mr_row *row, size_t column, enum mr_font font, uint32_t colour,
                 const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Writes after the text that was last appended, ignoring the columns. */
#define mr_row_append(row, font, colour, ...)                                                      \
    ((row)->x += mr_draw_text((row)->list, (row)->x, (row)->baseline,                              \
                              (struct mr_style){font, colour, MR_ALIGN_LEFT}, __VA_ARGS__))

/* A speed-up, dimmed and with a ~ if `rough` (see mr_ratio_is_rough). Writes nothing for 0. */
void mr_row_speedup(const struct mr_row *row, size_t column, double speedup, bool rough);

/* A thin bar under the text, from this column on. A `share` past 1 ends in dots. */
void mr_row_bar(const struct mr_row *row, size_t column, double share, uint32_t colour);

/* The row's box, widened into the panel's padding. This is what lights up and takes clicks. */
struct mr_box mr_row_band(const struct mr_row *row);
void mr_row_highlight(const struct mr_row *row, uint32_t colour);

#endif
