/*
 * The main panel: the device, each kernel's time, the graph of frames, and the coordinates; and the
 * strip of one line that can stand in for it.
 */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

/* The height of each section and all below it. Large text leaves no room for some sections. */
#define FROM_THE_GRAPH 208.0
#define FROM_THE_COORDINATES 108.0
#define FROM_THE_KEYS 41.0

#define STRIP_HEIGHT 35.0

void mr_activity_draw(const struct mr_row *title, const struct mr_state *state)
{
    mr_row_text(title, MR_RIGHT_END, MR_FONT_BODY, MR_INK_WARNING, "%s %.0f%% · Esc stops",
                state->picture.activity, floor(100 * state->picture.progress));
}

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_back_end_state *back_end = &state->back_end;
    struct mr_row title = mr_panel_title(panel, "Mandelroll");
    bool still = state->paused || mr_open_panels_stop_frames(&state->panels);
    bool held = still || state->timings.raced;
    if (state->picture.activity) {
        mr_activity_draw(&title, state);
    } else {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_BODY, held ? MR_INK_SOFT : MR_INK_GOOD, "%s",
                    state->paused ? "paused"
                    : still       ? "paused for Cholesky"
                    : held        ? "rows held from the race"
                                  : "● live");
    }
    mr_panel_paragraph(panel, MR_FONT_BODY, MR_INK, "%s", back_end->device.name);
    mr_panel_note(panel, MR_INK_SOFT, "%s · %s path · %u×%u", back_end->device.detail,
                  back_end->path, state->camera.size.width, state->camera.size.height);
    if (back_end->fallback.message[0]) {
        mr_panel_note(panel, MR_INK_WARNING, "No %s: %s",
                      back_end->device.driver[0] ? "interop" : "CUDA", back_end->fallback.message);
    }
}

void mr_timing_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    panel.bottom = room.y + room.height + MR_MARGIN - FROM_THE_KEYS;
    mr_kernel_rows_draw(&panel, state);
    mr_precision_notes_draw(&panel, state);
    panel.bottom += FROM_THE_KEYS;
    if (mr_panel_room(&panel) >= FROM_THE_GRAPH) {
        mr_panel_rule(&panel);
        mr_frame_graph_draw(&panel, state);
    }
    if (mr_panel_room(&panel) >= FROM_THE_COORDINATES) {
        mr_panel_rule(&panel);
        mr_coordinates_draw(&panel, state);
    }
    if (mr_panel_room(&panel) >= FROM_THE_KEYS) {
        mr_panel_rule(&panel);
        mr_panel_note(&panel, MR_INK_FAINT, "R unroll · B race · I code · C Cholesky · H all keys");
    }
    mr_panel_end(&panel);
}

void mr_timing_strip_draw(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box room)
{
    size_t index = mr_variant_index(mr_state_shown_variant(state));
    size_t baseline = mr_timings_baseline(&state->timings);
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    bool is_rough = mr_timings_speedup_is_rough(&state->timings, index);
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    struct mr_row row = mr_row_in(
        list, (struct mr_box){panel.left, room.y, panel.width, STRIP_HEIGHT}, MR_FONT_BODY, NULL);
    mr_row_append(&row, MR_FONT_BOLD, mr_theme_kernel(index), "%s", mr_variants[index].name);
    if (!measurement.correct) {
        mr_row_append(&row, MR_FONT_BOLD, MR_INK_BAD, "  %s", mr_verdict_name(measurement.verdict));
    } else if (measurement.time.samples > 0) {
        mr_row_append(&row, MR_FONT_BOLD, MR_INK, "  %s",
                      mr_format_time(measurement.time.median_ms).text);
    }
    if (measurement.speedup > 0 && index != baseline) {
        mr_row_append(&row, MR_FONT_BODY, MR_INK_SOFT, "  %s%s %s", is_rough ? "about " : "",
                      mr_format_ratio(measurement.speedup).text, mr_variants[baseline].name);
    }
    if (state->picture.activity) {
        mr_row_append(&row, MR_FONT_BODY, MR_INK_WARNING, "  %s %.0f%%", state->picture.activity,
                      floor(100 * state->picture.progress));
    } else {
        mr_row_append(&row, MR_FONT_BODY, MR_INK_FAINT, "  on the %s%s",
                      state->back_end.device.driver[0] ? "GPU" : "CPU",
                      state->paused ? ", paused" : "");
    }
    mr_panel_resize(&panel, row.x + MR_PADDING - room.x, STRIP_HEIGHT);
}
