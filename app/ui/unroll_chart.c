#include "app/ui/unroll_chart.h"

#include "app/support/number_format.h"

#define AXIS_WIDTH 44.0
#define ABOVE 30.0 /* the room above the plot, for the legend */
#define BELOW 42.0 /* the room below the plot, for the factors and the caption */
#define INSET 14.0 /* from the plot's sides to the first and last points */
#define BAND_STEP 2.0
#define REACH 22.0      /* how far above and below a point a click still picks it */
#define MOST_LINEAR 4.0 /* past this speed-up, the axis is logarithmic */
#define INK_PANEL 0x0B0D16FFU

struct plot {
    struct mr_draw_list *list;
    const struct mr_unroll_chart *chart;
    struct mr_box box;
    double least, most; /* speed-ups */
    bool is_log;
};

static double x_of(const struct plot *plot, uint32_t factor)
{
    return plot->box.x + INSET +
           (plot->box.width - 2 * INSET) * log2(factor) / log2(mr_factors[MR_FACTOR_COUNT - 1]);
}

static double y_of(const struct plot *plot, double speedup)
{
    double share = plot->is_log ? log(speedup / plot->least) / log(plot->most / plot->least)
                                : (speedup - plot->least) / (plot->most - plot->least);
    return plot->box.y + plot->box.height * (1 - fmin(fmax(share, 0), 1));
}

static void choose_range(struct plot *plot)
{
    double least = 1;
    double most = 1;
    for (size_t i = 0; i < (size_t)MR_FORM_COUNT * MR_FACTOR_COUNT; i++) {
        double speedup = plot->chart->curves->points[i % MR_FORM_COUNT][i / MR_FORM_COUNT].speedup;
        least = speedup > 0 ? fmin(least, speedup) : least;
        most = fmax(most, speedup);
    }
    plot->is_log = most > MOST_LINEAR;
    plot->least = plot->is_log ? least / 1.5 : floor(4 * 0.95 * least) / 4;
    plot->most = plot->is_log ? most * 1.7 : fmax(ceil(4 * 1.1 * most) / 4, 1.5);
}

static void draw_level(const struct plot *plot, double speedup)
{
    double y = round(y_of(plot, speedup));
    mr_draw_box(plot->list, (struct mr_box){plot->box.x, y, plot->box.width, 1}, 0,
                speedup == 1 ? 0xA9B4CC70U : MR_TRACK);
    mr_draw_text(plot->list, plot->box.x - 8, y + 4,
                 MR_STYLE(SMALL, speedup == 1 ? MR_INK : MR_INK_FAINT, RIGHT), "%g×", speedup);
}

static void draw_axes(const struct plot *plot)
{
    static const double steps[] = {1, 2, 5};
    double step = plot->most - plot->least > 2 ? 0.5 : 0.25;
    for (int i = (int)ceil(plot->least / step); !plot->is_log && i * step <= plot->most; i++) {
        draw_level(plot, i * step);
    }
    for (int i = 0; plot->is_log && i < 15; i++) {
        int decade = i / 3 - 1;
        double speedup = steps[i % 3] * pow(10, decade);
        if (speedup >= plot->least && speedup <= plot->most) {
            draw_level(plot, speedup);
        }
    }
    double bottom = plot->box.y + plot->box.height;
    const struct mr_variant *picked = plot->chart->picked;
    for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
        double x = round(x_of(plot, mr_factors[i]));
        bool lit = picked && picked->factor == mr_factors[i];
        mr_draw_box(plot->list, (struct mr_box){x, plot->box.y, 1, plot->box.height + 4}, 0,
                    lit ? 0xFFFFFF48U : 0xFFFFFF0AU);
        mr_draw_text(plot->list, x, bottom + 17,
                     MR_STYLE(SMALL, lit ? MR_INK : MR_INK_FAINT, CENTRE), "%u", mr_factors[i]);
    }
}

static void draw_dot(struct mr_draw_list *list, double x, double y, double width, uint32_t colour)
{
    mr_draw_line(list, (struct mr_box){x, y, 0, 0}, width, colour);
}

static void draw_legend(const struct plot *plot, const struct mr_row *row)
{
    double baseline = row->baseline;
    mr_row_text(row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_SOFT, "speed over rolled%s",
                plot->is_log ? " (log)" : "");
    double x = plot->box.x + plot->box.width;
    for (enum mr_form form = MR_FORM_COUNT; form-- > 0;) {
        uint32_t colour = mr_theme_form(form);
        x -= mr_draw_text(plot->list, x, baseline, MR_STYLE(BODY, colour, RIGHT), "%sN",
                          mr_form_names[form]) +
             22;
        mr_draw_line(plot->list, (struct mr_box){x, baseline - 4.5, 15, 0}, 2, colour);
        draw_dot(plot->list, x + 7.5, baseline - 4.5, 7, colour);
        x -= 16;
    }
}

struct spot {
    double x, y, top, bottom; /* `top` and `bottom` are the edges of the noise band */
};

static struct spot spot_of(const struct plot *plot, enum mr_form form, size_t index)
{
    const struct mr_measurement *point = &plot->chart->curves->points[form][index];
    double noise = exp(fmax(plot->chart->curves->noise_floor, 0));
    double work = point->speedup * point->time.median_ms;
    return (struct spot){x_of(plot, mr_factors[index]), y_of(plot, point->speedup),
                         y_of(plot, work / point->time.q1_ms * noise),
                         y_of(plot, work / point->time.q3_ms / noise)};
}

/* A draw list has no polygons, so the band is a row of thin boxes. */
static void draw_segment(struct mr_draw_list *list, struct spot from, struct spot to,
                         uint32_t colour)
{
    for (int step = (int)round(from.x / BAND_STEP); step < (int)round(to.x / BAND_STEP); step++) {
        double along = ((step + 0.5) * BAND_STEP - from.x) / (to.x - from.x);
        double top = from.top + along * (to.top - from.top);
        double bottom = from.bottom + along * (to.bottom - from.bottom);
        if (bottom - top > 2) {
            mr_draw_box(list, (struct mr_box){step * BAND_STEP, top, BAND_STEP, bottom - top}, 0,
                        mr_theme_fade(colour, 0x30));
        }
    }
    mr_draw_line(list, (struct mr_box){from.x, from.y, to.x - from.x, to.y - from.y}, 2.4, colour);
}

static void draw_curve(const struct plot *plot, enum mr_form form)
{
    const struct mr_measurement *points = plot->chart->curves->points[form];
    uint32_t colour = mr_theme_form(form);
    for (size_t i = 1; i < MR_FACTOR_COUNT; i++) {
        if (points[i - 1].speedup > 0 && points[i].speedup > 0) {
            draw_segment(plot->list, spot_of(plot, form, i - 1), spot_of(plot, form, i), colour);
        }
    }
    for (size_t i = 0; i < MR_FACTOR_COUNT; i++) {
        double x = x_of(plot, mr_factors[i]);
        if (points[i].verdict == MR_VERDICT_DIFFERENT_WORK) {
            mr_draw_text(plot->list, x, plot->box.y + plot->box.height - 4 - 12 * (int)form,
                         MR_STYLE(SMALL, MR_INK_BAD, CENTRE), "wrong");
        } else if (points[i].speedup > 0) {
            double y = y_of(plot, points[i].speedup);
            draw_dot(plot->list, x, y, 7.5, colour);
            if (mr_summary_is_rough(&points[i].time)) {
                draw_dot(plot->list, x, y, 4, INK_PANEL);
            }
        }
    }
}

/* A halo round the point, and its speed-up above it. */
static void draw_mark(const struct plot *plot, const struct mr_variant *variant, bool ringed)
{
    if (!variant || !variant->factor) {
        return;
    }
    double speedup = mr_unroll_curves_point(plot->chart->curves, variant)->speedup;
    if (speedup <= 0) {
        return;
    }
    uint32_t colour = mr_theme_form(variant->form);
    double x = x_of(plot, variant->factor);
    double y = y_of(plot, speedup);
    draw_dot(plot->list, x, y, 24, mr_theme_fade(colour, 0x38));
    if (ringed) {
        draw_dot(plot->list, x, y, 14, MR_INK);
    }
    draw_dot(plot->list, x, y, 9, colour);
    char label[64];
    int length =
        snprintf(label, sizeof label, "%s %s", variant->name, mr_format_ratio(speedup).text);
    double half = length * mr_font_advance(MR_FONT_BOLD) / 2 + 3;
    x = fmin(fmax(x, plot->box.x + half), plot->box.x + plot->box.width - half);
    mr_panel_label(plot->list, (struct mr_box){x - half, y - 36, 2 * half, 21}, colour,
                   MR_FONT_BOLD, INK_PANEL, label);
}

/* Each point takes the clicks that are nearer to it than to its neighbours. */
static const struct mr_variant *add_targets(const struct plot *plot, size_t index)
{
    const struct mr_variant *pointed = NULL;
    double x = x_of(plot, mr_factors[index]);
    double left = index > 0 ? (x + x_of(plot, mr_factors[index - 1])) / 2 : x - INSET;
    double right =
        index + 1 < MR_FACTOR_COUNT ? (x + x_of(plot, mr_factors[index + 1])) / 2 : x + INSET;
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        double speedup = plot->chart->curves->points[form][index].speedup;
        if (speedup <= 0) {
            continue;
        }
        double y = y_of(plot, speedup);
        double top = y - REACH;
        double bottom = y + REACH;
        for (enum mr_form other = 0; other < MR_FORM_COUNT; other++) {
            double theirs = plot->chart->curves->points[other][index].speedup;
            top = theirs > speedup ? fmax(top, (y + y_of(plot, theirs)) / 2) : top;
            bottom = theirs > 0 && theirs < speedup ? fmin(bottom, (y + y_of(plot, theirs)) / 2)
                                                    : bottom;
        }
        const struct mr_variant *variant = mr_variant_with_factor(form, mr_factors[index]);
        struct mr_draw_target target = {.box = {left, top, right - left, bottom - top},
                                        .action = plot->chart->on_click,
                                        .value = (int)mr_variant_index(variant)};
        pointed = mr_draw_add_target(plot->list, target) ? variant : pointed;
        mr_draw_name_target(plot->list, "%s", variant->name);
    }
    return pointed;
}

void mr_unroll_chart_draw(struct mr_panel *panel, const struct mr_unroll_chart *chart)
{
    static const struct mr_column columns[] = {MR_LEFT(AXIS_WIDTH), MR_LEFT(MR_REST),
                                               MR_RIGHT(MR_REST)};
    struct mr_row legend = mr_panel_line(panel, MR_FONT_BODY, NULL);
    mr_panel_gap(panel, ABOVE - MR_LINE);
    struct mr_row row = mr_panel_row(panel, chart->height - ABOVE - BELOW, columns);
    mr_panel_gap(panel, BELOW - MR_LINE);
    struct mr_row caption = mr_panel_line(panel, MR_FONT_BODY, columns);
    mr_row_text(&caption, 1, MR_FONT_SMALL, MR_INK_FAINT,
                "band: quartiles and noise · hollow: under 3 samples");
    mr_row_text(&caption, 2, MR_FONT_SMALL, MR_INK_SOFT, "unroll factor N");

    struct plot plot = {panel->list, chart, .box = mr_row_cell(&row, 1)};
    choose_range(&plot);
    draw_legend(&plot, &legend);
    draw_axes(&plot);
    for (enum mr_form form = 0; form < MR_FORM_COUNT; form++) {
        draw_curve(&plot, form);
    }
    draw_mark(&plot, chart->picked, true);
    for (size_t i = 0; chart->on_click && i < MR_FACTOR_COUNT; i++) {
        const struct mr_variant *pointed = add_targets(&plot, i);
        draw_mark(&plot, pointed == chart->picked ? NULL : pointed, false);
    }
}

void mr_unroll_chart_draw_sentence(struct mr_panel *panel, const struct mr_unroll_curves *curves,
                                   enum mr_form form)
{
    struct mr_panel text =
        mr_panel_column(panel, (struct mr_column[]){MR_LEFT(12), MR_LEFT(MR_REST)}, 1);
    mr_panel_note(&text, MR_INK_SOFT, "%s", mr_unroll_curves_sentence(curves, form).text);
    if (text.y > panel->y) {
        struct mr_box stripe = {panel->left, panel->y + 2, 3, text.y - panel->y - 3};
        mr_draw_box(panel->list, stripe, 1.5, mr_theme_form(form));
        mr_panel_join(panel, &text);
        mr_panel_gap(panel, MR_GAP);
    }
}
