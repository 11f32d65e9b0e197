/* I: the hot loop of the chosen kernel above the control's, each instruction beside its source. */
#include "app/explorer/viewer/panels/panels.h"

#define CODE_LINE 15.0
#define SASS_SHARE 0.44
#define AROUND_THE_CODE 196.0
#define INK_FP64 0x6CC4FFFFU
#define INK_BRANCH 0xFFB454FFU

static const struct mr_code_listing *listing_of(const struct mr_state *state, bool control)
{
    return mr_code_listings_find(&state->code.listings,
                                 mr_state_code_choice(state, control).name.text);
}

static void draw_summary(struct mr_panel *panel, const struct mr_hot_code *code)
{
    char line[160] = "no loop left: the whole kernel";
    if (code->is_loop && code->iterations > 0) {
        snprintf(line, sizeof line, "%u cop%s, %.1f instructions an iteration", code->iterations,
                 code->iterations == 1 ? "y" : "ies", code->per_iteration);
    } else if (code->is_loop) {
        snprintf(line, sizeof line, "%s",
                 code->varies ? "one of several kinds of move" : "copies unknown");
    }
    panel->y += MR_LINE - 2;
    double x = panel->left;
    x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, MR_INK, LEFT), "%s", line);
    x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, LEFT),
                      "   %zu in all: ", code->count);
    x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, INK_FP64, LEFT), "%zu FP64 ",
                      code->mix[MR_UNIT_FP64]);
    mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, INK_BRANCH, LEFT), "%zu branch",
                 code->mix[MR_UNIT_BRANCH]);
}

static void draw_clipped(struct mr_panel *panel, double left, double right, uint32_t colour,
                         const char *text)
{
    size_t columns = (size_t)((right - left) / mr_font_advance(MR_FONT_SMALL));
    mr_draw_text(panel->list, left, panel->y, MR_STYLE(SMALL, colour, LEFT), "%s",
                 mr_panel_clip(text, columns).text);
}

static void draw_lines(struct mr_panel *panel, const struct mr_hot_code *code, size_t scroll,
                       size_t rows)
{
    size_t shown = MR_MIN(rows, code->count);
    size_t first = MR_MIN(scroll, code->count - shown);
    double middle = round(panel->left + SASS_SHARE * (panel->right - panel->left));
    panel->y += 6;
    mr_draw_box(panel->list,
                (struct mr_box){middle - 8, panel->y + 3, 1, (double)shown * CODE_LINE}, 0,
                MR_TRACK);
    if (shown < code->count) {
        double pitch = (double)rows * CODE_LINE / (double)code->count;
        mr_draw_box(panel->list,
                    (struct mr_box){panel->right - 3, panel->y + 3 + (double)first * pitch, 3,
                                    fmax((double)shown * pitch, 4)},
                    1.5, MR_INK_FAINT);
    }
    for (size_t i = first; i < first + shown; i++) {
        const struct mr_code_line *line = &code->lines[i];
        uint32_t colour = line->unit == MR_UNIT_FP64     ? INK_FP64
                          : line->unit == MR_UNIT_BRANCH ? INK_BRANCH
                                                         : MR_INK_FAINT;
        bool repeats = i > first && strcmp(line->source, line[-1].source) == 0;
        panel->y += CODE_LINE;
        draw_clipped(panel, panel->left, middle - 12, colour, line->text);
        draw_clipped(panel, middle, panel->right - 6,
                     repeats ? mr_theme_fade(MR_INK_SOFT, 0x70) : MR_INK_SOFT, line->source);
    }
}

static void draw_kernel(struct mr_panel *panel, const struct mr_state *state, bool control,
                        size_t rows)
{
    struct mr_code_choice choice = mr_state_code_choice(state, control);
    const struct mr_code_listing *listing = listing_of(state, control);
    uint32_t colour =
        (state->panels.open[MR_PANEL_CHOLESKY] ? mr_theme_series : mr_theme_kernel)(choice.index);
    panel->y += MR_LINE;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(BOLD, colour, LEFT), "%s",
                 choice.label);
    if (listing && listing->has_facts) {
        mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, RIGHT),
                     "%d registers", listing->facts.registers);
    }
    if (choice.absence || !listing) {
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                           choice.absence ? choice.absence : "reading…");
    } else if (listing->code.count == 0) {
        char sizes[80];
        snprintf(sizes, sizeof sizes, "%zu bytes of code, %u of stack", listing->facts.code_bytes,
                 listing->facts.stack_bytes);
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK, LEFT), listing->has_facts ? sizes : "");
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT),
                           control ? "" : listing->problem.message);
    } else {
        draw_summary(panel, &listing->code);
        draw_lines(panel, &listing->code, state->code.scroll, rows);
    }
    mr_panel_rule(panel);
}

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_code_listing *chosen = listing_of(state, false);
    const struct mr_code_listing *control = listing_of(state, true);
    panel->y += 22;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(TITLE, MR_INK, LEFT), "Machine code");
    if (!chosen || !chosen->has_facts) {
        return;
    }
    bool runs = chosen->facts.runs && state->back_end.device.driver[0];
    mr_draw_text(panel->list, panel->right, panel->y,
                 MR_STYLE(SMALL, runs ? MR_INK_GOOD : MR_INK_WARNING, RIGHT), "%s, %s",
                 chosen->facts.arch,
                 runs                ? "as it runs"
                 : chosen->facts.jit ? "not running: the card runs JIT code"
                                     : "not running: this is the CPU");
    if (control && control != chosen && control->has_facts &&
        control->facts.hash == chosen->facts.hash) {
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT),
                           "These two are the same machine code.");
    }
}

/* Each kernel gets half of the rows, and whatever the other leaves of its half. */
void mr_code_panel_share_rows(const struct mr_state *state, struct mr_box room, size_t rows[2])
{
    size_t all = (size_t)fmax((room.height - AROUND_THE_CODE) / CODE_LINE, 2);
    for (int control = 0; control < 2; control++) {
        const struct mr_code_listing *other = listing_of(state, !control);
        rows[control] = all - MR_MIN(other ? other->code.count : 0, (all + (size_t)control) / 2);
    }
}

void mr_code_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    size_t rows[2];
    mr_code_panel_share_rows(state, room, rows);
    draw_kernel(&panel, state, false, rows[0]);
    draw_kernel(&panel, state, true, rows[1]);
    mr_key_list_draw(&panel, MR_PANEL_CODE);
    mr_panel_end(&panel);
}
