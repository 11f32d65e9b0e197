#include "app/ui/button.h"

#define SIDE 8.0 /* between a label and its button's sides */
#define MOST_HINT_WIDTH 392.0

double mr_button_width(const char *label)
{
    return mr_theme_text_width(MR_FONT_SMALL, label) + 2 * SIDE;
}

void mr_button_draw(struct mr_draw_list *list, struct mr_box box, struct mr_button button)
{
    struct mr_draw_target target = {.box = box, .action = button.action, .value = button.value};
    bool is_lit = mr_draw_add_target(list, target) && button.action;
    if (button.action) {
        mr_draw_name_target(list, "%s", button.name ? button.name : button.label);
    }
    if (button.hint) {
        mr_draw_hint(list, box, "%s", button.hint);
    }
    uint32_t fill = button.is_on ? mr_theme_fade(MR_INK_ACCENT, is_lit ? 0x90 : 0x68)
                                 : mr_theme_fade(MR_INK_SOFT, is_lit ? 0x58 : 0x26);
    mr_panel_label(list, box, fill, MR_FONT_SMALL, button.action ? MR_INK : MR_INK_FAINT,
                   button.label);
}

static struct mr_box box_in(const struct mr_row *row, const char *label)
{
    double height = fmin(row->box.height, MR_BUTTON_HEIGHT);
    return (struct mr_box){row->x, row->box.y + floor((row->box.height - height) / 2),
                           mr_button_width(label), height};
}

void mr_button_append(struct mr_row *row, struct mr_button button)
{
    struct mr_box box = box_in(row, button.label);
    mr_button_draw(row->list, box, button);
    row->x += box.width + MR_GAP;
}

void mr_button_at_end(struct mr_row *row, struct mr_button button)
{
    struct mr_box box = box_in(row, button.label);
    box.x = row->box.x + row->box.width - box.width;
    mr_button_draw(row->list, box, button);
    row->box.width -= box.width + 2 * MR_GAP;
}

/*
 * The hover text of a wide box, such as a row, stands beside its panel if there is room, to hide no
 * other row. Otherwise the text goes below the box, or above it.
 */
static struct mr_box place_hint(const struct mr_draw_hint *hint, struct mr_box screen,
                                double margin)
{
    struct mr_box of = hint->box;
    double beside = of.x + of.width + MR_PADDING + 2 * margin;
    double right = screen.width - 2 * margin;
    bool is_beside = of.width > MOST_HINT_WIDTH && right - beside > MOST_HINT_WIDTH / 2;
    double width = fmin(fmin(mr_theme_text_width(MR_FONT_SMALL, hint->text), MOST_HINT_WIDTH),
                        right - (is_beside ? beside : 2 * margin));
    double height = mr_panel_paragraph_height(width, MR_FONT_SMALL, hint->text);
    double lowest = screen.height - margin - height;
    if (is_beside) {
        return (struct mr_box){beside, fmin(of.y + margin, lowest), width, height};
    }
    double below = of.y + of.height + margin + MR_GAP;
    return (struct mr_box){fmin(of.x + margin, right - width),
                           below <= lowest ? below : of.y - MR_GAP - margin - height, width,
                           height};
}

void mr_button_draw_hint(struct mr_draw_list *list, struct mr_box screen, struct mr_box avoid)
{
    const struct mr_draw_hint *hint = &list->hint;
    if (!hint->number) {
        return;
    }
    double margin = 2 * MR_GAP;
    struct mr_box box = place_hint(hint, screen, margin);
    avoid = mr_theme_grow(avoid, margin + MR_GAP);
    if (box.x < avoid.x + avoid.width && avoid.x < box.x + box.width &&
        box.y < avoid.y + avoid.height && avoid.y < box.y + box.height) {
        box.y = avoid.y - box.height;
    }
    mr_draw_box(list, mr_theme_grow(box, margin + 1), 7, 0x566184FFU);
    mr_draw_box(list, mr_theme_grow(box, margin), 6, 0x1C2236FFU);
    box.height = MR_REST;
    struct mr_panel panel = mr_panel_in(list, box);
    mr_panel_note(&panel, MR_INK, "%s", hint->text);
}
