/* The Cholesky panel (key C): the forum's question, a race's answer, and the loops or a chart. */
#include "app/explorer/bench/cholesky_report.h"
#include "app/explorer/viewer/panels/lessons/sections.h"

#define LEAST_CHART_HEIGHT 110.0
#define MOST_CHART_HEIGHT 230.0

static const char *precision_name(enum mr_precision precision)
{
    return precision == MR_F64 ? "double" : "float";
}

static void draw_question(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    struct mr_row title =
        mr_panels_title(panel, MR_PANEL_CHOLESKY, "Why won't nvcc unroll my small Cholesky?");
    mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "%s",
                cholesky->failure.message[0] ? "stopped"
                : state->paused              ? "paused"
                                             : "");
    mr_panel_note(panel, MR_INK_SOFT,
                  "Someone on a forum put #pragma unroll on three nested loops, yet an old nvcc "
                  "left loops and local memory. The advice: run each loop to N, and guard its "
                  "body with an if.");
}

static void draw_choices(struct mr_panel *panel, const struct mr_cholesky_state *cholesky)
{
#define SIZE(n) n,
    static const int sizes[] = {MR_LOOP_SIZES(SIZE) MR_CHOLESKY_MAX_N};
    struct mr_cholesky_case shape = cholesky->shape;
    struct mr_row row = mr_panel_row(panel, MR_BUTTON_HEIGHT, NULL);
    mr_button_at_end(
        &row, MR_BUTTON("Details", mr_actions_toggle, MR_FLAG(cholesky.shows_details),
                        .name = "cholesky details", .is_on = cholesky->shows_details,
                        .hint = "Enter: rates, registers, residuals, and a chart of every size"));
    mr_button_at_end(&row, MR_BUTTON("solve Ax = b", mr_actions_select_cholesky_solving, !shape.rhs,
                                     .name = "solve", .is_on = shape.rhs > 0,
                                     .hint = "X: time solving, or factoring alone"));
    for (size_t i = 0; i < MR_COUNT(sizes); i++) {
        g_autofree char *label = g_strdup_printf("%d×%d", sizes[i], sizes[i]);
        mr_button_append(&row, MR_BUTTON(label, mr_actions_select_cholesky_size, sizes[i],
                                         .is_on = sizes[i] == shape.n,
                                         .hint = "Left, Right: the size. The chart under Details "
                                                 "has every size."));
    }
    row.x += 2 * MR_GAP;
    for (enum mr_precision i = 0; i < MR_PRECISION_COUNT; i++) {
        mr_button_append(&row,
                         MR_BUTTON(precision_name(i), mr_actions_select_cholesky_precision, (int)i,
                                   .is_on = i == shape.precision, .hint = "D: double or float"));
    }
}

static void draw_answer(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    const struct mr_measurement *control = &race->rows[race->control].measurement;
    g_autofree char *answer = mr_cholesky_lesson_answer(race);
    if (cholesky->failure.message[0]) {
        mr_panel_note(panel, MR_INK_BAD, "%.190s", cholesky->failure.message);
    } else {
        mr_panel_paragraph(panel, MR_FONT_BOLD, race->count > 0 ? MR_INK : MR_INK_FAINT, "%s",
                           race->count > 0 ? answer : "measuring…");
    }
    char batch[128] = "many matrices";
    if (race->count > 0) {
        mr_cholesky_describe_batch(race, batch, sizeof batch);
    }
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_SOFT, "Time to %s %d×%d %s: %s · %s",
                cholesky->shape.rhs > 0 ? "solve" : "factor", cholesky->shape.n, cholesky->shape.n,
                precision_name(cholesky->shape.precision), batch, state->back_end.device.name);
    mr_draw_hint(panel->list, row.box, "%s · %s · %s", batch, state->back_end.device.name,
                 state->back_end.device.detail);
    if (control->card_is_shared && !cholesky->shows_details) {
        mr_panel_note(panel, MR_INK_WARNING, "Other work is using the card: see Details.");
    }
}

static void draw_details(struct mr_panel *panel, const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    const char *caveat = mr_cholesky_caveat(cholesky->shape);
    mr_panel_gap(panel, MR_GAP);
    mr_panel_note(panel, MR_INK_SOFT, "%s: %s", mr_cholesky_name(cholesky->selected),
                  mr_cholesky_idea(cholesky->selected, cholesky->shape));
    mr_panel_note(panel, MR_INK_FAINT, "~ estimate · local B: local memory a thread, in bytes");
    mr_panel_sampling(panel, &race->rows[race->control].measurement);
    mr_panel_note(panel, MR_INK_SOFT, "%s", caveat ? caveat : "");
}

void mr_cholesky_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                            struct mr_box room)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_question(&panel, state);
    mr_panel_gap(&panel, MR_GAP);
    draw_choices(&panel, cholesky);
    mr_panel_rule(&panel);
    draw_answer(&panel, state);
    mr_cholesky_table_draw(&panel, cholesky);
    if (cholesky->shows_details) {
        draw_details(&panel, cholesky);
    }
    mr_panel_rule(&panel);
    double spare = room.y + room.height - MR_PADDING - panel.y;
    if (mr_cholesky_state_has_loops(cholesky) && !cholesky->shows_details) {
        mr_cholesky_loops_draw(&panel, state);
    } else if (spare >= LEAST_CHART_HEIGHT) {
        mr_cholesky_chart_draw(&panel, cholesky, fmin(spare, MOST_CHART_HEIGHT));
    }
    mr_panel_end(&panel);
}
