#include "app/ui/panel.h"

#include <math.h>
#include <stdbool.h>

#include "app/measure/report.h"
#include "app/support/number_format.h"
#include "kernels/portable.h"

#define RADIUS 10.0

struct mr_panel mr_panel_begin(struct mr_draw_list *list, double x, double y, double width)
{
    struct mr_box *edge =
        mr_draw_box(list, (struct mr_box){x - 1, y - 1, width + 2, 0}, RADIUS + 1, 0xB4C4F030U);
    struct mr_box *face = mr_draw_box(list, (struct mr_box){x, y, width, 0}, RADIUS, 0x080A12F0U);
    return (struct mr_panel){
        list, x + MR_PADDING, x + width - MR_PADDING, y + MR_PADDING / 2, edge, face, 0};
}

void mr_panel_end(struct mr_panel *panel)
{
    panel->face->height = panel->y + MR_PADDING - 1 - panel->face->y;
    panel->edge->height = panel->face->height + 2;
}

void mr_panel_rule(struct mr_panel *panel)
{
    panel->y += MR_RULE_HEIGHT - 2;
    mr_draw_box(panel->list, (struct mr_box){panel->left, panel->y, panel->right - panel->left, 1},
                0, MR_TRACK);
    panel->y += 2;
}

/* Where the first line ends: at a space if there is one, or else after `columns` characters. */
static const char *line_end(const char *text, size_t columns)
{
    const char *space = NULL;
    for (size_t column = 0; *text && column < MR_MAX(columns, (size_t)1); column++) {
        mr_utf8_next(&text);
        space = *text == ' ' ? text : space;
    }
    return *text && space ? space : text;
}

size_t mr_panel_wrapped_lines(const char *text, size_t columns)
{
    size_t lines = 0;
    for (; *text; lines++) {
        text = line_end(text, columns);
        text += *text == ' ';
    }
    return lines;
}

struct mr_clipped_text mr_panel_clip(const char *text, size_t columns)
{
    struct mr_clipped_text clipped;
    bool fits = mr_utf8_length(text) <= columns;
    const char *end = text;
    for (size_t column = !fits; *end && column < columns; column++) {
        mr_utf8_next(&end);
    }
    snprintf(clipped.text, sizeof clipped.text, "%.*s%s", (int)(end - text), text, fits ? "" : "…");
    return clipped;
}

void mr_panel_paragraph(struct mr_panel *panel, struct mr_style style, const char *text)
{
    size_t columns = (size_t)((panel->right - panel->left) / mr_font_advance(style.font));
    double line = style.font == MR_FONT_SMALL ? MR_LINE - 2 : MR_LINE;
    while (*text && mr_panel_has_room(panel, line)) {
        panel->y += line;
        bool is_cut = *line_end(text, columns) && !mr_panel_has_room(panel, line);
        const char *end = line_end(text, columns - is_cut);
        mr_draw_text(panel->list, panel->left, panel->y, style, "%.*s%s", (int)(end - text), text,
                     is_cut ? "…" : "");
        text = end + (*end == ' ');
    }
}

void mr_panel_highlight(struct mr_panel *panel, double height, uint32_t colour)
{
    mr_draw_box(panel->list,
                (struct mr_box){panel->left - 8, panel->y, panel->right - panel->left + 16, height},
                6, mr_theme_fade(colour, 0x1C));
}

void mr_panel_speedup(struct mr_panel *panel, double right, double baseline, double speedup,
                      bool rough)
{
    if (speedup > 0) {
        mr_draw_text(panel->list, right, baseline,
                     MR_STYLE(BODY, rough ? MR_INK_FAINT : MR_INK, RIGHT), "%s",
                     (rough ? mr_format_rough_ratio : mr_format_ratio)(speedup).text);
    }
}

void mr_panel_sampling(struct mr_panel *panel, const struct mr_measurement *control)
{
    size_t samples = control->time.samples;
    char line[128] = "";
    bool enough = samples >= MR_FEWEST_SAMPLES && !control->card_is_shared;
    if (control->card_is_shared) {
        snprintf(line, sizeof line, MR_SHARED_CARD_NOTE);
    } else if (enough) {
        snprintf(line, sizeof line, "Verdicts rest on %zu samples of each kernel.", samples);
    } else if (samples > 0) {
        snprintf(line, sizeof line, "No verdicts: they need %d samples, and only %zu fitted.",
                 MR_FEWEST_SAMPLES, samples);
    }
    mr_panel_paragraph(panel, MR_STYLE(SMALL, enough ? MR_INK_FAINT : MR_INK_WARNING, LEFT), line);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT),
                       mr_report_throttle_note(control->clock).text);
}

void mr_panel_twin(struct mr_panel *panel, const char *name, const char *twin)
{
    if (twin) {
        char line[128];
        snprintf(line, sizeof line, "%s is the same machine code as %s", name, twin);
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT), line);
    }
}

double mr_panel_full_bar_ms(double *times_ms, size_t count)
{
    mr_summarize(times_ms, count);
    for (; count > 0 && times_ms[0] <= 0; count--) {
        times_ms++;
    }
    return count ? fmin(times_ms[count - 1], 2 * times_ms[count / 2]) : 0;
}

void mr_panel_bar(struct mr_panel *panel, double left, double top, double share, uint32_t colour)
{
    double width = panel->right - left;
    if (share > 1) {
        for (int dot = 0; dot < 3; dot++) {
            mr_draw_box(panel->list, (struct mr_box){left + width - 4, top, 4, 4}, 1, colour);
            width -= 7;
        }
    } else {
        mr_draw_box(panel->list, (struct mr_box){left, top, width, 4}, 2, MR_TRACK);
    }
    if (share > 0) {
        mr_draw_box(panel->list, (struct mr_box){left, top, fmax(width * fmin(share, 1), 3), 4}, 2,
                    colour);
    }
}
