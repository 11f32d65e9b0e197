#include "app/ui/panel.h"

#include <glib.h>

#include "app/measure/report.h"
#include "kernels/portable.h"

#define RADIUS 10.0
#define INSET 12.0 /* above the first row and below the last */

static double line_height(enum mr_font font)
{
    return font == MR_FONT_SMALL ? 16 : font == MR_FONT_TITLE ? 25 : MR_LINE;
}

struct mr_panel mr_panel_begin(struct mr_draw_list *list, double x, double y, double width)
{
    struct mr_panel panel = {list, x + MR_PADDING, width - 2 * MR_PADDING, y + INSET,
                             .bottom = MR_REST};
    struct mr_box face = {x, y, width, 0};
    panel.edge = mr_draw_box(list, mr_theme_grow(face, 1), RADIUS + 1, MR_EDGE);
    panel.face = mr_draw_box(list, face, RADIUS, 0x080A12F0U);
    return panel;
}

void mr_panel_resize(struct mr_panel *panel, double width, double height)
{
    panel->face->width = width;
    panel->face->height = height;
    *panel->edge = mr_theme_grow(*panel->face, 1);
}

void mr_panel_end(struct mr_panel *panel)
{
    mr_panel_resize(panel, panel->face->width, panel->y + INSET - 1 - panel->face->y);
}

static struct mr_row next_row(struct mr_panel *panel, double height, enum mr_font font,
                              const struct mr_column *columns)
{
    struct mr_box box = {panel->left, panel->y, panel->width, height};
    panel->y += height;
    return mr_row_in(panel->list, box, font, columns);
}

struct mr_row mr_panel_row(struct mr_panel *panel, double height, const struct mr_column *columns)
{
    return next_row(panel, height, MR_FONT_BODY, columns);
}

struct mr_row mr_panel_line(struct mr_panel *panel, enum mr_font font,
                            const struct mr_column *columns)
{
    return next_row(panel, line_height(font), font, columns);
}

struct mr_row mr_panel_bar_row(struct mr_panel *panel, double height,
                               const struct mr_column *columns)
{
    struct mr_row row = mr_panel_row(panel, height, columns);
    row.baseline = row.box.y + 16;
    return row;
}

struct mr_panel mr_panel_column(const struct mr_panel *panel, const struct mr_column *columns,
                                size_t column)
{
    struct mr_panel copy = *panel;
    struct mr_row rest = mr_panel_row(&copy, mr_panel_room(panel), columns);
    return mr_panel_in(panel->list, mr_row_cell(&rest, column));
}

void mr_panel_join(struct mr_panel *panel, const struct mr_panel *column)
{
    panel->y = fmax(panel->y, column->y);
}

void mr_panel_rule(struct mr_panel *panel)
{
    struct mr_box line = {panel->left, panel->y + ceil(MR_RULE_HEIGHT / 2), panel->width, 1};
    mr_draw_box(panel->list, line, 0, MR_TRACK);
    panel->y += MR_RULE_HEIGHT;
}

struct mr_row mr_panel_title(struct mr_panel *panel, const char *title)
{
    struct mr_row row = mr_panel_line(panel, MR_FONT_TITLE, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_TITLE, MR_INK, "%s", title);
    return row;
}

struct mr_row mr_panel_headings(struct mr_panel *panel, const struct mr_column *columns)
{
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, columns);
    for (size_t i = 0; i == 0 || columns[i - 1].width < MR_REST; i++) {
        if (columns[i].heading) {
            mr_row_text(&row, i, MR_FONT_SMALL, MR_INK_FAINT, "%s", columns[i].heading);
        }
    }
    mr_panel_gap(panel, MR_GAP / 2);
    return row;
}

/* Where the first line ends: at a space if there is one, or else after `columns` characters. */
static const char *line_end(const char *text, size_t columns)
{
    const char *space = NULL;
    for (size_t column = 0; *text && column < MR_MAX(columns, (size_t)1); column++) {
        mr_utf8_next(&text);
        space = *text == ' ' ? text : space;
    }
    return *text && space ? space : text;
}

double mr_panel_paragraph_height(double width, enum mr_font font, const char *text)
{
    double height = 0;
    while (*text) {
        text = line_end(text, (size_t)(width / mr_font_advance(font)));
        text += *text == ' ';
        height += line_height(font);
    }
    return height;
}

void mr_panel_paragraph(struct mr_panel *panel, enum mr_font font, uint32_t colour,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *whole = g_utf8_make_valid(bytes, -1);
    size_t columns = (size_t)(fmax(panel->width, 0) / mr_font_advance(font));
    for (const char *text = whole; *text && mr_panel_room(panel) >= line_height(font);) {
        struct mr_row row = mr_panel_line(panel, font, NULL);
        bool is_cut = *line_end(text, columns) && mr_panel_room(panel) < line_height(font);
        const char *end = line_end(text, columns - is_cut);
        mr_row_append(&row, font, colour, "%.*s%s", (int)(end - text), text, is_cut ? "…" : "");
        text = end + (*end == ' ');
    }
}

void mr_panel_label(struct mr_draw_list *list, struct mr_box box, uint32_t fill, enum mr_font font,
                    uint32_t colour, const char *text)
{
    mr_draw_box(list, box, 6, fill);
    struct mr_row row =
        mr_row_in(list, box, font, &(struct mr_column){MR_ALIGN_CENTRE, .width = MR_REST});
    mr_row_text(&row, 0, font, colour, "%s", text);
}

void mr_panel_sampling(struct mr_panel *panel, const struct mr_measurement *control)
{
    size_t samples = control->time.samples;
    if (!control->card_is_shared && samples >= MR_FEWEST_SAMPLES) {
        mr_panel_note(panel, MR_INK_FAINT, "Verdicts rest on %zu samples of each kernel.", samples);
    }
    mr_panel_doubts(panel, control);
}

void mr_panel_doubts(struct mr_panel *panel, const struct mr_measurement *control)
{
    size_t samples = control->time.samples;
    if (control->card_is_shared) {
        mr_panel_note(panel, MR_INK_WARNING, MR_SHARED_CARD_NOTE);
    } else if (samples > 0 && samples < MR_FEWEST_SAMPLES) {
        mr_panel_note(panel, MR_INK_WARNING,
                      "No verdicts: they need %d samples, and only %zu fitted.", MR_FEWEST_SAMPLES,
                      samples);
    }
    mr_panel_note(panel, MR_INK_WARNING, "%s", mr_report_throttle_note(control->clock).text);
}

void mr_panel_twin(struct mr_panel *panel, const char *name, const char *twin)
{
    if (twin) {
        mr_panel_note(panel, MR_INK_WARNING, "%s is the same machine code as %s", name, twin);
    }
}

double mr_panel_full_bar_ms(double *times_ms, size_t count)
{
    mr_summarize(times_ms, count);
    for (; count > 0 && times_ms[0] <= 0; count--) {
        times_ms++;
    }
    return count ? fmin(times_ms[count - 1], 2 * times_ms[count / 2]) : 0;
}
