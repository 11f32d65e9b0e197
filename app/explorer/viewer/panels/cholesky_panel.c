/* C: a table of the Cholesky kernels' times on the chosen case, above their chart. */
#include "app/explorer/bench/cholesky_report.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 29.0

/* The columns from FIGURES on are those of `bench cholesky`. */
enum { NAME, TIME, SPEED, FIGURES };
static const struct mr_column columns[FIGURES + MR_COLUMN_COUNT] = {
    MR_LEFT(104, "kernel"), MR_RIGHT(72, "time"), MR_RIGHT(64, "speed"),
    MR_RIGHT(88),           MR_RIGHT(66),         MR_RIGHT(44),
    MR_RIGHT(64),           MR_RIGHT(72),         MR_RIGHT(MR_REST)};
static const struct mr_column name_and_note[] = {MR_LEFT(104), MR_LEFT(MR_REST)};

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_cholesky_state *cholesky = &state->cholesky;
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    bool stopped = cholesky->failure.message[0];
    struct mr_row title = mr_panel_line(panel, MR_FONT_TITLE, NULL);
    mr_row_text(&title, MR_LEFT_END, MR_FONT_TITLE, MR_INK, "Cholesky%s  %d×%d %s",
                cholesky->shape.rhs > 0 ? " solve" : "", cholesky->shape.n, cholesky->shape.n,
                cholesky->shape.precision == MR_F64 ? "double" : "float");
    mr_row_text(&title, MR_RIGHT_END, MR_FONT_BODY,
                state->paused || stopped ? MR_INK_SOFT : MR_INK_GOOD, "%s",
                stopped         ? "stopped"
                : state->paused ? "paused"
                                : "● live");
    char batch[128] = "measuring…";
    if (race->count > 0) {
        mr_cholesky_describe_batch(race, batch, sizeof batch);
    }
    mr_panel_note(panel, MR_INK_SOFT, "%s · %s · %s", state->back_end.device.name,
                  state->back_end.device.detail, batch);
    mr_panel_note(panel, MR_INK_BAD, "%s", cholesky->failure.message);
}

static void draw_figures(const struct mr_row *row, const struct mr_cholesky_race *race,
                         enum mr_cholesky_variant variant)
{
    const struct mr_measurement *measurement = &race->rows[variant].measurement;
    if (measurement->correct) {
        mr_row_text(row, TIME, MR_FONT_BOLD, MR_INK, "%s",
                    mr_format_time(measurement->time.median_ms).text);
    }
    mr_row_speedup(row, SPEED, measurement->speedup,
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
        mr_row_text(row, FIGURES + column, MR_FONT_BODY, colour, "%s", cells.text[column]);
    }
}

#define SIZE_TEXT(n) " " #n

static void draw_row(struct mr_panel *panel, const struct mr_cholesky_state *cholesky,
                     enum mr_cholesky_variant variant, double full_ms)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    uint32_t colour = mr_theme_series(variant);
    bool selected = variant == cholesky->selected;
    bool ran = race->rows[variant].ran;
    struct mr_row row = mr_panel_bar_row(panel, ROW_HEIGHT, ran ? columns : name_and_note);
    if (selected) {
        mr_row_highlight(&row, colour);
    }
    mr_panels_row_target(&row, mr_actions_select_cholesky_row, (int)variant);
    mr_row_text(&row, NAME, selected ? MR_FONT_BOLD : MR_FONT_BODY, colour, "%s",
                mr_cholesky_name(variant));
    if (ran) {
        draw_figures(&row, race, variant);
    } else if (!mr_cholesky_has_size(variant, cholesky->shape.n)) {
        mr_row_text(&row, NAME + 1, MR_FONT_SMALL, MR_INK_FAINT,
                    "built only for n =" MR_LOOP_SIZES(SIZE_TEXT));
    } else if (race->count > 0) {
        mr_row_text(&row, NAME + 1, MR_FONT_SMALL, MR_INK_FAINT, "not run: %s", race->no_cusolver);
    }
    mr_row_bar(&row, NAME,
               full_ms > 0 ? race->rows[variant].measurement.time.median_ms / full_ms : 0, colour);
}

static void draw_table(struct mr_panel *panel, const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    struct mr_row headings = mr_panel_headings(panel, columns);
    for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
        mr_row_text(&headings, FIGURES + column, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                    mr_cholesky_headings[column]);
    }
    double times_ms[MR_CHOLESKY_COUNT];
    for (size_t i = 0; i < MR_CHOLESKY_COUNT; i++) {
        times_ms[i] = race->rows[i].measurement.time.median_ms;
    }
    double full_ms = mr_panel_full_bar_ms(times_ms, MR_CHOLESKY_COUNT);
    for (enum mr_cholesky_variant i = mr_cholesky_first_variant(cholesky->shape);
         i < MR_CHOLESKY_COUNT; i++) {
        draw_row(panel, cholesky, i, full_ms);
    }
    mr_panel_gap(panel, MR_GAP);
    mr_panel_note(panel, MR_INK_SOFT, "%s: %s", mr_cholesky_name(cholesky->selected),
                  mr_cholesky_idea(cholesky->selected, cholesky->shape));
    mr_panel_note(panel, MR_INK_FAINT,
                  "~ from under 3 samples · " MR_LONG_BAR_NOTE
                  " · local B: local memory a thread, in bytes");
    mr_panel_sampling(panel, &race->rows[race->control].measurement);
    const char *caveat = mr_cholesky_caveat(cholesky->shape);
    mr_panel_note(panel, MR_INK_SOFT, "%s", caveat ? caveat : "");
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
