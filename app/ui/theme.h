/* The colours, text styles and spacing of panels and plots. Lengths are in points. */
#ifndef MR_APP_UI_THEME_H
#define MR_APP_UI_THEME_H

#include "app/measure/verdict.h"
#include "kernels/mandelbrot/variants.h"
#include "render/picture/draw_list.h"

#define MR_INK 0xF1F4FAFFU
#define MR_INK_SOFT 0xB4BDD0FFU
#define MR_INK_FAINT 0x8993AAFFU
#define MR_INK_GOOD 0x6FE3A1FFU
#define MR_INK_WARNING 0xFFC85EFFU
#define MR_INK_BAD 0xFF8585FFU
#define MR_INK_MARK 0x39FF88FFU
#define MR_INK_ACCENT 0x5B8CFFFFU
#define MR_TRACK 0xFFFFFF14U
#define MR_EDGE 0xB4C4F030U

#define MR_MARGIN 14.0  /* around a panel */
#define MR_PADDING 16.0 /* between a panel's sides and its text */
#define MR_GAP 4.0
#define MR_LINE 18.0

/* A style, for mr_draw_text. */
#define MR_STYLE(font, colour, align) ((struct mr_style){MR_FONT_##font, colour, MR_ALIGN_##align})

/* The colour of the index-th kernel in a table or a chart. The colours repeat after eight. */
uint32_t mr_theme_series(size_t index);
/* A Mandelbrot kernel's colour. pragmaN, manualN and deferredN each keep one colour for every N. */
uint32_t mr_theme_kernel(size_t variant);
uint32_t mr_theme_form(enum mr_form form);

uint32_t mr_theme_verdict(enum mr_verdict verdict);

static inline uint32_t mr_theme_fade(uint32_t colour, uint32_t alpha)
{
    return (colour & 0xFFFFFF00U) | alpha;
}

static inline double mr_theme_text_width(enum mr_font font, const char *text)
{
    return (double)mr_utf8_length(text) * mr_font_advance(font);
}

/* The box with a margin on every side. A negative margin shrinks it. */
static inline struct mr_box mr_theme_grow(struct mr_box box, double margin)
{
    return (struct mr_box){box.x - margin, box.y - margin, box.width + 2 * margin,
                           box.height + 2 * margin};
}

#endif
