/* Time against n for every Cholesky kernel, on a logarithmic scale. */
#include "app/explorer/viewer/panels/lessons/sections.h"

#define SIZES_HEIGHT (MR_LINE + 2)

static const struct mr_column columns[] = {MR_LEFT(44),
                                           MR_LEFT(MR_REST)}; /* the axis, and the plot */

struct chart {
    struct mr_draw_list *list;
    struct mr_box box;
    double least_ms, most_ms;
};

/* A kernel's time, scaled up to the full batch if the batch had to shrink. 0 if unknown. */
static double time_ms_of(const struct mr_cholesky_race *race, size_t variant)
{
    if (race->count == 0 || !mr_cholesky_has_time(&race->rows[variant])) {
        return 0;
    }
    double bytes = (double)race->count * (double)mr_system_bytes(race->shape);
    return race->rows[variant].measurement.time.median_ms * (double)race->wanted_bytes / bytes;
}

static double x_of(const struct chart *chart, int n)
{
    return chart->box.x + chart->box.width * (n - 0.5) / MR_CHOLESKY_MAX_N;
}

static double y_of(const struct chart *chart, double time_ms)
{
    return chart->box.y + chart->box.height * log(chart->most_ms / time_ms) /
                              log(chart->most_ms / chart->least_ms);
}

static void draw_grid(const struct chart *chart)
{
    static const double steps[] = {1, 2, 5};
    bool crowded = chart->most_ms > 300 * chart->least_ms;
    for (int decade = (int)floor(log10(chart->least_ms)); pow(10, decade) <= chart->most_ms;
         decade++) {
        for (size_t i = 0; i < (crowded ? 1 : MR_COUNT(steps)); i++) {
            double time_ms = steps[i] * pow(10, decade);
            if (time_ms >= chart->least_ms && time_ms <= chart->most_ms) {
                double y = y_of(chart, time_ms);
                mr_draw_box(chart->list, (struct mr_box){chart->box.x, y, chart->box.width, 1}, 0,
                            MR_TRACK);
                mr_draw_text(chart->list, chart->box.x - 8, y + 4,
                             MR_STYLE(SMALL, MR_INK_FAINT, RIGHT), "%g", time_ms);
            }
        }
    }
}

static void draw_series(const struct chart *chart, const struct mr_cholesky_race *races,
                        size_t variant, bool selected)
{
    uint32_t colour = mr_theme_series(variant);
    double radius = selected ? 3 : 2;
    int before = 0;
    for (int n = 1; n <= MR_CHOLESKY_MAX_N; n++) {
        if (time_ms_of(&races[n], variant) == 0) {
            continue;
        }
        double x = x_of(chart, n);
        double y = y_of(chart, time_ms_of(&races[n], variant));
        if (before) {
            double x0 = x_of(chart, before);
            double y0 = y_of(chart, time_ms_of(&races[before], variant));
            mr_draw_line(chart->list, (struct mr_box){x0, y0, x - x0, y - y0}, selected ? 2.2 : 1.3,
                         colour);
        }
        mr_draw_line(chart->list, (struct mr_box){x, y, 0, 0}, 2 * radius, colour);
        before = n;
    }
}

void mr_cholesky_chart_draw(struct mr_panel *panel, const struct mr_cholesky_state *cholesky,
                            double height)
{
    double bottom = panel->y + height;
    const struct mr_cholesky_race *races = mr_cholesky_state_series(cholesky);
    mr_panel_note(panel, MR_INK_FAINT, "ms against n, for batches of equal bytes");
    mr_panel_gap(panel, 2 * MR_GAP);
    struct mr_row plot = mr_panel_row(panel, bottom - panel->y - SIZES_HEIGHT, columns);
    struct mr_row sizes = mr_panel_row(panel, SIZES_HEIGHT, NULL);
    struct chart chart = {panel->list, mr_row_cell(&plot, 1), HUGE_VAL, 0};
    for (size_t i = 0; i < MR_CHOLESKY_COUNT * (size_t)MR_CHOLESKY_MAX_N; i++) {
        double time_ms = time_ms_of(&races[i / MR_CHOLESKY_COUNT + 1], i % MR_CHOLESKY_COUNT);
        if (time_ms > 0) {
            chart.least_ms = fmin(chart.least_ms, time_ms / 1.3);
            chart.most_ms = fmax(chart.most_ms, time_ms * 1.3);
        }
    }
    double column = chart.box.width / MR_CHOLESKY_MAX_N;
    for (int n = 1; n <= MR_CHOLESKY_MAX_N; n++) {
        struct mr_box strip = {x_of(&chart, n) - column / 2, chart.box.y, column,
                               chart.box.height + SIZES_HEIGHT};
        if (mr_panels_target(panel->list, strip, mr_actions_select_cholesky_size, n) ||
            n == cholesky->shape.n) {
            mr_draw_box(panel->list, strip, 4, MR_TRACK);
        }
        if (n == 1 || n % 4 == 0 || n == cholesky->shape.n) {
            mr_draw_text(panel->list, x_of(&chart, n), sizes.baseline,
                         MR_STYLE(SMALL, n == cholesky->shape.n ? MR_INK : MR_INK_FAINT, CENTRE),
                         "%d", n);
        }
    }
    if (chart.most_ms > 0) {
        draw_grid(&chart);
        for (size_t i = 1; i <= MR_CHOLESKY_COUNT; i++) { /* the selected kernel is on top */
            draw_series(&chart, races, (cholesky->selected + i) % MR_CHOLESKY_COUNT,
                        i == MR_CHOLESKY_COUNT);
        }
    }
}
