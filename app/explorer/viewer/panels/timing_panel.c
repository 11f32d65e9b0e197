/*
 * The main panel: the device, each kernel's time, the graph of frames, and the coordinates; and the
 * strip of one line that can stand in for it.
 */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

/* What these sections take, each with all that follows it. Large text leaves no room for some. */
#define FROM_THE_GRAPH 212.0
#define FROM_THE_COORDINATES 112.0
#define FROM_THE_KEYS 45.0

void mr_activity_draw(struct mr_panel *panel, const struct mr_state *state)
{
    mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(BODY, MR_INK_WARNING, RIGHT),
                 "%s %.0f%% · Esc stops", state->picture.activity,
                 floor(100 * state->picture.progress));
}

static void draw_status(struct mr_panel *panel, const struct mr_state *state)
{
    if (!state->picture.activity) {
        bool still = state->paused || mr_open_panels_stop_frames(&state->panels);
        bool held = still || state->timings.raced;
        mr_draw_text(panel->list, panel->right, panel->y,
                     MR_STYLE(BODY, held ? MR_INK_SOFT : MR_INK_GOOD, RIGHT), "%s",
                     state->paused ? "paused"
                     : still       ? "paused for Cholesky"
                     : held        ? "rows held from the race"
                                   : "● live");
        return;
    }
    mr_activity_draw(panel, state);
}

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    panel->y += 22;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(TITLE, MR_INK, LEFT), "Mandelroll");
    draw_status(panel, state);
    panel->y += 3;
    mr_panel_paragraph(panel, MR_STYLE(BODY, MR_INK, LEFT), state->back_end.device.name);
    char line[sizeof state->back_end.fallback.message + 32];
    snprintf(line, sizeof line, "%s · %s path · %u×%u", state->back_end.device.detail,
             state->back_end.path, state->camera.size.width, state->camera.size.height);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), line);
    if (state->back_end.fallback.message[0]) {
        snprintf(line, sizeof line, "No %s: %s",
                 state->back_end.device.driver[0] ? "interop" : "CUDA",
                 state->back_end.fallback.message);
        mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_WARNING, LEFT), line);
    }
}

void mr_timing_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    double bottom = room.y + room.height + MR_MARGIN;
    panel.bottom = bottom - FROM_THE_KEYS;
    mr_kernel_rows_draw(&panel, state);
    mr_precision_notes_draw(&panel, state);
    panel.bottom = 0;
    if (panel.y + FROM_THE_GRAPH <= bottom) {
        mr_panel_rule(&panel);
        mr_frame_graph_draw(&panel, state);
    }
    if (panel.y + FROM_THE_COORDINATES <= bottom) {
        mr_panel_rule(&panel);
        mr_coordinates_draw(&panel, state);
    }
    if (panel.y + FROM_THE_KEYS <= bottom) {
        mr_panel_rule(&panel);
        panel.y += MR_LINE - 2;
        mr_draw_text(list, panel.left, panel.y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                     "R unroll · B race · I code · C Cholesky · H all keys");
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
    struct mr_style soft = MR_STYLE(BODY, MR_INK_SOFT, LEFT);
    double y = panel.y + 14;
    double x = panel.left;
    x += mr_draw_text(list, x, y, MR_STYLE(BOLD, mr_theme_kernel(index), LEFT), "%s",
                      mr_variants[index].name);
    if (!measurement.correct) {
        x += mr_draw_text(list, x, y, MR_STYLE(BOLD, MR_INK_BAD, LEFT), "  %s",
                          mr_verdict_name(measurement.verdict));
    } else if (measurement.time.samples > 0) {
        x += mr_draw_text(list, x, y, MR_STYLE(BOLD, MR_INK, LEFT), "  %s",
                          mr_format_time(measurement.time.median_ms).text);
    }
    if (measurement.speedup > 0 && index != baseline) {
        x += mr_draw_text(list, x, y, soft, "  %s%s %s", is_rough ? "about " : "",
                          mr_format_ratio(measurement.speedup).text, mr_variants[baseline].name);
    }
    if (state->picture.activity) {
        x += mr_draw_text(list, x, y, MR_STYLE(BODY, MR_INK_WARNING, LEFT), "  %s %.0f%%",
                          state->picture.activity, floor(100 * state->picture.progress));
    } else {
        x += mr_draw_text(list, x, y, MR_STYLE(BODY, MR_INK_FAINT, LEFT), "  on the %s%s",
                          state->back_end.device.driver[0] ? "GPU" : "CPU",
                          state->paused ? ", paused" : "");
    }
    panel.y = y - 2;
    panel.face->width = x + MR_PADDING - room.x;
    panel.edge->width = panel.face->width + 2;
    mr_panel_end(&panel);
}
