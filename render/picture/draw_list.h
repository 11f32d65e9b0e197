/* Boxes, lines, pictures and text as plain data. Panels fill the list; GL or a PNG draws it. */
#ifndef MR_RENDER_PICTURE_DRAW_LIST_H
#define MR_RENDER_PICTURE_DRAW_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Positions are in points: pixels at a scale of 1, from the top left. Colours are 0xRRGGBBAA. */
struct mr_box {
    double x, y, width, height;
};

enum mr_font { MR_FONT_BODY, MR_FONT_BOLD, MR_FONT_SMALL, MR_FONT_TITLE, MR_FONT_COUNT };

/* The fonts are monospaced: this is the width of a character. */
double mr_font_advance(enum mr_font font);

/* On screen a character is a whole number of pixels wide, at this many pixels to a point. */
int mr_font_advance_pixels(enum mr_font font, double scale);

enum mr_align { MR_ALIGN_LEFT, MR_ALIGN_CENTRE, MR_ALIGN_RIGHT };

struct mr_style {
    enum mr_font font;
    uint32_t colour;
    enum mr_align align;
};

/* RGBA rows from the top. Pictures with the same id have the same pixels. An id is never 0. */
struct mr_draw_picture {
    uint64_t id;
    uint32_t width, height;
    uint32_t *pixels;
};

struct mr_draw_item {
    struct mr_box box; /* for text, only x and the y of the baseline */
    double radius;     /* of the corners; for a line, minus half its width */
    struct mr_style style;
    const char *text;                      /* UTF-8, held by the list; NULL for a box */
    const struct mr_draw_picture *picture; /* that fills the box; or NULL */
};

/* A box that answers a click. The caller casts `action` to and from its real function type. */
struct mr_draw_target {
    struct mr_box box;
    void (*action)(void);
    int value;
    char name[36]; /* for scripts that click; may be empty */
    size_t hint;   /* set by mr_draw_pointed_target: the `number` of the hover text */
};

/* The hover text of the last box that holds the pointer. */
struct mr_draw_hint {
    size_t number; /* among the list's boxes that have hover texts, from 1; 0 if there is none */
    struct mr_box box;
    char text[512];
};

/* The arrays hold several times what the fullest screen needs. Past that, some items are lost. */
struct mr_draw_list {
    size_t count, text_bytes, target_count, hint_count;
    struct mr_draw_item items[4096];
    char text[65536];
    struct mr_draw_target targets[256];
    struct mr_draw_hint hint;
    double pointer_x, pointer_y;
    double scale; /* pixels to a point; set by the window's panels, for boxes that fit characters */
};

void mr_draw_clear(struct mr_draw_list *list);

/* Returns the stored box, so that a panel can set its height after laying out its content. */
struct mr_box *mr_draw_box(struct mr_draw_list *list, struct mr_box box, double radius,
                           uint32_t colour);

/* From (x, y) to (x + width, y + height), with round ends: so with no length it is a dot. */
void mr_draw_line(struct mr_draw_list *list, struct mr_box span, double thickness, uint32_t colour);

/* The list borrows the picture. Only GL draws it. */
void mr_draw_picture(struct mr_draw_list *list, struct mr_box box, double radius,
                     const struct mr_draw_picture *picture);

/* Returns the text's width. */
double mr_draw_text(struct mr_draw_list *list, double x, double baseline, struct mr_style style,
                    const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The same, cut short with an ellipsis if it is wider than `room`. */
double mr_draw_text_within(struct mr_draw_list *list, double x, double baseline,
                           struct mr_style style, double room, const char *text);

/* Adds a clickable box, and returns whether the pointer is in it. */
bool mr_draw_add_target(struct mr_draw_list *list, struct mr_draw_target target);

/* Names the target that was added last. */
void mr_draw_name_target(struct mr_draw_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Gives a box, which need not be a target, a text to show while the pointer is in it. */
void mr_draw_hint(struct mr_draw_list *list, struct mr_box box, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The last target that holds the pointer. If there is none, the result has no action. */
struct mr_draw_target mr_draw_pointed_target(const struct mr_draw_list *list);

/* Reads one character and moves past it. A byte that is not UTF-8 gives U+FFFD. */
uint32_t mr_utf8_next(const char **text);

/* The columns that text takes: 0 for a combining accent, 2 for a CJK character, and otherwise 1. */
size_t mr_character_columns(uint32_t character);
size_t mr_utf8_length(const char *text);

#endif
