/* The "Go to" box (key G): the typed line, what it is understood as, and the matching names. */
#include <glib.h>

#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/panels/panels.h"

#define FIELD_HEIGHT 34.0
#define ROW_HEIGHT 24.0
#define ACCENT MR_INK_WARNING

/* Shows the part of the line that has the cursor, with line breaks made visible. */
static void draw_field(struct mr_panel *panel, const struct mr_text_line *line)
{
    static const struct mr_column padded[] = {MR_LEFT(10), MR_LEFT(-10), MR_LEFT(MR_REST)};
    struct mr_row row = mr_panel_row(panel, FIELD_HEIGHT, padded);
    mr_draw_box(panel->list, row.box, 7, mr_theme_fade(ACCENT, 0x90));
    mr_draw_box(panel->list, mr_theme_grow(row.box, -1), 6, 0x12151FFFU);
    struct mr_box cell = mr_row_cell(&row, 1);
    double advance = mr_font_advance(MR_FONT_BODY);
    size_t room = (size_t)fmin(fmax(cell.width / advance, 4), 120);
    const char *text = mr_text_line_text(line);
    const char *cursor = text + line->cursor;
    const char *at = cursor;
    size_t before = room - MR_MIN(strnlen(cursor, room), room / 4);
    for (size_t columns = 0; at > text && columns + 2 < before;) {
        const char *previous = g_utf8_find_prev_char(text, at);
        at = previous ? previous : text;
        columns += mr_character_columns(mr_utf8_next(&(const char *){at}));
    }
    g_autoptr(GString) shown = g_string_new(at > text ? "…" : "");
    size_t columns = at > text;
    size_t cursor_column = columns;
    while (*at && columns + 1 < room) {
        uint32_t character = mr_utf8_next(&at);
        g_string_append_unichar(shown, character == '\n' ? U'↵' : character);
        columns += mr_character_columns(character);
        cursor_column = at <= cursor ? columns : cursor_column;
    }
    struct mr_box mark = {cell.x + (double)cursor_column * advance, row.baseline - 14, 2, 19};
    if (line->is_selected) {
        mark = (struct mr_box){cell.x - 2, mark.y, (double)columns * advance + 4, mark.height};
    }
    mr_draw_box(panel->list, mark, 1, line->is_selected ? 0x59B8FF60U : ACCENT);
    mr_row_text(&row, 1, MR_FONT_BODY, MR_INK, "%s%s", shown->str, *at ? "…" : "");
}

static void draw_matches(struct mr_panel *panel, const struct mr_go_line *go)
{
    mr_panel_rule(panel);
    static const struct mr_column columns[] = {MR_LEFT(-84), MR_RIGHT(MR_REST)};
    for (size_t i = 0; i < go->match_count; i++) {
        struct mr_row row = mr_panel_row(panel, ROW_HEIGHT, columns);
        if (mr_panels_target(panel->list, mr_row_band(&row), mr_place_actions_go, (int)i) ||
            i == go->chosen) {
            mr_row_highlight(&row, i == go->chosen ? ACCENT : MR_INK);
        }
        mr_row_text(&row, 0, MR_FONT_BODY, i == go->chosen ? MR_INK : MR_INK_SOFT, "%s",
                    go->matches[i].name);
        mr_row_text(&row, 1, MR_FONT_SMALL, MR_INK_FAINT,
                    go->matches[i].is_kept ? "kept" : "built in");
    }
}

static void draw_sentence(struct mr_panel *panel, uint32_t colour, struct mr_error text)
{
    text.message[0] = g_ascii_toupper(text.message[0]);
    mr_panel_paragraph(panel, MR_FONT_BODY, colour, "%s", text.message);
}

static void draw_preview(struct mr_panel *panel, const struct mr_go_line *go)
{
    if (go->problem.message[0]) {
        draw_sentence(panel, MR_INK_BAD, go->problem);
    } else if (go->is_understood) {
        struct mr_row row = mr_panel_line(panel, MR_FONT_BOLD, NULL);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_BOLD, MR_INK_GOOD, "%s", go->source);
        mr_panel_paragraph(panel, MR_FONT_BODY, MR_INK_SOFT, "%s", go->said.text);
        draw_sentence(panel, MR_INK_WARNING, go->location.warning);
    } else {
        mr_panel_paragraph(panel, MR_FONT_BODY, MR_INK_FAINT, "%s",
                           go->renames ? "The name also works as a LOCATION on the command line."
                                       : "A name like seahorse, a file, or coordinates like "
                                         "-0.7436 + 0.1318i, zoom 1e4");
    }
}

void mr_go_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    const struct mr_go_line *go = &state->go;
    double width = fmin(mr_panel_types[MR_PANEL_LINE].width, room.width - 2 * MR_MARGIN);
    if (state->panels.open[MR_PANEL_PLACES]) {
        mr_draw_box(list, room, 0, 0x03040890U);
    }
    mr_panels_target(list, room, mr_place_actions_close, 0);
    struct mr_panel panel =
        mr_panel_begin(list, round((room.width - width) / 2), round(room.height / 6), width);
    mr_panel_title(&panel, go->renames ? "Rename" : "Go to");
    mr_panel_gap(&panel, MR_GAP);
    draw_field(&panel, &go->line);
    mr_panel_gap(&panel, 2.5 * MR_GAP);
    draw_preview(&panel, go);
    struct mr_box upper = *panel.face;
    upper.height = panel.y - upper.y;
    mr_panels_target(list, upper, NULL, 0);
    if (go->match_count > 1) {
        draw_matches(&panel, go);
    }
    mr_panel_rule(&panel);
    mr_panel_gap(&panel, MR_GAP);
    mr_key_list_draw(&panel, MR_PANEL_LINE);
    mr_panel_end(&panel);
}
