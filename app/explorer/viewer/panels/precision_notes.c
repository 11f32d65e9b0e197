/* The lines under the timing panel's table on how far bla and fp32 are off, and fp32's worth. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/measure/fp64_ratio.h"

void mr_precision_notes_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    if (!state->variant && mr_state_shown_variant(state)->floats) {
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT),
                           "This picture is fp32's. Double replaces it at rest");
    }
    if (timings->differing >= 0) {
        char line[64];
        snprintf(line, sizeof line, "bla and perturb differ in %.2f%% of the pixels",
                 100 * timings->differing);
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), line);
    }
    if (timings->fp64_ratio > 0) {
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT),
                           mr_fp64_ratio_sentence(timings->fp64_ratio).text);
    }
    if (timings->floats.is_known) {
        char line[128];
        snprintf(line, sizeof line,
                 "fp32 differs from double in %.2f%% of the pixels; moving by 0.001 pixel changes "
                 "%.2f%%",
                 100 * timings->floats.differing, 100 * timings->floats.shifted);
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), line);
    }
}
