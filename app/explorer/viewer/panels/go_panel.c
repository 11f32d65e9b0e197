/* G: the line, what its text is understood as, and the names that match it. */
#include <ctype.h>

#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/panels/panels.h"

#define FIELD_HEIGHT 34.0
#define ROW_HEIGHT 24.0
#define ACCENT MR_INK_WARNING

/* The part that has the cursor, with line breaks made visible. */
static void draw_text_line(struct mr_panel *panel, const struct mr_text_line *line, double baseline)
{
    double left = panel->left + 10;
    double advance = mr_font_advance(MR_FONT_BODY);
    size_t room = (size_t)fmin(fmax((panel->right - 10 - left) / advance, 4), 120);
    const char *text = mr_text_line_text(line);
    const char *cursor = text + line->cursor;
    const char *at = cursor;
    size_t before = room - MR_MIN(strnlen(cursor, room), room / 4);
    for (size_t columns = 0; at > text && columns + 2 < before;) {
        do {
            at--;
        } while (at > text && (*at & 0xC0) == 0x80);
        columns += mr_character_columns(mr_utf8_next(&(const char *){at}));
    }
    char shown[1024];
    char *end = stpcpy(shown, at > text ? "…" : "");
    size_t columns = at > text;
    size_t cursor_column = columns;
    while (*at && columns + 1 < room && end + 8 < shown + sizeof shown) {
        const char *start = at;
        uint32_t character = mr_utf8_next(&at);
        end = character == '\n' ? stpcpy(end, "↵") : mempcpy(end, start, (size_t)(at - start));
        columns += mr_character_columns(character);
        cursor_column = at <= cursor ? columns : cursor_column;
    }
    stpcpy(end, *at ? "…" : "");
    struct mr_box mark = {left + (double)cursor_column * advance, baseline - 14, 2, 19};
    if (line->is_selected) {
        mark = (struct mr_box){left - 2, mark.y, (double)columns * advance + 4, mark.height};
    }
    mr_draw_box(panel->list, mark, 1, line->is_selected ? 0x59B8FF60U : ACCENT);
    mr_draw_text(panel->list, left, baseline, MR_STYLE(BODY, MR_INK, LEFT), "%s", shown);
}

static void draw_matches(struct mr_panel *panel, const struct mr_go_line *go)
{
    mr_panel_rule(panel);
    panel->y += 4;
    for (size_t i = 0; i < go->match_count; i++) {
        struct mr_box row = {panel->left - 8, panel->y, panel->right - panel->left + 16,
                             ROW_HEIGHT};
        if (mr_panels_target(panel->list, row, mr_place_actions_go, (int)i) || i == go->chosen) {
            mr_panel_highlight(panel, ROW_HEIGHT, i == go->chosen ? ACCENT : MR_INK);
        }
        mr_draw_text_within(panel->list, panel->left, panel->y + 17,
                            MR_STYLE(BODY, i == go->chosen ? MR_INK : MR_INK_SOFT, LEFT),
                            row.width - 100, go->matches[i].name);
        mr_draw_text(panel->list, panel->right, panel->y + 17, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT),
                     go->matches[i].is_kept ? "kept" : "built in");
        panel->y += ROW_HEIGHT;
    }
    panel->y -= 6;
}

static void draw_sentence(struct mr_panel *panel, uint32_t colour, struct mr_error text)
{
    text.message[0] = (char)toupper((unsigned char)text.message[0]);
    mr_panel_paragraph(panel, MR_STYLE(BODY, colour, LEFT), text.message);
}

static void draw_preview(struct mr_panel *panel, const struct mr_go_line *go)
{
    if (go->problem.message[0]) {
        draw_sentence(panel, MR_INK_BAD, go->problem);
    } else if (go->is_understood) {
        panel->y += MR_LINE;
        mr_draw_text_within(panel->list, panel->left, panel->y, MR_STYLE(BOLD, MR_INK_GOOD, LEFT),
                            panel->right - panel->left, go->source);
        mr_panel_paragraph(panel, MR_STYLE(BODY, MR_INK_SOFT, LEFT), go->said.text);
        draw_sentence(panel, MR_INK_WARNING, go->location.warning);
    } else {
        mr_panel_paragraph(panel, MR_STYLE(BODY, MR_INK_FAINT, LEFT),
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
    panel.y += 22;
    mr_draw_text(list, panel.left, panel.y, MR_STYLE(TITLE, MR_INK, LEFT),
                 go->renames ? "Rename" : "Go to");
    panel.y += 12;
    struct mr_box field = {panel.left, panel.y, panel.right - panel.left, FIELD_HEIGHT};
    mr_draw_box(list, field, 7, mr_theme_fade(ACCENT, 0x90));
    mr_draw_box(list, (struct mr_box){field.x + 1, field.y + 1, field.width - 2, field.height - 2},
                6, 0x12151FFFU);
    draw_text_line(&panel, &go->line, panel.y + 22);
    panel.y += FIELD_HEIGHT + 6;
    draw_preview(&panel, go);
    struct mr_box upper = *panel.face;
    upper.height = panel.y - upper.y;
    mr_panels_target(list, upper, NULL, 0);
    if (go->match_count > 1) {
        draw_matches(&panel, go);
    }
    mr_panel_rule(&panel);
    panel.y += 4;
    mr_key_list_draw(&panel, MR_PANEL_LINE);
    mr_panel_end(&panel);
}
