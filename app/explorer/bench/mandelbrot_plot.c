#include "app/explorer/bench/mandelbrot_plot.h"

#include "app/support/number_format.h"
#include "app/ui/png_canvas.h"
#include "app/ui/unroll_chart.h"

/* In points. */
#define WIDTH 860U
#define HEIGHT 540U
#define MARGIN 24.0
#define CHART_HEIGHT 350.0
#define PAPER 0x0B0D16FFU

void mr_race_plot_draw(struct mr_draw_list *page, const struct mr_device *device,
                       const struct mr_location *location, const struct mr_unroll_curves *curves)
{
    mr_draw_box(page, (struct mr_box){0, 0, WIDTH, HEIGHT}, 0, PAPER);
    struct mr_panel panel =
        mr_panel_in(page, (struct mr_box){MARGIN, MR_LINE, WIDTH - 2 * MARGIN, MR_REST});
    struct mr_row title = mr_panel_line(&panel, MR_FONT_TITLE, NULL);
    mr_row_text(&title, MR_LEFT_END, MR_FONT_TITLE, MR_INK, "Unrolling the escape loop: %.30s",
                location->name);
    mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "%u×%u · limit %s",
                curves->size.width, curves->size.height,
                mr_format_count(location->view.iterations).text);
    mr_panel_note(&panel, MR_INK_SOFT, "%s (%s, %.0f MHz), %s", device->info.name,
                  device->info.detail, device->info.clock_mhz, device->info.compiler);
    mr_panel_rule(&panel);
    mr_unroll_chart_draw(&panel,
                         &(struct mr_unroll_chart){curves, CHART_HEIGHT,
                                                   .picked = mr_unroll_curves_fastest(curves)});
    mr_panel_rule(&panel);
    for (enum mr_form form = MR_FORM_COUNT; form-- > 0;) {
        mr_unroll_chart_draw_sentence(&panel, curves, form);
    }
    mr_panel_sampling(&panel, &curves->control);
}

bool mr_race_plot_write(const struct mr_draw_list *pages, size_t count, struct mr_output *output,
                        struct mr_error *error)
{
    return mr_png_canvas_write(pages, count, (struct mr_size){WIDTH, HEIGHT}, output, error) &&
           mr_output_commit(output, error);
}
