/* Notes under the timing table: how many pixels bla and fp32 change, and how slow FP64 is. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/measure/fp64_ratio.h"

void mr_precision_notes_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    if (!state->variant && mr_state_shown_variant(state)->floats) {
        mr_panel_note(panel, MR_INK_WARNING, "This picture is fp32's. Double replaces it at rest");
    }
    if (timings->differing >= 0) {
        mr_panel_note(panel, MR_INK_SOFT, "bla and perturb differ in %.2f%% of the pixels",
                      100 * timings->differing);
    }
    if (timings->fp64_ratio > 0) {
        mr_panel_note(panel, MR_INK_SOFT, "%s", mr_fp64_ratio_sentence(timings->fp64_ratio).text);
    }
    if (timings->floats.is_known) {
        mr_panel_note(
            panel, MR_INK_SOFT,
            "fp32 differs from double in %.2f%% of the pixels; moving by 0.001 pixel changes "
            "%.2f%%",
            100 * timings->floats.differing, 100 * timings->floats.shifted);
    }
}
