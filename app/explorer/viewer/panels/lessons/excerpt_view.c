#include "app/explorer/viewer/panels/lessons/excerpt_view.h"

#include <string.h>

#include "kernels/portable.h"

#define SHORT_ROW 14.0
#define SHORT_INDENT 2.0 /* points to a column */

/* Indentation is drawn at half its width, and takes at most a third of a row. */
static double indent_of(const struct mr_excerpt_line *line, double width, bool is_continued)
{
    return fmin((line->indent + (is_continued ? 8 : 0)) * mr_font_advance(MR_FONT_SMALL) / 2,
                floor(width / 3));
}

/* Where the row that begins at byte `start` ends: after a space if it can. */
static size_t row_end(const struct mr_excerpt_line *line, size_t start, double width)
{
    double columns = (width - indent_of(line, width, start > 0)) / mr_font_advance(MR_FONT_SMALL);
    const char *end = line->text + start;
    const char *space = NULL;
    for (const char *next = end; *next; end = next) {
        space = *next == ' ' ? next + 1 : space;
        columns -= (double)mr_character_columns(mr_utf8_next(&next));
        if (columns < 0 && end > line->text + start) {
            return (size_t)((space ? space : end) - line->text);
        }
    }
    return (size_t)(end - line->text);
}

static double width_between(const struct mr_draw_list *list, const char *text, size_t from,
                            size_t to)
{
    g_autofree char *part = g_strndup(text + from, to - from);
    return (double)mr_utf8_length(part) * mr_font_advance_pixels(MR_FONT_SMALL, list->scale) /
           list->scale;
}

/* Draws the bytes from `start` to `end`. A lone brace is dimmed, and never marked. */
static void draw_row(struct mr_panel *panel, const struct mr_excerpt_line *line, size_t start,
                     size_t end, double indent, double height, uint32_t tint)
{
    struct mr_box box = mr_panel_row(panel, height, NULL).box;
    box.x += indent;
    box.width -= indent;
    bool is_brace = strspn(line->text, "{}") == strlen(line->text);
    size_t from = MR_MAX(start, (size_t)line->from);
    size_t to = MR_MIN(end, (size_t)line->to);
    if (from < to && !is_brace) {
        bool is_whole = line->from == 0 && !line->text[line->to];
        double left = fmin(width_between(panel->list, line->text, start, from), box.width);
        double width = fmin(width_between(panel->list, line->text, from, to), box.width - left);
        mr_draw_box(panel->list,
                    (struct mr_box){box.x + left - 2, box.y + 0.5, width + 4, box.height - 1}, 3,
                    mr_theme_fade(tint, is_whole ? 0x30 : 0x68));
    }
    struct mr_row row = mr_row_in(panel->list, box, MR_FONT_SMALL, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL,
                line->is_pragma ? MR_INK_WARNING
                : is_brace      ? MR_INK_FAINT
                                : MR_INK,
                "%.*s", (int)(end - start), line->text + start);
}

void mr_excerpt_view_draw(struct mr_panel *panel, const struct mr_excerpt_line *line, uint32_t tint)
{
    for (size_t start = 0; line->text[start] && mr_panel_room(panel) >= MR_EXCERPT_ROW;) {
        size_t end = row_end(line, start, panel->width);
        draw_row(panel, line, start, end - (line->text[end - 1] == ' '),
                 indent_of(line, panel->width, start > 0), MR_EXCERPT_ROW, tint);
        start = end;
    }
}

void mr_excerpt_view_draw_short(struct mr_panel *panel, const struct mr_excerpt_line *line,
                                uint32_t tint)
{
    draw_row(panel, line, 0, strlen(line->text), SHORT_INDENT * line->indent, SHORT_ROW, tint);
}

size_t mr_excerpt_view_hidden(const struct mr_excerpt *excerpt, double width, double height)
{
    for (size_t hidden = excerpt->count; hidden > 0; hidden--) {
        const struct mr_excerpt_line *line = &excerpt->lines[hidden - 1];
        for (size_t start = 0; line->text[start]; start = row_end(line, start, width)) {
            height -= MR_EXCERPT_ROW;
        }
        if (height < 0) {
            return MR_MIN(hidden, excerpt->count - 1);
        }
    }
    return 0;
}
