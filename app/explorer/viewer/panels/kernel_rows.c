/* The table of the timing panel: a row for each kernel. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/measure/report.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 26.0
#define NAME_COLUMNS 11

/* From the panel's left. All but the name's are right edges. */
enum { NAME = 16, TIME = 178, SAMPLES = 206, SPEED = 258, RATE = 322, REGISTERS = 362 };

/* A kernel that is not listed has a row while it draws the picture, or is the control. */
static bool has_row(const struct mr_state *state, size_t index)
{
    return index < mr_variant_count() || state->variant == &mr_variants[index] ||
           state->timings.chosen_control == &mr_variants[index];
}

double mr_kernel_rows_height(const struct mr_state *state)
{
    double height = 0;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        height += has_row(state, i) ? ROW_HEIGHT : 0;
    }
    return height;
}

static void draw_standing(struct mr_panel *panel, const struct mr_state *state, size_t index,
                          const struct mr_measurement *measurement, double y)
{
    const struct mr_timings *timings = &state->timings;
    bool is_control = index == mr_timings_baseline(timings);
    bool live = mr_state_row_is_live(state, index);
    if (!mr_variant_reaches(index, timings->control)) {
        mr_draw_text(panel->list, panel->right, y, MR_STYLE(SMALL, MR_INK_WARNING, RIGHT),
                     "too deep");
    } else if (mr_timings_row_is_judged(timings, index)) {
        mr_draw_text(panel->list, panel->right, y,
                     MR_STYLE(BODY, mr_theme_verdict(measurement->verdict), RIGHT), "%s",
                     mr_report_verdict(measurement, is_control));
    } else {
        mr_draw_text(panel->list, panel->right, y,
                     MR_STYLE(SMALL, live ? MR_INK_GOOD : MR_INK_FAINT, RIGHT), "%s",
                     is_control ? "control"
                     : live     ? "● live"
                                : "held");
    }
}

/* A click runs the row's kernel. Under the pointer it gets a button too, and the result is true. */
static bool answer_mouse(struct mr_panel *panel, const struct mr_state *state, size_t index)
{
    if (!mr_panels_row_target(panel, ROW_HEIGHT, mr_actions_run_kernel, (int)index) ||
        index == mr_timings_baseline(&state->timings)) {
        return false;
    }
    struct mr_box button = {panel->left + REGISTERS + 4, panel->y + 2,
                            panel->right - panel->left - REGISTERS + 2, 18};
    bool lit = mr_panels_target(panel->list, button, mr_actions_choose_control, (int)index);
    mr_draw_box(panel->list, button, 5, mr_theme_fade(MR_INK, lit ? 0x50 : 0x22));
    mr_draw_text(panel->list, button.x + button.width / 2, button.y + 13,
                 MR_STYLE(SMALL, MR_INK, CENTRE), "control?");
    return true;
}

static void draw_figures(struct mr_panel *panel, const struct mr_state *state, size_t index,
                         const struct mr_measurement *measurement, double y)
{
    struct mr_draw_list *list = panel->list;
    mr_draw_text(list, panel->left + TIME, y, MR_STYLE(BOLD, MR_INK, RIGHT), "%s",
                 mr_format_time(measurement->time.median_ms).text);
    mr_draw_text(list, panel->left + SAMPLES, y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT), "%zu",
                 measurement->time.samples);
    mr_panel_speedup(panel, panel->left + SPEED, y, measurement->speedup,
                     mr_timings_speedup_is_rough(&state->timings, index));
    double per_second =
        state->timings.iterations[mr_variants[index].family] / measurement->time.median_ms * 1e3;
    mr_draw_text(list, panel->left + RATE, y, MR_STYLE(BODY, MR_INK_SOFT, RIGHT), "%s",
                 mr_format_rate(per_second).text);
    if (mr_variants[index].skips) {
        mr_draw_text(list, panel->left + RATE, y, MR_STYLE(BODY, MR_INK_FAINT, LEFT), "*");
    }
}

static void draw_row(struct mr_panel *panel, const struct mr_state *state, size_t index,
                     double full_ms)
{
    struct mr_draw_list *list = panel->list;
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    uint32_t colour = mr_theme_kernel(index);
    bool current = mr_state_shown_variant(state) == &mr_variants[index];
    double y = panel->y + 16;
    if (current) {
        mr_panel_highlight(panel, ROW_HEIGHT, colour);
    }
    bool has_button = answer_mouse(panel, state, index);
    int key = mr_variants[index].key ? mr_variants[index].key : 'R';
    mr_draw_text(list, panel->left, y, MR_STYLE(BODY, current ? MR_INK : MR_INK_FAINT, LEFT), "%c",
                 key);
    struct mr_style name = {current ? MR_FONT_BOLD : MR_FONT_BODY, colour, MR_ALIGN_LEFT};
    mr_draw_text(list, panel->left + NAME, y, name, "%s",
                 mr_panel_clip(mr_variants[index].name, NAME_COLUMNS).text);
    if (!measurement.correct) {
        mr_draw_text(list, panel->left + RATE, y, MR_STYLE(BOLD, MR_INK_BAD, RIGHT), "%s",
                     mr_verdict_name(measurement.verdict));
    } else if (measurement.time.samples > 0) {
        draw_figures(panel, state, index, &measurement, y);
        if (!has_button) {
            draw_standing(panel, state, index, &measurement, y);
        }
    } else if (!mr_variant_reaches(index, state->timings.control) && !current) {
        mr_draw_text(list, panel->left + RATE, y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT),
                     "too deep for doubles");
    } else if (state->timings.rows[index].too_slow && !current) {
        mr_draw_text(list, panel->left + RATE, y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT),
                     "slow here: press %c or B", key);
    } else {
        mr_draw_text(list, panel->left + TIME, y, MR_STYLE(BODY, MR_INK_FAINT, RIGHT), "…");
    }
    if (state->back_end.registers[index] >= 0) {
        mr_draw_text(list, panel->left + REGISTERS, y, MR_STYLE(BODY, MR_INK_SOFT, RIGHT), "%d",
                     state->back_end.registers[index]);
    }
    mr_panel_bar(panel, panel->left + NAME, y + 5,
                 full_ms > 0 ? measurement.time.median_ms / full_ms : 0, colour);
    panel->y += ROW_HEIGHT;
}

void mr_kernel_rows_draw(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_draw_list *list = panel->list;
    struct mr_style heading = MR_STYLE(SMALL, MR_INK_FAINT, RIGHT);
    panel->y += MR_LINE - 2;
    mr_draw_text(list, panel->left + NAME, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                 "kernel%s", state->variant ? "" : " (auto)");
    mr_draw_text(list, panel->left + TIME, panel->y, heading, "time");
    mr_draw_text(list, panel->left + SAMPLES, panel->y, heading, "n");
    mr_draw_text(list, panel->left + SPEED, panel->y, heading, "speed");
    mr_draw_text(list, panel->left + RATE, panel->y, heading, "iter/s");
    if (state->back_end.registers[0] >= 0) {
        mr_draw_text(list, panel->left + REGISTERS, panel->y, heading, "regs");
    }
    mr_draw_text(list, panel->right, panel->y, heading, "%s",
                 state->timings.raced ? "verdict" : "B races");
    panel->y += 6;

    double times_ms[MR_MAX_VARIANTS] = {0};
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        times_ms[i] =
            has_row(state, i) ? mr_timings_measurement(&state->timings, i).time.median_ms : 0;
    }
    double full_ms = mr_panel_full_bar_ms(times_ms, MR_MAX_VARIANTS);
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (has_row(state, i)) {
            draw_row(panel, state, i, full_ms);
        }
    }
    if (state->timings.raced) { /* first, since it may warn and the room may run out */
        mr_panel_sampling(panel, &state->timings.race.measurements[state->timings.control]);
    } else if (mr_timings_card_is_shared(&state->timings)) {
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT), MR_SHARED_CARD_NOTE);
    }
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                       "n samples · ~ an estimate · … none yet · " MR_LONG_BAR_NOTE);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                       "* counts skipped iterations too · click a row to run it");
    for (size_t i = 0; i < mr_variant_count(); i++) {
        mr_panel_twin(panel, mr_variants[i].name, state->back_end.twins[i]);
    }
}
