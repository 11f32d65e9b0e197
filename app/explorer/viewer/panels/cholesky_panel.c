/* C: a table of the Cholesky kernels' times on the chosen case, above their chart. */
#include "app/explorer/bench/cholesky_report.h"
#include "app/explorer/viewer/actions/actions.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 29.0

/* From the panel's left: where the name begins, and where the other columns end. */
enum { NAME = 2, TIME = 176, SPEED = 240 };
static const double column_ends[MR_COLUMN_COUNT] = {328, 394, 438, 502, 574, 688};

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    bool stopped = cholesky->failure.message[0];
    panel->y += 22;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(TITLE, MR_INK, LEFT),
                 "Cholesky%s  %d×%d %s", cholesky->shape.rhs > 0 ? " solve" : "", cholesky->shape.n,
                 cholesky->shape.n, cholesky->shape.precision == MR_F64 ? "double" : "float");
    mr_draw_text(panel->list, panel->right, panel->y,
                 MR_STYLE(BODY, state->paused || stopped ? MR_INK_SOFT : MR_INK_GOOD, RIGHT), "%s",
                 stopped         ? "stopped"
                 : state->paused ? "paused"
                                 : "● live");
    char batch[128] = "measuring…";
    char line[352];
    if (race->count > 0) {
        mr_cholesky_describe_batch(race, batch, sizeof batch);
    }
    snprintf(line, sizeof line, "%s · %s · %s", state->back_end.device.name,
             state->back_end.device.detail, batch);
    panel->y += 3;
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), line);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_BAD, LEFT), cholesky->failure.message);
}

static void draw_figures(struct mr_panel *panel, const struct mr_cholesky_race *race,
                         enum mr_cholesky_variant variant, double y)
{
    const struct mr_measurement *measurement = &race->rows[variant].measurement;
    if (measurement->correct) {
        mr_draw_text(panel->list, panel->left + TIME, y, MR_STYLE(BOLD, MR_INK, RIGHT), "%s",
                     mr_format_time(measurement->time.median_ms).text);
    }
    mr_panel_speedup(panel, panel->left + SPEED, y, measurement->speedup,
                     mr_summary_is_rough(&measurement->time) ||
                         race->rows[race->control].measurement.time.interrupted);
    struct mr_cholesky_cells cells = mr_cholesky_cells(race, variant);
    for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
        uint32_t colour = MR_INK_SOFT;
        if (column == MR_COLUMN_VERDICT && variant != MR_CHOLESKY_copy) {
            colour = mr_theme_verdict(measurement->verdict);
        } else if (column == MR_COLUMN_LOCAL_BYTES &&
                   race->rows[variant].resources.local_bytes > 0) {
            colour = MR_INK_WARNING;
        }
        mr_draw_text(panel->list, panel->left + column_ends[column], y,
                     MR_STYLE(BODY, colour, RIGHT), "%s", cells.text[column]);
    }
}

#define SIZE_TEXT(n) " " #n

static void draw_row(struct mr_panel *panel, const struct mr_cholesky_state *cholesky,
                     enum mr_cholesky_variant variant, double full_ms)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    uint32_t colour = mr_theme_series(variant);
    bool selected = variant == cholesky->selected;
    double y = panel->y + 16;
    if (selected) {
        mr_panel_highlight(panel, ROW_HEIGHT, colour);
    }
    mr_panels_row_target(panel, ROW_HEIGHT, mr_actions_select_cholesky_row, (int)variant);
    struct mr_style name = {selected ? MR_FONT_BOLD : MR_FONT_BODY, colour, MR_ALIGN_LEFT};
    struct mr_style note = MR_STYLE(SMALL, MR_INK_FAINT, LEFT);
    mr_draw_text(panel->list, panel->left + NAME, y, name, "%s", mr_cholesky_name(variant));
    if (race->rows[variant].ran) {
        draw_figures(panel, race, variant, y);
    } else if (!mr_cholesky_has_size(variant, cholesky->shape.n)) {
        mr_draw_text(panel->list, panel->left + 104, y, note,
                     "built only for n =" MR_LOOP_SIZES(SIZE_TEXT));
    } else if (race->count > 0) {
        mr_draw_text(panel->list, panel->left + 104, y, note, "not run: %.74s", race->no_cusolver);
    }
    mr_panel_bar(panel, panel->left + NAME, y + 5,
                 full_ms > 0 ? race->rows[variant].measurement.time.median_ms / full_ms : 0,
                 colour);
    panel->y += ROW_HEIGHT;
}

static void draw_table(struct mr_panel *panel, const struct mr_cholesky_state *cholesky)
{
    struct mr_style heading = MR_STYLE(SMALL, MR_INK_FAINT, RIGHT);
    panel->y += MR_LINE - 2;
    mr_draw_text(panel->list, panel->left + NAME, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                 "kernel");
    mr_draw_text(panel->list, panel->left + TIME, panel->y, heading, "time");
    mr_draw_text(panel->list, panel->left + SPEED, panel->y, heading, "speed");
    for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
        mr_draw_text(panel->list, panel->left + column_ends[column], panel->y, heading, "%s",
                     mr_cholesky_headings[column]);
    }
    panel->y += 6;
    double times_ms[MR_CHOLESKY_COUNT];
    for (size_t i = 0; i < MR_CHOLESKY_COUNT; i++) {
        times_ms[i] = mr_cholesky_state_current(cholesky)->rows[i].measurement.time.median_ms;
    }
    double full_ms = mr_panel_full_bar_ms(times_ms, MR_CHOLESKY_COUNT);
    for (enum mr_cholesky_variant i = mr_cholesky_first_variant(cholesky->shape);
         i < MR_CHOLESKY_COUNT; i++) {
        draw_row(panel, cholesky, i, full_ms);
    }
    panel->y += MR_LINE - 2;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), "%s: %s",
                 mr_cholesky_name(cholesky->selected),
                 mr_cholesky_idea(cholesky->selected, cholesky->shape));
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                       "~ from under 3 samples · " MR_LONG_BAR_NOTE
                       " · local B: local memory a thread, in bytes");
    mr_panel_sampling(panel, &race->rows[race->control].measurement);
    const char *caveat = mr_cholesky_caveat(cholesky->shape);
    if (caveat) {
        panel->y += MR_LINE - 2;
        mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), "%s",
                     caveat);
    }
    for (enum mr_cholesky_variant i = 0; i < MR_CHOLESKY_COUNT; i++) {
        mr_panel_twin(panel, mr_cholesky_name(i), race->rows[i].twin);
    }
}

void mr_cholesky_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                            struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    draw_table(&panel, &state->cholesky);
    mr_panel_rule(&panel);
    mr_cholesky_chart_draw(&panel, &state->cholesky);
    mr_panel_rule(&panel);
    mr_key_list_draw(&panel, MR_PANEL_CHOLESKY);
    mr_panel_end(&panel);
}
