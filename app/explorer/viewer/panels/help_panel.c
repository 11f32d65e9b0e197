/* H: the keys by task, from the table of actions; and the line of a panel's own keys. */
#include <glib.h>

#include "app/explorer/viewer/panels/panels.h"

#define LEAST_KEY_WIDTH 91.0
#define MOST_KEY_WIDTH 105.0
#define GUTTER 14.0

static void add_heading(struct mr_panel *column, const char *task)
{
    mr_panel_gap(column, 1.5 * MR_GAP);
    mr_panel_paragraph(column, MR_FONT_BOLD, MR_INK_GOOD, "%s", task);
}

static void add_row(struct mr_panel *column, const char *key, uint32_t colour, const char *help)
{
    double width = CLAMP(mr_theme_text_width(MR_FONT_SMALL, key), LEAST_KEY_WIDTH, MOST_KEY_WIDTH);
    const struct mr_column parts[] = {MR_LEFT(width), MR_LEFT(mr_font_advance(MR_FONT_SMALL)),
                                      MR_LEFT(MR_REST)};
    struct mr_panel text = mr_panel_column(column, parts, 2);
    struct mr_row row = mr_panel_line(column, MR_FONT_SMALL, parts);
    mr_row_text(&row, 0, MR_FONT_SMALL, colour, "%s", key);
    mr_panel_note(&text, MR_INK_SOFT, "%s", help);
    mr_panel_join(column, &text);
}

/* The right column begins with this task, and ends with the kernels. */
#define FIRST_ON_THE_RIGHT "Window"

void mr_help_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    (void)state;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    struct mr_row title = mr_panel_title(&panel, "Keys");
    mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_FAINT, "Esc closes");
    mr_panel_rule(&panel);
    const struct mr_column halves[] = {MR_LEFT(round((panel.width - GUTTER) / 2) + MR_GAP),
                                       MR_LEFT(GUTTER), MR_LEFT(MR_REST)};
    struct mr_panel left = mr_panel_column(&panel, halves, 0);
    struct mr_panel right = mr_panel_column(&panel, halves, 2);
    struct mr_panel *column = &left;
    const char *task = "";
    const struct mr_action *action = NULL;
    for (size_t i = 0; (action = mr_action_at(i)); i++) {
        if (!action->label || action->where != MR_PANEL_NONE) {
            continue;
        }
        if (strcmp(task, mr_action_task(i)) != 0) {
            task = mr_action_task(i);
            column = strcmp(task, FIRST_ON_THE_RIGHT) == 0 ? &right : column;
            add_heading(column, task);
        }
        add_row(column, action->label, MR_INK, action->help);
    }
    add_heading(&right, "Kernels");
    for (size_t i = 0; i < mr_variant_count(); i++) {
        g_autofree char *label = g_strdup_printf(
            "%c %s", mr_variants[i].key ? mr_variants[i].key : ' ', mr_variants[i].name);
        add_row(&right, label, mr_theme_kernel(i), mr_variants[i].idea);
    }
    mr_panel_join(&panel, &left);
    mr_panel_join(&panel, &right);
    mr_panel_end(&panel);
}

void mr_key_list_draw(struct mr_panel *panel, enum mr_panel_id where)
{
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    const struct mr_action *action = NULL;
    for (size_t i = 0; (action = mr_action_at(i)); i++) {
        if (action->label && action->where == where) {
            mr_row_append(&row, MR_FONT_BOLD, MR_INK, "%s ", action->label);
            mr_row_append(&row, MR_FONT_SMALL, MR_INK_FAINT, "%s    ", action->help);
        }
    }
}
