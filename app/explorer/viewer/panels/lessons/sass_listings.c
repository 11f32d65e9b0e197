/* The code panel's SASS view: two kernels' hot loops, each instruction beside its source line. */
#include "app/explorer/viewer/panels/lessons/sections.h"

#define CODE_LINE 15.0
#define SASS_SHARE 0.44
#define AROUND_THE_CODE 232.0
#define INK_FP64 0x6CC4FFFFU
#define INK_BRANCH 0xFFB454FFU

static void draw_summary(struct mr_panel *panel, const struct mr_hot_code *code)
{
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    if (code->is_loop && code->iterations > 0) {
        mr_row_append(&row, MR_FONT_SMALL, MR_INK, "%u cop%s, %.1f instructions an iteration",
                      code->iterations, code->iterations == 1 ? "y" : "ies", code->per_iteration);
    } else {
        mr_row_append(&row, MR_FONT_SMALL, MR_INK, "%s",
                      !code->is_loop ? "no loop left: the whole kernel"
                      : code->varies ? "one of several kinds of move"
                                     : "copies unknown");
    }
    mr_row_append(&row, MR_FONT_SMALL, MR_INK_SOFT, "   %zu in all: ", code->count);
    mr_row_append(&row, MR_FONT_SMALL, INK_FP64, "%zu FP64 ", code->mix[MR_UNIT_FP64]);
    mr_row_append(&row, MR_FONT_SMALL, INK_BRANCH, "%zu branch", code->mix[MR_UNIT_BRANCH]);
}

static void draw_lines(struct mr_panel *panel, const struct mr_hot_code *code, size_t scroll,
                       size_t rows)
{
    enum { SASS, SPACE, DIVIDER, SOURCE, MARGIN, SCROLL_BAR };
    const struct mr_column columns[] = {MR_LEFT(round(SASS_SHARE * panel->width) - 12),
                                        MR_LEFT(4),
                                        MR_LEFT(8),
                                        MR_LEFT(-6),
                                        MR_LEFT(3),
                                        MR_LEFT(MR_REST)};
    size_t shown = MR_MIN(rows, code->count);
    size_t first = MR_MIN(scroll, code->count - shown);
    mr_panel_gap(panel, 1.5 * MR_GAP);
    struct mr_row all = mr_panel_row(panel, (double)shown * CODE_LINE, columns);
    struct mr_box divider = mr_row_cell(&all, DIVIDER);
    divider.width = 1;
    mr_draw_box(panel->list, divider, 0, MR_TRACK);
    if (shown < code->count) {
        struct mr_box bar = mr_row_cell(&all, SCROLL_BAR);
        bar.y += bar.height * (double)first / (double)code->count;
        bar.height = fmax(bar.height * (double)shown / (double)code->count, 4);
        mr_draw_box(panel->list, bar, 1.5, MR_INK_FAINT);
    }
    struct mr_panel lines = mr_panel_in(panel->list, all.box);
    for (size_t i = first; i < first + shown; i++) {
        const struct mr_code_line *line = &code->lines[i];
        uint32_t colour = line->unit == MR_UNIT_FP64     ? INK_FP64
                          : line->unit == MR_UNIT_BRANCH ? INK_BRANCH
                                                         : MR_INK_FAINT;
        bool repeats = i > first && strcmp(line->source, line[-1].source) == 0;
        struct mr_row row = mr_panel_row(&lines, CODE_LINE, columns);
        mr_row_text(&row, SASS, MR_FONT_SMALL, colour, "%s", line->text);
        mr_row_text(&row, SOURCE, MR_FONT_SMALL,
                    repeats ? mr_theme_fade(MR_INK_SOFT, 0x70) : MR_INK_SOFT, "%s", line->source);
    }
}

static void draw_kernel(struct mr_panel *panel, const struct mr_state *state, bool control,
                        size_t rows)
{
    struct mr_code_choice choice = mr_state_code_choice(state, control);
    const struct mr_code_listing *listing = mr_sections_listing(state, control);
    uint32_t colour = mr_sections_colour(state, control);
    struct mr_row title = mr_panel_line(panel, MR_FONT_BOLD, NULL);
    mr_row_text(&title, MR_LEFT_END, MR_FONT_BOLD, colour, "%s", choice.label);
    if (listing && listing->has_facts) {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "%d registers",
                    listing->facts.registers);
    }
    if (choice.absence || !listing) {
        mr_panel_note(panel, MR_INK_FAINT, "%s", choice.absence ? choice.absence : "reading…");
    } else if (listing->code.count == 0) {
        if (listing->has_facts) {
            mr_panel_note(panel, MR_INK, "%zu bytes of code, %u of stack",
                          listing->facts.code_bytes, listing->facts.stack_bytes);
        }
        mr_panel_note(panel, MR_INK_WARNING, "%s", control ? "" : listing->problem.message);
    } else {
        draw_summary(panel, &listing->code);
        draw_lines(panel, &listing->code, state->code.scroll, rows);
    }
}

/* Each kernel gets half of the rows, and also any that the other kernel does not need. */
static size_t rows_of(const struct mr_state *state, struct mr_box room, bool control)
{
    size_t all = (size_t)fmax((room.height - AROUND_THE_CODE) / CODE_LINE, 2);
    const struct mr_code_listing *other = mr_sections_listing(state, !control);
    return all - MR_MIN(other ? other->code.count : 0, (all + control) / 2);
}

struct mr_code_fit mr_sass_listings_fit(const struct mr_state *state, struct mr_box room)
{
    struct mr_code_fit fit = {.page = SIZE_MAX};
    for (int control = 0; control < 2; control++) {
        const struct mr_code_listing *listing = mr_sections_listing(state, control);
        size_t count = listing ? listing->code.count : 0;
        size_t rows = rows_of(state, room, control);
        fit.hidden = MR_MAX(fit.hidden, count - MR_MIN(count, rows));
        fit.page = MR_MIN(fit.page, rows);
    }
    return fit;
}

void mr_sass_listings_draw(struct mr_panel *panel, const struct mr_state *state, struct mr_box room)
{
    draw_kernel(panel, state, false, rows_of(state, room, false));
    mr_panel_rule(panel);
    draw_kernel(panel, state, true, rows_of(state, room, true));
}
