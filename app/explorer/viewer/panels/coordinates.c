/* Where the view is: centre, zoom and limit. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"
#include "render/place/zoom_factor.h"

#define VALUE_COLUMN 42.0
#define MOST_DECIMALS 38

static void draw_pair(struct mr_panel *panel, double offset, const char *label, const char *value)
{
    double x = panel->left + offset;
    mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), "%s", label);
    mr_draw_text(panel->list, x + VALUE_COLUMN, panel->y, MR_STYLE(BODY, MR_INK, LEFT), "%s",
                 value);
}

/* With the decimals that tell one pixel from the next, as far as they fit. */
static void draw_coordinate(struct mr_panel *panel, const char *label, const mpfr_t value,
                            const struct mr_camera *camera)
{
    double bits = log2(camera->size.height) - (double)mpfr_get_exp(camera->view.span);
    int decimals = (int)fmax(bits * 0.30103 + 2, 1);
    char text[64];
    mpfr_snprintf(text, sizeof text, "%+.*Rf%s", MR_MIN(decimals, MOST_DECIMALS), value,
                  decimals > MOST_DECIMALS ? "…" : "");
    panel->y += MR_LINE;
    draw_pair(panel, 0, label, text);
}

void mr_coordinates_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_camera *camera = &state->camera;
    const struct mr_view *view = &camera->view;
    draw_coordinate(panel, "re", view->re, camera);
    draw_coordinate(panel, "im", view->im, camera);

    MPFR_DECL_INIT(zoom, 53);
    mpfr_d_div(zoom, MR_SPAN_AT_ZOOM_1, view->span, MPFR_RNDN);
    char text[48];
    if (mpfr_cmp_d(zoom, 1e5) < 0) {
        snprintf(text, sizeof text, "%s", mr_format_ratio(mpfr_get_d(zoom, MPFR_RNDN)).text);
    } else {
        mpfr_snprintf(text, sizeof text, "%.2Re×", zoom);
    }
    panel->y += MR_LINE;
    if (view->angle_degrees != 0) {
        snprintf(text + strlen(text), sizeof text - strlen(text), " %.0f°", view->angle_degrees);
    }
    draw_pair(panel, 0, "zoom", text);
    snprintf(text, sizeof text, "%s%s", mr_format_count(view->iterations).text,
             camera->auto_limit ? " auto" : "");
    draw_pair(panel, 210, "limit", text);
    if (mr_variant_is_direct(mr_state_variant(state)) &&
        mr_view_exceeds_double(view, camera->size)) {
        panel->y += 2;
        mr_panel_paragraph(
            panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT),
            "Double precision has run out, so blocks are not detail. Press 0 to go on.");
    }
}
