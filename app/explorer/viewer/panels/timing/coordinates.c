/* Where the view is: centre, zoom and limit. */
#include "app/explorer/viewer/panels/timing/sections.h"
#include "app/support/number_format.h"
#include "render/place/zoom_factor.h"

#define MOST_DECIMALS 38

static const struct mr_column columns[] = {MR_LEFT(42), MR_LEFT(MR_REST)};

/* With the decimals that tell one pixel from the next, as far as they fit. */
static void draw_coordinate(struct mr_panel *panel, const char *label, const mpfr_t value,
                            const struct mr_camera *camera)
{
    double bits = log2(camera->size.height) - (double)mpfr_get_exp(camera->view.span);
    int decimals = (int)fmax(bits * 0.30103 + 2, 1);
    char text[64];
    mpfr_snprintf(text, sizeof text, "%+.*Rf%s", MR_MIN(decimals, MOST_DECIMALS), value,
                  decimals > MOST_DECIMALS ? "…" : "");
    struct mr_row row = mr_panel_line(panel, MR_FONT_BODY, columns);
    mr_row_text(&row, 0, MR_FONT_SMALL, MR_INK_FAINT, "%s", label);
    mr_row_text(&row, 1, MR_FONT_BODY, MR_INK, "%s", text);
}

void mr_coordinates_draw_zoom(const struct mr_row *row, const struct mr_camera *camera)
{
    const struct mr_view *view = &camera->view;
    MPFR_DECL_INIT(zoom, 53);
    mpfr_d_div(zoom, MR_SPAN_AT_ZOOM_1, view->span, MPFR_RNDN);
    char text[48];
    if (mpfr_cmp_d(zoom, 1e5) < 0) {
        snprintf(text, sizeof text, "%s", mr_format_ratio(mpfr_get_d(zoom, MPFR_RNDN)).text);
    } else {
        mpfr_snprintf(text, sizeof text, "%.2Re×", zoom);
    }
    if (view->angle_degrees != 0) {
        snprintf(text + strlen(text), sizeof text - strlen(text), " %.0f°", view->angle_degrees);
    }
    mr_row_text(row, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "zoom %s", text);
}

void mr_coordinates_draw_c(const struct mr_row *row, size_t column, struct mr_julia c)
{
    mr_row_text(row, column, MR_FONT_SMALL, MR_INK, "c = %.7g %c %.7gi", c.re, c.im < 0 ? '-' : '+',
                fabs(c.im));
}

void mr_coordinates_draw(struct mr_panel *panel, const struct mr_camera *camera)
{
    draw_coordinate(panel, "re", camera->view.re, camera);
    draw_coordinate(panel, "im", camera->view.im, camera);
    struct mr_row row = mr_panel_line(panel, MR_FONT_BODY, columns);
    mr_row_text(&row, 0, MR_FONT_SMALL, MR_INK_FAINT, "limit");
    mr_row_text(&row, 1, MR_FONT_BODY, MR_INK, "%s%s",
                mr_format_count(camera->view.iterations).text, camera->auto_limit ? " auto" : "");
    if (camera->view.julia.is_set) {
        row = mr_row_in(row.list, row.box, MR_FONT_BODY, NULL);
        mr_coordinates_draw_c(&row, MR_RIGHT_END, camera->view.julia);
    }
}
