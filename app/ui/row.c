#include "app/ui/row.h"

#include <glib.h>

#include "app/support/number_format.h"

struct mr_row mr_row_in(struct mr_draw_list *list, struct mr_box box, enum mr_font font,
                        const struct mr_column *columns)
{
    static const struct mr_column ends[] = {MR_LEFT(MR_REST), MR_RIGHT(MR_REST)};
    double half_capital = font == MR_FONT_SMALL ? 4 : font == MR_FONT_TITLE ? 6 : 5;
    return (struct mr_row){list, box, columns ? columns : ends,
                           box.y + floor(box.height / 2) + half_capital, box.x};
}

struct mr_box mr_row_cell(const struct mr_row *row, size_t column)
{
    struct mr_box cell = {row->box.x, row->box.y, 0, row->box.height};
    for (size_t i = 0; i <= column; i++) {
        cell.x += cell.width;
        double spare = row->box.x + row->box.width - cell.x;
        double width = row->columns[i].width;
        cell.width = width < 0 ? fmax(spare + width, 0) : fmin(width, spare);
    }
    return cell;
}

void mr_row_text(const struct mr_row *row, size_t column, enum mr_font font, uint32_t colour,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    struct mr_box cell = mr_row_cell(row, column);
    struct mr_style style = {font, colour, row->columns[column].align};
    mr_draw_text_within(row->list, cell.x + cell.width * (int)style.align / 2, row->baseline, style,
                        style.align == MR_ALIGN_LEFT ? cell.width : MR_REST, text);
}

void mr_row_speedup(const struct mr_row *row, size_t column, double speedup, bool rough)
{
    if (speedup > 0) {
        mr_row_text(row, column, MR_FONT_BODY, rough ? MR_INK_FAINT : MR_INK, "%s",
                    mr_format_speedup(speedup, rough).text);
    }
}

void mr_row_bar(const struct mr_row *row, size_t column, double share, uint32_t colour)
{
    struct mr_box bar = {mr_row_cell(row, column).x, row->baseline + 5, 0, 4};
    bar.width = row->box.x + row->box.width - bar.x;
    if (share > 1) {
        for (int dot = 0; dot < 3; dot++) {
            mr_draw_box(row->list, (struct mr_box){bar.x + bar.width - 4, bar.y, 4, 4}, 1, colour);
            bar.width -= 7;
        }
    } else {
        mr_draw_box(row->list, bar, 2, MR_TRACK);
    }
    if (share > 0) {
        bar.width = fmax(bar.width * fmin(share, 1), 3);
        mr_draw_box(row->list, bar, 2, colour);
    }
}

struct mr_box mr_row_band(const struct mr_row *row)
{
    return (struct mr_box){row->box.x - MR_PADDING / 2, row->box.y, row->box.width + MR_PADDING,
                           row->box.height};
}

void mr_row_highlight(const struct mr_row *row, uint32_t colour)
{
    mr_draw_box(row->list, mr_row_band(row), 6, mr_theme_fade(colour, 0x1C));
}
