#include "app/viewer/panels.h"

/* The room that the largest panel needs, in points. */
#define LEAST_WIDTH 500.0
#define LEAST_HEIGHT 600.0

double mr_panels_scale(struct mr_size size, double density)
{
    /* X11 reports no density, so a tall window stands in for it. */
    double wanted = fmax(density, size.height / 960.0);
    double fitting = fmin(size.width / LEAST_WIDTH, size.height / LEAST_HEIGHT);
    return fmin(fmax(floor(fmin(wanted, fitting) * 8) / 8, 0.625), 6);
}

void mr_panels_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box screen)
{
    bool room_for_both = screen.width >= 2 * LEAST_WIDTH;
    if (state->panels_shown && (room_for_both || !state->help_shown)) {
        mr_panel_timing(list, state);
    }
    if (state->help_shown) {
        mr_panel_help(list, screen);
    }
}

void mr_panel_notice(struct mr_draw_list *list, const char *notice, struct mr_box screen)
{
    double advance = mr_font_advance(MR_FONT_BODY);
    double room = fmax(screen.width - 2 * (MR_MARGIN + MR_PADDING), advance);
    size_t columns = MR_MIN(mr_utf8_length(notice), (size_t)fmin(room / advance, 110));
    double width = (double)columns * advance + 2 * MR_PADDING;
    double height = (double)mr_wrapped_lines(notice, columns) * MR_LINE + 1.5 * MR_PADDING;
    struct mr_card card = mr_card_begin(list, round((screen.width - width) / 2),
                                        screen.height - MR_MARGIN - height, width);
    card.y -= 2;
    mr_card_paragraph(&card, MR_STYLE(BODY, MR_INK, LEFT), notice);
    mr_card_end(&card);
}
