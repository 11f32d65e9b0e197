/* H: the keys by task, from the table of actions; and the line of a panel's own keys. */
#include "app/explorer/viewer/actions/actions.h"
#include "app/explorer/viewer/panels/panels.h"

#define KEY_COLUMN 98.0
#define GUTTER 14.0
#define HELP_LINE 16.0

static void add_heading(struct mr_panel *column, const char *task)
{
    column->y += HELP_LINE + 7;
    mr_draw_text(column->list, column->left, column->y, MR_STYLE(BOLD, MR_INK_GOOD, LEFT), "%s",
                 task);
    column->y += 1;
}

static void add_row(struct mr_panel *column, const char *key, uint32_t colour, const char *help)
{
    mr_draw_text(column->list, column->left, column->y + HELP_LINE, MR_STYLE(SMALL, colour, LEFT),
                 "%s", key);
    struct mr_panel text = *column;
    text.left +=
        fmax(KEY_COLUMN, (double)(mr_utf8_length(key) + 1) * mr_font_advance(MR_FONT_SMALL));
    mr_panel_paragraph(&text, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), help);
    column->y = text.y;
}

/* The right column begins with this task, and ends with the kernels. */
#define FIRST_ON_THE_RIGHT "Window"

void mr_help_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    (void)state;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    panel.y += 22;
    mr_draw_text(list, panel.left, panel.y, MR_STYLE(TITLE, MR_INK, LEFT), "Keys");
    mr_draw_text(list, panel.right, panel.y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT), "Esc closes");
    mr_panel_rule(&panel);
    struct mr_panel left = panel;
    struct mr_panel right = panel;
    left.right = round((panel.left + panel.right - GUTTER) / 2) + 4;
    right.left = left.right + GUTTER;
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
        char label[64];
        snprintf(label, sizeof label, "%c %.60s", mr_variants[i].key ? mr_variants[i].key : ' ',
                 mr_panel_clip(mr_variants[i].name, 11).text);
        add_row(&right, label, mr_theme_kernel(i), mr_variants[i].idea);
    }
    panel.y = fmax(left.y, right.y);
    mr_panel_end(&panel);
}

void mr_key_list_draw(struct mr_panel *panel, enum mr_panel_id where)
{
    double x = panel->left;
    panel->y += MR_LINE - 2;
    const struct mr_action *action = NULL;
    for (size_t i = 0; (action = mr_action_at(i)); i++) {
        if (action->label && action->where == where) {
            x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(BOLD, MR_INK, LEFT), "%s ",
                              action->label);
            x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                              "%s    ", action->help);
        }
    }
}
