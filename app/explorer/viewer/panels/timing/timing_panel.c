/*
 * The main panel, or timing panel: the question, its answer, each kernel's time, and the graph of
 * frames; and the one-line strip that can replace the panel.
 */
#include "app/explorer/viewer/panels/timing/answer.h"
#include "app/explorer/viewer/panels/timing/sections.h"
#include "app/explorer/viewer/state/timing_status.h"
#include "app/support/number_format.h"

/* Where room is short, the rows and the graph shrink to their least heights. */
#define MOST_ROW_HEIGHT 32.0
#define LEAST_GRAPH_HEIGHT 16.0
#define MOST_GRAPH_HEIGHT 36.0
#define FOLDS_HEIGHT 22.0
#define BELOW_THE_NOTES (FOLDS_HEIGHT + MR_LINE + LEAST_GRAPH_HEIGHT + MR_PADDING)
#define AROUND_THE_ROWS (216.0 + BELOW_THE_NOTES) /* with four lines of warnings */
#define DETAILS_HEIGHT 120.0
#define DEEP_NOTES_HEIGHT 48.0
#define STRIP_HEIGHT 35.0

double mr_timing_panel_least_height(const struct mr_state *state)
{
    bool fits_details = state->panels.shows_details && state->panels.text_scale <= 1;
    bool has_deep = mr_timings_row_is_listed(&state->timings, state->variant, MR_VARIANT_bla);
    double details = DETAILS_HEIGHT + (has_deep ? DEEP_NOTES_HEIGHT : 0);
    return AROUND_THE_ROWS + mr_kernel_rows_height(state) + (fits_details ? details : 0);
}

void mr_activity_draw(const struct mr_row *title, const struct mr_state *state)
{
    struct mr_row row = *title;
    mr_button_at_end(&row, MR_BUTTON("Stop", mr_actions_request, MR_FLAG(wants.cancel),
                                     .hint = "Esc: stop this work"));
    mr_row_text(&row, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_WARNING, "%s %.0f%%",
                state->picture.activity, floor(100 * state->picture.progress));
}

static void draw_status(const struct mr_row *title, const struct mr_state *state)
{
    static const uint32_t colours[] = {[MR_TIMING_LIVE] = MR_INK_GOOD,
                                       [MR_TIMING_MEASURING] = MR_INK_WARNING,
                                       [MR_TIMING_RACED] = MR_INK_FAINT,
                                       [MR_TIMING_PAUSED] = MR_INK_SOFT};
    enum mr_timing_status status = mr_timing_status_of(state);
    mr_row_text(title, MR_RIGHT_END, MR_FONT_SMALL, colours[status], "%s",
                mr_timing_status_word(status));
}

static void draw_question(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_row title = mr_panel_title(panel, "Does unrolling help?");
    mr_button_at_end(&title, MR_BUTTON("×", mr_actions_show_timings, false, .name = "close timings",
                                       .hint = "Tab: hide the panel"));
    if (state->picture.activity) {
        mr_activity_draw(&title, state);
    } else {
        draw_status(&title, state);
    }
    mr_panel_note(panel, MR_INK_SOFT, "Mandelroll times %s versions of this picture's loop",
                  mr_kernel_rows_count(state) == 5 ? "five" : "several");
    char size[32] = "";
    if (mr_timings_are_shrunk(&state->timings, state->camera.size)) {
        snprintf(size, sizeof size, "at %u×%u ", state->timings.race_size.width,
                 state->timings.race_size.height);
    }
    const struct mr_device_info *device = &state->back_end.device;
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    mr_row_append(&row, MR_FONT_SMALL, MR_INK_SOFT, "%son %s", size,
                  device->driver[0] ? "" : "the CPU: ");
    mr_draw_text_within(row.list, row.x, row.baseline, MR_STYLE(SMALL, MR_INK, LEFT),
                        row.box.x + row.box.width - row.x, device->name);
    mr_draw_hint(row.list, row.box, "%s: %s.%s", device->name, device->detail,
                 size[0] ? " A smaller picture was timed, to get enough samples in a short time."
                         : "");
}

/* The answer's box keeps its height while there is no answer, so that the rows do not move. */
static void draw_answer(struct mr_panel *panel, const struct mr_state *state, bool is_roomy)
{
    struct mr_answer answer = mr_answer_of(state);
    double margin = is_roomy ? 2 * MR_GAP : MR_GAP;
    double height = mr_panel_paragraph_height(panel->width, MR_FONT_BOLD, answer.text);
    mr_panel_gap(panel, margin);
    struct mr_row row = mr_panel_row(panel, fmax(height, 2 * MR_LINE) + 2 * margin, NULL);
    mr_draw_box(panel->list, mr_row_band(&row), 7,
                mr_theme_fade(MR_INK_ACCENT, answer.is_known ? 0x38 : 0x14));
    row.box.y += floor((row.box.height - height) / 2);
    struct mr_panel text = mr_panel_in(panel->list, row.box);
    mr_panel_paragraph(&text, answer.is_known ? MR_FONT_BOLD : MR_FONT_BODY,
                       answer.is_known ? MR_INK : MR_INK_SOFT, "%s", answer.text);
    mr_panel_gap(panel, margin);
}

/* A word that unfolds a part of the panel. `flag` is the MR_FLAG that says whether it is open. */
static void draw_fold(struct mr_row *row, const char *name, int flag, bool is_open,
                      const char *hint)
{
    struct mr_box box = {row->x - MR_GAP, row->box.y, mr_button_width(name) + 2 * MR_GAP,
                         row->box.height};
    bool is_lit = mr_panels_target(row->list, box, mr_actions_toggle, flag);
    mr_draw_name_target(row->list, "%s", name);
    mr_draw_hint(row->list, box, "%s", hint);
    mr_row_append(row, MR_FONT_SMALL, is_lit ? MR_INK : MR_INK_SOFT, "%s %s   ",
                  is_open ? "▾" : "▸", name);
}

static void draw_folds(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    struct mr_row row = mr_panel_row(panel, FOLDS_HEIGHT, NULL);
    draw_fold(&row, "details", MR_FLAG(panels.shows_details), state->panels.shows_details,
              "Samples, rates, registers, a frame's stages and the coordinates");
    if (state->camera.view.julia.is_set) {
        mr_row_append(&row, MR_FONT_SMALL, MR_INK_FAINT, "no deep kernels for a Julia set");
    } else if (timings->shows_deep ||
               !mr_timings_row_is_listed(timings, state->variant, MR_VARIANT_bla)) {
        draw_fold(&row, "deep kernels", MR_FLAG(timings.shows_deep), timings->shows_deep,
                  "6 to 8: the kernels for views that are too deep for doubles");
    }
    const struct mr_action *action = mr_action_find(state, SDLK_0, 0); /* NULL while keys type */
    if (state->variant && action) {
        row.box = mr_theme_grow(row.box, -1);
        mr_button_at_end(&row, MR_BUTTON("auto", action->run, action->value,
                                         .hint = "0: let the program pick the kernel that draws"));
    }
}

static void draw_details(struct mr_panel *panel, const struct mr_state *state)
{
    if (mr_panel_room(panel) >= MR_LINE + MR_GAP) {
        mr_frame_graph_draw_stages(panel, state);
    }
    if (mr_panel_room(panel) >= 3 * MR_LINE + MR_RULE_HEIGHT) {
        mr_panel_rule(panel);
        mr_coordinates_draw(panel, &state->camera);
        mr_timing_notes_draw_details(panel, state);
    }
}

void mr_timing_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                          struct mr_box room)
{
    double rows = (double)mr_kernel_rows_count(state);
    double spare = room.height - mr_timing_panel_least_height(state);
    double growth = CLAMP(spare / ((MOST_ROW_HEIGHT - MR_LEAST_ROW_HEIGHT) * rows + 40), 0, 1);
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_question(&panel, state);
    draw_answer(&panel, state, growth > 0.8);
    panel.bottom = room.y + room.height - BELOW_THE_NOTES;
    mr_kernel_rows_draw_at(&panel, state,
                           MR_LEAST_ROW_HEIGHT +
                               floor(growth * (MOST_ROW_HEIGHT - MR_LEAST_ROW_HEIGHT)));
    mr_timing_notes_draw_warnings(&panel, state);
    if (growth == 1 && mr_panel_room(&panel) >= MR_RULE_HEIGHT + MOST_GRAPH_HEIGHT) {
        mr_panel_rule(&panel);
        mr_panel_gap(&panel, -MR_GAP);
    }
    double graph_height =
        LEAST_GRAPH_HEIGHT +
        floor(CLAMP(mr_panel_room(&panel), 0, growth * (MOST_GRAPH_HEIGHT - LEAST_GRAPH_HEIGHT)));
    panel.bottom += BELOW_THE_NOTES - MR_PADDING;
    draw_folds(&panel, state);
    mr_frame_graph_draw(&panel, state, graph_height);
    if (state->panels.shows_details) {
        draw_details(&panel, state);
    }
    mr_panel_gap(&panel, MR_GAP);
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
        mr_row_append(&row, MR_FONT_BODY, MR_INK_SOFT, "  %s %s",
                      mr_format_speedup(measurement.speedup, is_rough).text,
                      mr_variants[baseline].name);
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
    mr_panels_target(list, *panel.face, mr_actions_show_timings, true);
    mr_draw_hint(list, *panel.face, "Tab: show the whole panel");
}
