/* The notes under the main panel's table. The most important come first, as room may run out. */
#include "app/explorer/viewer/panels/timing/sections.h"
#include "app/measure/fp64_ratio.h"
#include "app/measure/report.h"
#include "app/ui/unroll_chart.h"

static const struct mr_measurement *raced_control(const struct mr_timings *timings)
{
    return timings->raced ? &timings->race.measurements[timings->control] : NULL;
}

void mr_timing_notes_draw_warnings(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    const struct mr_back_end_state *back_end = &state->back_end;
    bool has_card = back_end->device.driver[0];
    if (mr_variant_is_direct(mr_state_variant(state)) &&
        mr_view_exceeds_double(&state->camera.view, state->camera.size)) {
        mr_panel_note(panel, MR_INK_WARNING,
                      "Double precision has run out, so blocks are not detail. Press 0 to go on.");
    }
    if (raced_control(timings)) {
        mr_panel_doubts(panel, raced_control(timings));
    } else if (mr_timings_card_is_shared(timings)) {
        mr_panel_note(panel, MR_INK_WARNING, MR_SHARED_CARD_NOTE);
    }
    if (!has_card && timings->control == MR_VARIANT_rolled) {
        mr_panel_note(panel, MR_INK_SOFT, MR_SIMD_NOTE);
    }
    if (back_end->fallback.message[0]) {
        mr_panel_note(panel, MR_INK_WARNING, "No %s: %s", has_card ? "interop" : "CUDA",
                      back_end->fallback.message);
    }
    for (size_t i = 0; i < mr_variant_count(); i++) {
        mr_panel_twin(panel, mr_variants[i].name, back_end->twins[i]);
    }
    if (!state->variant && mr_state_shown_variant(state)->floats) {
        mr_panel_note(panel, MR_INK_WARNING, "This picture is fp32's. Double replaces it at rest");
    }
}

void mr_timing_notes_draw_details(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    mr_panel_note(panel, MR_INK_SOFT, "%s · %s path · %u×%u", state->back_end.device.detail,
                  state->back_end.path, state->camera.size.width, state->camera.size.height);
    if (timings->fp64_ratio > 0) {
        mr_panel_note(panel, MR_INK_SOFT, "%s", mr_fp64_ratio_sentence(timings->fp64_ratio).text);
    }
    if (timings->differing >= 0) {
        mr_panel_note(panel, MR_INK_SOFT, "bla and perturb differ in %.2f%% of the pixels",
                      100 * timings->differing);
    }
    if (timings->floats.is_known) {
        mr_panel_note(
            panel, MR_INK_SOFT,
            "fp32 differs from double in %.2f%% of the pixels; moving by 0.001 pixel changes "
            "%.2f%%",
            100 * timings->floats.differing, 100 * timings->floats.shifted);
    }
    mr_panel_note(panel, MR_INK_FAINT,
                  "* counts skipped iterations · ~ estimate · " MR_LONG_BAR_NOTE);
}
