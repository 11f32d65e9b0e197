/* The table of the timing panel: a row for each kernel. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/measure/report.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 26.0

enum { KEY, NAME, TIME, SAMPLES, SPEED, RATE, FOOTNOTE, REGISTERS, VERDICT };
static const struct mr_column columns[] = {
    [KEY] = MR_LEFT(16),
    [NAME] = MR_LEFT(92),
    [TIME] = MR_RIGHT(70, "time"),
    [SAMPLES] = MR_RIGHT(28, "n"),
    [SPEED] = MR_RIGHT(52, "speed"),
    [RATE] = MR_RIGHT(64, "iter/s"),
    [FOOTNOTE] = MR_LEFT(8),
    [REGISTERS] = MR_RIGHT(32),
    [VERDICT] = MR_RIGHT(MR_REST),
};

/* A kernel of the unroll chart has a row only while it draws the picture or is the control. */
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

static void draw_verdict(const struct mr_row *row, const struct mr_state *state, size_t index,
                         const struct mr_measurement *measurement)
{
    const struct mr_timings *timings = &state->timings;
    bool is_control = index == mr_timings_baseline(timings);
    bool live = mr_state_row_is_live(state, index);
    if (!mr_variant_reaches(index, timings->control)) {
        mr_row_text(row, VERDICT, MR_FONT_SMALL, MR_INK_WARNING, "too deep");
    } else if (mr_timings_row_is_judged(timings, index)) {
        mr_row_text(row, VERDICT, MR_FONT_BODY, mr_theme_verdict(measurement->verdict), "%s",
                    mr_report_verdict(measurement, is_control));
    } else {
        mr_row_text(row, VERDICT, MR_FONT_SMALL, live ? MR_INK_GOOD : MR_INK_FAINT, "%s",
                    is_control ? "control"
                    : live     ? "● live"
                               : "held");
    }
}

/* A click on the row runs its kernel. Returns true if the row shows its "control?" button. */
static bool answer_mouse(const struct mr_row *row, const struct mr_state *state, size_t index)
{
    if (!mr_panels_row_target(row, mr_actions_run_kernel, (int)index) ||
        index == mr_timings_baseline(&state->timings)) {
        return false;
    }
    struct mr_box button = mr_theme_grow(mr_row_cell(row, VERDICT), -MR_GAP / 2);
    button.height = MR_LINE;
    bool lit = mr_panels_target(row->list, button, mr_actions_choose_control, (int)index);
    mr_panel_label(row->list, button, mr_theme_fade(MR_INK, lit ? 0x50 : 0x22), MR_FONT_SMALL,
                   MR_INK, "control?");
    return true;
}

static void draw_figures(const struct mr_row *row, const struct mr_state *state, size_t index,
                         const struct mr_measurement *measurement)
{
    mr_row_text(row, TIME, MR_FONT_BOLD, MR_INK, "%s",
                mr_format_time(measurement->time.median_ms).text);
    mr_row_text(row, SAMPLES, MR_FONT_SMALL, MR_INK_FAINT, "%zu", measurement->time.samples);
    mr_row_speedup(row, SPEED, measurement->speedup,
                   mr_timings_speedup_is_rough(&state->timings, index));
    double per_second =
        state->timings.iterations[mr_variants[index].family] / measurement->time.median_ms * 1e3;
    mr_row_text(row, RATE, MR_FONT_BODY, MR_INK_SOFT, "%s", mr_format_rate(per_second).text);
    if (mr_variants[index].skips) {
        mr_row_text(row, FOOTNOTE, MR_FONT_BODY, MR_INK_FAINT, "*");
    }
}

static void draw_row(struct mr_panel *panel, const struct mr_state *state, size_t index,
                     double full_ms)
{
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    uint32_t colour = mr_theme_kernel(index);
    bool current = mr_state_shown_variant(state) == &mr_variants[index];
    struct mr_row row = mr_panel_bar_row(panel, ROW_HEIGHT, columns);
    if (current) {
        mr_row_highlight(&row, colour);
    }
    bool has_button = answer_mouse(&row, state, index);
    int key = mr_variants[index].key ? mr_variants[index].key : 'R';
    mr_row_text(&row, KEY, MR_FONT_BODY, current ? MR_INK : MR_INK_FAINT, "%c", key);
    mr_row_text(&row, NAME, current ? MR_FONT_BOLD : MR_FONT_BODY, colour, "%s",
                mr_variants[index].name);
    if (!measurement.correct) {
        mr_row_text(&row, RATE, MR_FONT_BOLD, MR_INK_BAD, "%s",
                    mr_verdict_name(measurement.verdict));
    } else if (measurement.time.samples > 0) {
        draw_figures(&row, state, index, &measurement);
        if (!has_button) {
            draw_verdict(&row, state, index, &measurement);
        }
    } else if (!mr_variant_reaches(index, state->timings.control) && !current) {
        mr_row_text(&row, RATE, MR_FONT_SMALL, MR_INK_FAINT, "too deep for doubles");
    } else if (state->timings.rows[index].too_slow && !current) {
        mr_row_text(&row, RATE, MR_FONT_SMALL, MR_INK_FAINT, "slow here: press %c or B", key);
    } else {
        mr_row_text(&row, TIME, MR_FONT_BODY, MR_INK_FAINT, "…");
    }
    if (state->back_end.registers[index] >= 0) {
        mr_row_text(&row, REGISTERS, MR_FONT_BODY, MR_INK_SOFT, "%d",
                    state->back_end.registers[index]);
    }
    mr_row_bar(&row, NAME, full_ms > 0 ? measurement.time.median_ms / full_ms : 0, colour);
}

void mr_kernel_rows_draw(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_row headings = mr_panel_headings(panel, columns);
    mr_row_text(&headings, NAME, MR_FONT_SMALL, MR_INK_FAINT, "kernel%s",
                state->variant ? "" : " (auto)");
    if (state->back_end.registers[0] >= 0) {
        mr_row_text(&headings, REGISTERS, MR_FONT_SMALL, MR_INK_FAINT, "regs");
    }
    mr_row_text(&headings, VERDICT, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                state->timings.raced ? "verdict" : "B races");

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
    mr_panel_gap(panel, MR_GAP);
    if (state->timings.raced) { /* warnings come first, as the room may run out */
        mr_panel_sampling(panel, &state->timings.race.measurements[state->timings.control]);
    } else if (mr_timings_card_is_shared(&state->timings)) {
        mr_panel_note(panel, MR_INK_WARNING, MR_SHARED_CARD_NOTE);
    }
    mr_panel_note(panel, MR_INK_FAINT,
                  "n samples · ~ an estimate · … none yet · " MR_LONG_BAR_NOTE);
    mr_panel_note(panel, MR_INK_FAINT, "* counts skipped iterations too · click a row to run it");
    for (size_t i = 0; i < mr_variant_count(); i++) {
        mr_panel_twin(panel, mr_variants[i].name, state->back_end.twins[i]);
    }
}
