/*
 * Buttons, and the hover text of whatever the pointer is on. Lengths are in points.
 *
 *     struct mr_row row = mr_panel_row(panel, MR_BUTTON_HEIGHT, NULL);
 *     mr_button_append(&row, MR_BUTTON("Again", measure_again, 0, .hint = "B: measure again"));
 */
#ifndef MR_APP_UI_BUTTON_H
#define MR_APP_UI_BUTTON_H

#include "app/ui/panel.h"

#define MR_BUTTON_HEIGHT 24.0

struct mr_button {
    const char *label;
    void (*action)(void); /* NULL dims the button */
    int value;
    const char *hint; /* the hover text, which begins with the key, as in "B: race"; may be NULL */
    const char *name; /* in a screenshot's JSON; NULL for the label */
    bool is_on;       /* its panel is open, or it is the chosen one of several */
};

/* A button from its label, its action, and the action's value and any further fields. */
#define MR_BUTTON(text, run, ...)                                                                  \
    ((struct mr_button){.label = (text), .action = (void (*)(void))(run), .value = __VA_ARGS__})

double mr_button_width(const char *label);
void mr_button_draw(struct mr_draw_list *list, struct mr_box box, struct mr_button button);

/* Draws the button after what was last appended to the row. */
void mr_button_append(struct mr_row *row, struct mr_button button);

/* Draws the button at the row's right end, and shortens the row by that much. */
void mr_button_at_end(struct mr_row *row, struct mr_button button);

/* Draws the list's hover text, if any, beside its box, within the screen and clear of `avoid`. */
void mr_button_draw_hint(struct mr_draw_list *list, struct mr_box screen, struct mr_box avoid);

#endif
