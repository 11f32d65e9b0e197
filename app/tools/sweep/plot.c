#include "app/tools/sweep/sweep_report.h"

#include <math.h>
#include <string.h>

#include "app/support/number_format.h"
#include "app/ui/png_canvas.h"
#include "app/ui/theme.h"

/* In points. The plotting area is from LEFT to the width less MARGIN, and from TOP to BOTTOM. */
#define LEAST_WIDTH 860.0
#define LEAST_SLOT 64.0
#define HEIGHT 540.0
#define MARGIN 24.0
#define LEFT 76.0
#define TOP 108.0
#define BOTTOM 420.0
#define PAPER 0x141925FFU

struct plot {
    const struct mr_sweep *sweep;
    struct mr_draw_list *list;
    /* The plot has one table for each block size, all of the same loop and setting. */
    const struct mr_sweep_table *first;
    size_t stride; /* from one such table to the next */
    double width, slot;
    double written_ms; /* the longest as-written time */
    double top_ms;     /* the axis starts at zero, so that a small gap looks small */
};

static double y_of(const struct plot *plot, double time_ms)
{
    return BOTTOM - (BOTTOM - TOP) * time_ms / plot->top_ms;
}

static void draw_level(const struct plot *plot, double time_ms, uint32_t colour)
{
    mr_draw_box(plot->list,
                (struct mr_box){LEFT, y_of(plot, time_ms) - 0.5, plot->width - MARGIN - LEFT, 1}, 0,
                colour);
}

static void draw_axis(struct plot *plot)
{
    double most_ms = 1e-6;
    for (size_t t = 0; t < plot->sweep->plan.shape_count; t++) {
        const struct mr_sweep_table *table = plot->first + t * plot->stride;
        plot->written_ms =
            fmax(plot->written_ms, table->rows[0].outcome.measurement.time.median_ms);
        for (size_t i = 0; i < table->count; i++) {
            most_ms = fmax(most_ms, table->rows[i].outcome.measurement.time.q3_ms);
        }
    }
    double decade = pow(10, floor(log10(most_ms / 2.5)));
    double step = decade * (most_ms > 12 * decade ? 5 : most_ms > 6 * decade ? 2 : 1);
    int steps = (int)ceil(1.08 * most_ms / step);
    plot->top_ms = steps * step;
    for (int i = 0; i <= steps; i++) {
        draw_level(plot, i * step, MR_TRACK);
        mr_draw_text(plot->list, LEFT - 10, y_of(plot, i * step) + 4,
                     MR_STYLE(SMALL, MR_INK_SOFT, RIGHT), "%g", i * step);
    }
    struct mr_style faint = MR_STYLE(SMALL, MR_INK_FAINT, RIGHT);
    mr_draw_text(plot->list, LEFT - 10, TOP - 18, faint, "ms");
    mr_draw_text(plot->list, LEFT - 10, BOTTOM + 24, faint, "factor");
    mr_draw_text(plot->list, plot->width - MARGIN, TOP - 18, faint,
                 "bar: median   whisker: quartiles   line: as written");
}

static void draw_bar(const struct plot *plot, const struct mr_sweep_row *row, double x,
                     double width, uint32_t colour)
{
    const struct mr_measurement *measurement = &row->outcome.measurement;
    double median = y_of(plot, measurement->time.median_ms);
    double high = y_of(plot, measurement->time.q3_ms);
    double low = y_of(plot, measurement->time.q1_ms);
    bool roomy = width >= 36;
    if (!mr_sweep_row_is_timed(row)) {
        mr_draw_text(plot->list, x, BOTTOM - 8, MR_STYLE(SMALL, MR_INK_BAD, CENTRE), "%s",
                     !roomy                ? "×"
                     : row->outcome.failed ? "failed"
                                           : "differs");
        return;
    }
    const struct mr_box whisker[] = {{x - 0.5, high, 1, low - high},
                                     {x - width / 5, high - 0.5, width / 2.5, 1},
                                     {x - width / 5, low - 0.5, width / 2.5, 1}};
    mr_draw_box(plot->list, (struct mr_box){x - width / 2, median, width, BOTTOM - median}, 2,
                colour);
    for (size_t i = 0; i < MR_COUNT(whisker); i++) {
        mr_draw_box(plot->list, whisker[i], 0, MR_INK);
    }
    if (roomy && measurement->speedup > 0) {
        double line = y_of(plot, plot->written_ms); /* the label must not cover this line */
        mr_draw_text(plot->list, x, (high - line < MR_LINE + 4 ? fmin(high, line) : high) - 7,
                     MR_STYLE(SMALL, mr_theme_verdict(measurement->verdict), CENTRE), "%s",
                     mr_format_ratio(measurement->speedup).text);
    }
}

static void draw_series(const struct plot *plot, size_t index, const struct mr_sweep_row *chosen)
{
    const struct mr_sweep_table *table = plot->first + index * plot->stride;
    double count = (double)plot->sweep->plan.shape_count;
    double pitch = fmin(0.86 * plot->slot / count, 60);
    uint32_t colour = mr_theme_series(index);
    if (mr_sweep_row_is_timed(table->rows)) {
        draw_level(plot, table->rows[0].outcome.measurement.time.median_ms,
                   mr_theme_fade(colour, 0x90));
    }
    for (size_t i = 0; i < table->count; i++) {
        const struct mr_sweep_row *row = &table->rows[i];
        double middle = LEFT + ((double)i + 0.5) * plot->slot;
        draw_bar(plot, row, middle + ((double)index - (count - 1) / 2) * pitch, 0.94 * pitch,
                 mr_theme_fade(colour, row == chosen ? 0xFF : 0x88));
        if (index == 0) {
            mr_draw_text(plot->list, middle, BOTTOM + 24, MR_STYLE(BODY, MR_INK, CENTRE), "%s",
                         row->factor->name);
        }
    }
    mr_draw_text(plot->list, LEFT + (double)index * (plot->width - LEFT) / fmax(count, 6),
                 BOTTOM + 52, MR_STYLE(SMALL, colour, LEFT), "■ %s%s", count > 6 ? "" : "block ",
                 mr_extent_name(table->shape->block).text);
}

static void draw_sentence(const struct plot *plot, const char *text)
{
    size_t columns = (size_t)((plot->width - 2 * MARGIN) / mr_font_advance(MR_FONT_BODY));
    for (int line = 0; *text; line++) {
        size_t length = MR_MIN(strlen(text), columns);
        while (text[length] && text[length] != ' ' && length > columns / 2) {
            length--;
        }
        mr_draw_text(plot->list, MARGIN, BOTTOM + 80 + line * MR_LINE, MR_STYLE(BODY, MR_INK, LEFT),
                     "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

/* Picks the loop to plot: of those that the advice changes, the one that gains most by itself. */
static const struct mr_sweep_row *choose_series(struct plot *plot, const struct mr_advice *advice)
{
    const struct mr_sweep *sweep = plot->sweep;
    const struct mr_sweep_table *shown = advice->table ? advice->table : sweep->tables;
    const struct mr_sweep_row *chosen = advice->row || !advice->table ? advice->row : shown->rows;
    const struct mr_sweep_code *first_winner =
        shown->stage == MR_STAGE_TOGETHER ? shown->rows[1].code : NULL;
    for (size_t t = 0; t < sweep->table_count && sweep->tables[t].stage == MR_STAGE_ALONE; t++) {
        plot->stride += sweep->tables[t].block == 0;
        for (size_t i = 0; i < sweep->tables[t].count; i++) {
            if (sweep->tables[t].rows[i].code == first_winner) {
                shown = &sweep->tables[t];
                chosen = &shown->rows[i];
            }
        }
    }
    plot->first = shown - shown->block * plot->stride;
    return chosen;
}

static void draw_title(const struct plot *plot)
{
    const struct mr_plan *plan = &plot->sweep->plan;
    const struct mr_sweep_table *table = plot->first;
    struct mr_error title;
    mr_error_set(&title, "%.40s", plot->sweep->original.kernel->name);
    if (table->loop) {
        mr_error_set(&title, "%s, loop at %s:%u", title.message,
                     basename(table->loop->site.file->path), table->loop->site.line);
    }
    for (size_t i = 0; table->setting > 0 && i < plan->macro_count; i++) {
        mr_error_set(&title, "%s, %s=%s", title.message, plan->macros[i].name,
                     mr_plan_value(plan, table->setting, i));
    }
    mr_draw_text(plot->list, MARGIN, 36, MR_STYLE(TITLE, MR_INK, LEFT), "%s", title.message);
}

bool mr_sweep_report_plot(const struct mr_sweep *sweep, struct mr_output *output,
                          struct mr_error *error)
{
    double factors = (double)sweep->plan.factor_count;
    double slot = fmax(LEAST_SLOT, 46 * fmin((double)sweep->plan.shape_count, 3));
    g_autofree struct mr_draw_list *list = g_new0(struct mr_draw_list, 1);
    struct plot plot = {sweep, list, .width = fmax(LEAST_WIDTH, LEFT + factors * slot + MARGIN)};
    struct mr_advice advice = mr_advice_of(sweep);
    const struct mr_sweep_row *chosen = choose_series(&plot, &advice);
    plot.slot = (plot.width - LEFT - MARGIN) / (double)plot.first->count;
    mr_draw_box(plot.list, (struct mr_box){0, 0, plot.width, HEIGHT}, 0, PAPER);
    draw_title(&plot);
    mr_draw_text(plot.list, MARGIN, 58, MR_STYLE(SMALL, MR_INK_SOFT, LEFT),
                 "%s (%s, %.0f MHz), driver for %s, %s", sweep->device.info.name,
                 sweep->device.info.detail, sweep->device.info.clock_mhz, sweep->device.info.driver,
                 sweep->compiler.name);
    draw_axis(&plot);
    for (size_t t = 0; t < sweep->plan.shape_count; t++) {
        draw_series(&plot, t, chosen);
    }
    draw_sentence(&plot, advice.sentence);
    return mr_png_canvas_write(
        plot.list, 1, (struct mr_size){(uint32_t)plot.width, (uint32_t)HEIGHT}, output, error);
}
