/* The Cholesky kernels' times on the chosen case, with descriptions or with all their figures. */
#include "app/explorer/bench/cholesky_report.h"
#include "app/explorer/viewer/panels/lessons/sections.h"
#include "app/support/number_format.h"

/* Under Details, the columns from FIGURES on are those of `bench cholesky`. */
enum { NAME, IDEA, TIME, SPEED, FIGURES, BAR = FIGURES + 1, VERDICT };
static const struct mr_column plain[] = {MR_LEFT(92), MR_LEFT(236), MR_RIGHT(72),     MR_RIGHT(64),
                                         MR_LEFT(14), MR_LEFT(-72), MR_RIGHT(MR_REST)};
static const struct mr_column detailed[FIGURES + MR_COLUMN_COUNT] = {
    MR_LEFT(92, "kernel"), MR_LEFT(12),      MR_RIGHT(72, "time"), MR_RIGHT(64, "speed"),
    MR_RIGHT(88),          MR_RIGHT(66),     MR_RIGHT(44),         MR_RIGHT(64),
    MR_RIGHT(72),          MR_RIGHT(MR_REST)};
static const struct mr_column name_and_note[] = {MR_LEFT(92), MR_LEFT(MR_REST)};

static const char *const short_ideas[MR_CHOLESKY_COUNT] = {
    [MR_CHOLESKY_rolled] = "no unrolling: #pragma unroll 1",
    [MR_CHOLESKY_triangular] = "the question: #pragma unroll",
    [MR_CHOLESKY_factor] = "a factor: #pragma unroll N",
    [MR_CHOLESKY_guarded] = "the advice: loops to N, and ifs",
    [MR_CHOLESKY_tuned] = "Mandelroll's library",
    [MR_CHOLESKY_cusolver] = "NVIDIA's library",
    [MR_CHOLESKY_copy] = "only copies: the memory's speed",
};

static uint32_t cell_colour(const struct mr_cholesky_race *race, enum mr_cholesky_variant variant,
                            size_t column)
{
    const struct mr_cholesky_row *row = &race->rows[variant];
    if (column == MR_COLUMN_VERDICT && variant != MR_CHOLESKY_copy) {
        return mr_theme_verdict(row->measurement.verdict);
    }
    return column == MR_COLUMN_LOCAL_BYTES && row->resources.local_bytes > 0 ? MR_INK_WARNING
                                                                             : MR_INK_SOFT;
}

static void draw_hint(const struct mr_row *row, const struct mr_cholesky_state *cholesky,
                      enum mr_cholesky_variant variant)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    g_autoptr(GString) text = g_string_new(mr_cholesky_idea(variant, cholesky->shape));
    struct mr_cholesky_cells cells = mr_cholesky_cells(race, variant);
    for (size_t column = 0; column < MR_COLUMN_VERDICT; column++) {
        if (strcmp(cells.text[column], "-") != 0) {
            g_string_append_printf(text, " · %s %s", mr_cholesky_headings[column],
                                   cells.text[column]);
        }
    }
    if (race->rows[variant].twin) {
        g_string_append_printf(text, " · the same machine code as %s", race->rows[variant].twin);
    }
    mr_draw_hint(row->list, mr_row_band(row), "%s", text->str);
}

static void draw_figures(const struct mr_row *row, const struct mr_cholesky_state *cholesky,
                         enum mr_cholesky_variant variant, double full_ms)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    const struct mr_measurement *measurement = &race->rows[variant].measurement;
    if (measurement->correct) {
        mr_row_text(row, TIME, MR_FONT_BOLD, MR_INK, "%s",
                    mr_format_time(measurement->time.median_ms).text);
    }
    mr_row_speedup(row, SPEED, measurement->speedup, mr_cholesky_speedup_is_rough(race, variant));
    struct mr_cholesky_cells cells = mr_cholesky_cells(race, variant);
    if (cholesky->shows_details) {
        for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
            mr_row_text(row, FIGURES + column, MR_FONT_BODY, cell_colour(race, variant, column),
                        "%s", cells.text[column]);
        }
        return;
    }
    const char *verdict = cells.text[MR_COLUMN_VERDICT];
    mr_row_text(row, VERDICT, MR_FONT_BODY, cell_colour(race, variant, MR_COLUMN_VERDICT), "%s",
                verdict);
    if (measurement->correct && full_ms > 0 &&
        mr_theme_text_width(MR_FONT_BODY, verdict) < mr_row_cell(row, VERDICT).width) {
        struct mr_row bar = mr_row_in(row->list, mr_row_cell(row, BAR), MR_FONT_BODY, NULL);
        bar.baseline -= 11; /* centres the bar, which normally lies under a line of text */
        mr_row_bar(&bar, MR_LEFT_END, measurement->time.median_ms / full_ms,
                   mr_theme_series(variant));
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
    struct mr_row row = mr_panel_row(panel, MR_LINE,
                                     !ran                      ? name_and_note
                                     : cholesky->shows_details ? detailed
                                                               : plain);
    if (selected) {
        mr_row_highlight(&row, colour);
    }
    mr_panels_row_target(&row, mr_actions_select_cholesky_row, (int)variant);
    mr_draw_name_target(row.list, "cholesky %s", mr_cholesky_name(variant));
    mr_row_text(&row, NAME, selected ? MR_FONT_BOLD : MR_FONT_BODY, colour, "%s",
                mr_cholesky_name(variant));
    if (!mr_cholesky_has_size(variant, cholesky->shape.n)) {
        mr_row_text(&row, IDEA, MR_FONT_SMALL, MR_INK_FAINT,
                    "built only for n =" MR_LOOP_SIZES(SIZE_TEXT));
    } else if (!ran && race->count > 0) {
        mr_row_text(&row, IDEA, MR_FONT_SMALL, MR_INK_FAINT, "not run: %s", race->no_cusolver);
    } else if (!cholesky->shows_details && short_ideas[variant]) {
        mr_row_text(&row, IDEA, MR_FONT_SMALL, MR_INK_SOFT, "%s", short_ideas[variant]);
    }
    if (ran) {
        draw_figures(&row, cholesky, variant, full_ms);
        draw_hint(&row, cholesky, variant);
    }
}

void mr_cholesky_table_draw(struct mr_panel *panel, const struct mr_cholesky_state *cholesky)
{
    const struct mr_cholesky_race *race = mr_cholesky_state_current(cholesky);
    mr_panel_gap(panel, MR_GAP);
    if (cholesky->shows_details) {
        struct mr_row headings = mr_panel_headings(panel, detailed);
        for (size_t column = 0; column < MR_COLUMN_COUNT; column++) {
            mr_row_text(&headings, FIGURES + column, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                        mr_cholesky_headings[column]);
        }
    }
    double full_ms = 0;
    for (size_t i = 0; i < MR_CHOLESKY_COUNT; i++) {
        full_ms = fmax(full_ms, race->rows[i].measurement.time.median_ms);
    }
    for (enum mr_cholesky_variant i = mr_cholesky_first_variant(cholesky->shape);
         i < MR_CHOLESKY_COUNT; i++) {
        draw_row(panel, cholesky, i, full_ms);
    }
}
