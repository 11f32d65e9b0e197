#include "render/picture/draw_list.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

#include "kernels/portable.h"

double mr_font_advance(enum mr_font font)
{
    static const double advances[MR_FONT_COUNT] = {
        [MR_FONT_BODY] = 8, [MR_FONT_BOLD] = 8, [MR_FONT_SMALL] = 7, [MR_FONT_TITLE] = 11};
    return advances[font];
}

int mr_font_advance_pixels(enum mr_font font, double scale)
{
    return (int)(mr_font_advance(font) * scale + 0.3);
}

void mr_draw_clear(struct mr_draw_list *list)
{
    list->count = 0;
    list->text_bytes = 0;
    list->target_count = 0;
    list->hint_count = list->hint.number = 0;
}

/* When the list is full, its last item is overwritten. */
static struct mr_draw_item *add(struct mr_draw_list *list)
{
    list->count += list->count < MR_COUNT(list->items);
    return &list->items[list->count - 1];
}

struct mr_box *mr_draw_box(struct mr_draw_list *list, struct mr_box box, double radius,
                           uint32_t colour)
{
    struct mr_draw_item *item = add(list);
    *item = (struct mr_draw_item){.box = box, .radius = radius, .style.colour = colour};
    return &item->box;
}

void mr_draw_line(struct mr_draw_list *list, struct mr_box span, double thickness, uint32_t colour)
{
    mr_draw_box(list, span, -thickness / 2, colour);
}

void mr_draw_picture(struct mr_draw_list *list, struct mr_box box, double radius,
                     const struct mr_draw_picture *picture)
{
    *add(list) = (struct mr_draw_item){.box = box, .radius = radius, .picture = picture};
}

double mr_draw_text(struct mr_draw_list *list, double x, double baseline, struct mr_style style,
                    const char *format, ...)
{
    char *text = list->text + list->text_bytes;
    size_t room = sizeof list->text - list->text_bytes;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, room, format, arguments);
    va_end(arguments);
    if (length <= 0 || (size_t)length >= room) {
        return 0;
    }
    list->text_bytes += (size_t)length + 1;
    *add(list) = (struct mr_draw_item){.box = {x, baseline, 0, 0}, .style = style, .text = text};
    return (double)mr_utf8_length(text) * mr_font_advance(style.font);
}

double mr_draw_text_within(struct mr_draw_list *list, double x, double baseline,
                           struct mr_style style, double room, const char *text)
{
    double columns = room / mr_font_advance(style.font);
    if ((double)mr_utf8_length(text) <= columns) {
        return mr_draw_text(list, x, baseline, style, "%s", text);
    }
    const char *end = text;
    for (const char *next = text; columns >= 1;) {
        end = next;
        columns -= (double)mr_character_columns(mr_utf8_next(&next));
    }
    return mr_draw_text(list, x, baseline, style, "%.*s…", (int)(end - text), text);
}

static bool is_pointed_at(const struct mr_draw_list *list, struct mr_box box)
{
    return list->pointer_x >= box.x && list->pointer_x < box.x + box.width &&
           list->pointer_y >= box.y && list->pointer_y < box.y + box.height;
}

bool mr_draw_add_target(struct mr_draw_list *list, struct mr_draw_target target)
{
    if (list->target_count < MR_COUNT(list->targets)) {
        list->targets[list->target_count++] = target;
    }
    return is_pointed_at(list, target.box);
}

void mr_draw_name_target(struct mr_draw_list *list, const char *format, ...)
{
    struct mr_draw_target *target = &list->targets[list->target_count - 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(target->name, sizeof target->name, format, arguments);
    va_end(arguments);
}

void mr_draw_hint(struct mr_draw_list *list, struct mr_box box, const char *format, ...)
{
    list->hint_count++;
    if (is_pointed_at(list, box)) {
        list->hint.number = list->hint_count;
        list->hint.box = box;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(list->hint.text, sizeof list->hint.text, format, arguments);
        va_end(arguments);
    }
}

struct mr_draw_target mr_draw_pointed_target(const struct mr_draw_list *list)
{
    struct mr_draw_target pointed = {0};
    for (size_t i = 0; i < list->target_count; i++) {
        pointed = is_pointed_at(list, list->targets[i].box) ? list->targets[i] : pointed;
    }
    pointed.hint = list->hint.number;
    return pointed;
}

uint32_t mr_utf8_next(const char **text)
{
    gunichar character = g_utf8_get_char_validated(*text, -1);
    bool is_valid = g_unichar_validate(character);
    *text = is_valid ? g_utf8_next_char(*text) : *text + 1;
    return is_valid ? character : 0xFFFD;
}

size_t mr_character_columns(uint32_t character)
{
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

size_t mr_utf8_length(const char *text)
{
    size_t length = 0;
    while (*text) {
        length += mr_character_columns(mr_utf8_next(&text));
    }
    return length;
}
