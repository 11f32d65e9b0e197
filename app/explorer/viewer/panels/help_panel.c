/* The help panel (key H), and the line of keys in other panels. A click does what the key does. */
#include <glib.h>

#include "app/explorer/viewer/panels/panels.h"

#define KEY_WIDTH 98.0
#define GUTTER 14.0

static void add_heading(struct mr_panel *column, const char *task)
{
    mr_panel_gap(column, 1.5 * MR_GAP);
    mr_panel_paragraph(column, MR_FONT_BOLD, MR_INK_GOOD, "%s", task);
}

/* The pointer is on a panel, so an action that aims at the pointer gets the window's centre. */
static void run_entry(struct mr_state *state, int index)
{
    const struct mr_action *action = mr_action_at((size_t)index);
    if (!action->run) { /* this row only mentions a global key, so find that key's action */
        action = mr_action_find(state, g_ascii_tolower(action->label[0]), 0);
    }
    state->camera.pointer_x = state->camera.size.width / 2.0;
    state->camera.pointer_y = state->camera.size.height / 2.0;
    if (action) {
        action->run(state, action->value);
    }
}

/* Appends a button with a key's name. A click on it runs the action at `index`. */
static void append_cap(struct mr_row *row, const char *word, size_t index)
{
    struct mr_box box = {row->x, row->box.y, mr_theme_text_width(MR_FONT_SMALL, word) + 8,
                         row->box.height};
    g_autofree char *name = g_strconcat("key ", word, NULL);
    mr_button_draw(row->list, box, MR_BUTTON(word, run_entry, (int)index, .name = name));
    row->x += box.width + 2;
}

/* Appends such a button for each word of the action's label, and returns how many there are. */
static size_t append_caps(struct mr_row *row, size_t index)
{
    g_auto(GStrv) words = g_strsplit(mr_action_at(index)->label, " ", -1);
    size_t count = 0;
    for (char **word = words; *word; word++) {
        const struct mr_action *action = mr_action_at(index + count);
        if (**word && (count == 0 || (action && action->run && !action->label))) {
            append_cap(row, *word, index + count++);
        }
    }
    return count;
}

/* Writes an entry's text beside its keys, and returns the whole entry as a row. */
static struct mr_row add_text(struct mr_panel *column, const struct mr_row *keys, const char *help)
{
    const struct mr_column parts[] = {MR_LEFT(fmax(keys->x - keys->box.x + MR_GAP, KEY_WIDTH)),
                                      MR_LEFT(MR_REST)};
    column->y = keys->box.y;
    struct mr_panel text = mr_panel_column(column, parts, 1);
    mr_panel_note(&text, MR_INK_SOFT, "%s", help);
    return mr_panel_row(column, text.y - column->y, NULL);
}

static void add_action(struct mr_panel *column, size_t index)
{
    const struct mr_action *action = mr_action_at(index);
    struct mr_row keys = mr_panel_line(column, MR_FONT_SMALL, NULL);
    size_t caps = 0;
    if (action->run) {
        caps = append_caps(&keys, index);
    } else {
        mr_row_append(&keys, MR_FONT_SMALL, MR_INK, "%s", action->label);
    }
    struct mr_row entry = add_text(column, &keys, action->help);
    if (caps == 1) {
        mr_panels_row_target(&entry, run_entry, (int)index);
    }
    mr_panel_gap(column, 2);
}

/* The right column begins with this task. */
#define FIRST_ON_THE_RIGHT "Save and share"

void mr_help_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    (void)state;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    struct mr_row title = mr_panels_title(&panel, MR_PANEL_HELP, "Actions and keys");
    mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_FAINT, "click one, or press its key");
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
        add_action(column, i);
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
            struct mr_box entry = {row.x, row.box.y, 0, row.box.height};
            size_t caps = append_caps(&row, i);
            row.x += MR_GAP;
            mr_row_append(&row, MR_FONT_SMALL, MR_INK_SOFT, "%s", action->help);
            entry.width = row.x - entry.x;
            if (caps == 1) {
                mr_panels_target(row.list, entry, run_entry, (int)i);
            }
            row.x += MR_PADDING;
        }
    }
}
