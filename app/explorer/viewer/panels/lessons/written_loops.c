/* The code panel's source view: two kernels' loops, and what the compiler made of each. */
#include "app/explorer/viewer/panels/lessons/excerpt_view.h"
#include "app/explorer/viewer/panels/lessons/sections.h"
#include "app/support/number_format.h"
#include "app/tools/analysis/written_kernel.h"

#define GUTTER 16.0
#define AROUND_THE_LOOPS 262.0

/* The control is on the left. */
static bool is_control(size_t side)
{
    return side == 0;
}

static bool is_users(struct mr_code_choice choice)
{
    return strstr(choice.name.text, MR_VERSION_MARK);
}

static void read_both(struct mr_written_kernel both[2], const struct mr_state *state)
{
    for (size_t side = 0; side < 2; side++) {
        struct mr_code_choice choice = mr_state_code_choice(state, is_control(side));
        struct mr_written_kernel *kernel = &both[side];
        kernel->file[0] = kernel->remark[0] = '\0';
        kernel->loop.count = 0;
        if (is_users(choice) && state->user.version) {
            g_strlcpy(kernel->file, basename(state->user.version->path), sizeof kernel->file);
            kernel->loop = state->user.changes.loop;
        } else if (!choice.absence) {
            mr_written_kernel_read(kernel, choice.name.text);
        }
    }
    if (both[0].loop.count > 0 && both[1].loop.count > 0) {
        mr_excerpt_compare(&both[0].loop, &both[1].loop);
    }
}

static double loop_width(struct mr_box room)
{
    return floor((room.width - 2 * MR_PADDING - GUTTER) / 2);
}

static double loop_height(struct mr_box room)
{
    return fmax(floor((room.height - AROUND_THE_LOOPS) / MR_EXCERPT_ROW), 3) * MR_EXCERPT_ROW;
}

struct mr_code_fit mr_written_loops_fit(const struct mr_state *state, struct mr_box room)
{
    struct mr_written_kernel both[2];
    read_both(both, state);
    struct mr_code_fit fit = {.page = (size_t)(loop_height(room) / MR_EXCERPT_ROW / 2)};
    for (size_t side = 0; side < 2; side++) {
        size_t hidden =
            mr_excerpt_view_hidden(&both[side].loop, loop_width(room), loop_height(room));
        fit.hidden = MR_MAX(fit.hidden, hidden);
    }
    return fit;
}

static void draw_loop(struct mr_panel *column, const struct mr_state *state, bool control,
                      const struct mr_written_kernel *kernel, double height)
{
    struct mr_code_choice choice = mr_state_code_choice(state, control);
    uint32_t colour = mr_sections_colour(state, control);
    struct mr_row title = mr_panel_line(column, MR_FONT_BOLD, NULL);
    mr_row_text(&title, MR_LEFT_END, MR_FONT_BOLD, colour, "%s", choice.label);
    struct mr_row place = mr_panel_line(column, MR_FONT_SMALL, NULL);
    const struct mr_excerpt *loop = &kernel->loop;
    if (loop->count == 0) {
        mr_row_text(&place, MR_LEFT_END, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                    choice.absence ? choice.absence : "Its own file has no loop.");
        return;
    }
    mr_row_text(&place, MR_LEFT_END, MR_FONT_SMALL, MR_INK_FAINT, "%s:%u%s%s", kernel->file,
                loop->lines[0].number, kernel->remark[0] ? ", " : "", kernel->remark);
    mr_panel_gap(column, 1.5 * MR_GAP);
    size_t hidden = mr_excerpt_view_hidden(loop, column->width, height);
    size_t first = MR_MIN(state->code.scroll, hidden);
    column->bottom = column->y + height;
    for (size_t i = first; i < loop->count; i++) {
        mr_excerpt_view_draw(column, &loop->lines[i], colour);
    }
    column->bottom = MR_REST;
    if (hidden > 0) {
        mr_panel_note(column, MR_INK_FAINT, "%s scroll for more",
                      first == 0       ? "↓"
                      : first < hidden ? "↕"
                                       : "↑");
    }
}

static void draw_outcome(struct mr_panel *column, const struct mr_state *state, bool control,
                         const char *file)
{
    const struct mr_code_listing *listing = mr_sections_listing(state, control);
    if (mr_state_code_choice(state, control).absence || (listing && !listing->has_facts)) {
        return;
    }
    if (!listing) {
        mr_panel_note(column, MR_INK_FAINT, "reading its machine code…");
        return;
    }
    const struct mr_hot_code *code = &listing->code;
    g_autofree char *made =
        code->count == 0
            ? g_strdup_printf("%s bytes", mr_format_count(listing->facts.code_bytes).text)
        : code->kernel_loops == 0 ? g_strdup("no loop at all")
        : state->panels.open[MR_PANEL_CHOLESKY] || code->iterations == 0
            ? g_strdup_printf("%zu loop%s", code->kernel_loops, code->kernel_loops == 1 ? "" : "s")
            : g_strdup_printf("%u update%s a trip", code->iterations,
                              code->iterations == 1 ? "" : "s");
    mr_panel_paragraph(column, MR_FONT_BOLD, MR_INK, "Compiled to %s", made);
    if (state->panels.open[MR_PANEL_CHOLESKY]) {
        mr_panel_note(column, MR_INK_SOFT, "%u local bytes, %d registers",
                      listing->facts.stack_bytes, listing->facts.registers);
    } else if (code->count > 0 && code->iterations > 0) {
        mr_panel_note(column, MR_INK_SOFT, "%.1f instructions an update, %d registers",
                      code->per_iteration, listing->facts.registers);
        if (code->file[0] && strcmp(code->file, file) != 0 &&
            !is_users(mr_state_code_choice(state, control))) {
            mr_panel_note(column, MR_INK_FAINT, "in its hot loop, from %s", code->file);
        }
    } else {
        mr_panel_note(column, MR_INK_SOFT, "%d registers", listing->facts.registers);
    }
}

static void draw_problem(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_code_listing *listing = mr_sections_listing(state, false);
    if (listing && listing->code.count == 0) {
        struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_WARNING, "%s: %s",
                    listing->has_facts ? "Copies not counted" : "No machine code",
                    listing->problem.message);
        mr_draw_hint(row.list, row.box, "%s", listing->problem.message);
    }
}

void mr_written_loops_draw(struct mr_panel *panel, const struct mr_state *state, struct mr_box room)
{
    struct mr_written_kernel both[2];
    read_both(both, state);
    const struct mr_column halves[] = {MR_LEFT(loop_width(room)), MR_LEFT(GUTTER),
                                       MR_LEFT(MR_REST)};
    const struct mr_panel top = *panel;
    for (size_t side = 0; side < 2; side++) {
        struct mr_panel column = mr_panel_column(&top, halves, 2 * side);
        draw_loop(&column, state, is_control(side), &both[side], loop_height(room));
        mr_panel_join(panel, &column);
    }
    mr_draw_box(
        panel->list,
        (struct mr_box){top.left + loop_width(room) + GUTTER / 2, top.y, 1, panel->y - top.y}, 0,
        MR_TRACK);
    mr_panel_rule(panel);
    const struct mr_panel below = *panel;
    for (size_t side = 0; side < 2; side++) {
        struct mr_panel column = mr_panel_column(&below, halves, 2 * side);
        draw_outcome(&column, state, is_control(side), both[side].file);
        mr_panel_join(panel, &column);
    }
    draw_problem(panel, state);
}
