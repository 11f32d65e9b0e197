/* The main panel's table: a row for each kernel, with a dropped screenshot's times beside it. */
#include "app/explorer/viewer/panels/timing/sections.h"
#include "app/measure/report.h"
#include "app/support/number_format.h"

#define GHOST_BAR_ROOM 4.0 /* added to the height of each row */

enum { KEY, NAME, IDEA, TIME, SPEED, VERDICT };
static const struct mr_column columns[] = {
    [KEY] = MR_LEFT(16),
    [NAME] = MR_LEFT(74),
    [IDEA] = MR_LEFT(147),
    [TIME] = MR_RIGHT(72, "time"),
    [SPEED] = MR_RIGHT(55, "speed"),
    [VERDICT] = MR_RIGHT(MR_REST, "verdict"),
};

/* Under "details", these columns replace the IDEA column. */
enum { SAMPLES, RATE, FOOTNOTE, REGISTERS };
static const struct mr_column details[] = {[SAMPLES] = MR_RIGHT(42),
                                           [RATE] = MR_RIGHT(58),
                                           [FOOTNOTE] = MR_LEFT(7),
                                           [REGISTERS] = MR_RIGHT(32)};

/* What a kernel does, in the few words that fit its row. */
static const char *short_idea(const struct mr_state *state, size_t index)
{
    static const char *const ideas[MR_MAX_VARIANTS] = {
        [MR_VARIANT_rolled] = "not unrolled",      [MR_VARIANT_pragma5] = "#pragma unroll 5",
        [MR_VARIANT_manual5] = "unrolled by hand", [MR_VARIANT_deferred] = "fewer escape tests",
        [MR_VARIANT_tuned] = "also skips inside",  [MR_VARIANT_perturb] = "offsets from an orbit",
        [MR_VARIANT_bla] = "and skips ahead",      [MR_VARIANT_fp32] = "bla in floats"};
    return index == MR_VARIANT_deferred && !state->back_end.device.driver[0] ? "SIMD, fewer tests"
           : ideas[index]                                                    ? ideas[index]
           : mr_variants[index].code                                         ? "your own loop"
           : mr_variants[index].factor                                       ? "from the dial"
                                       : mr_variants[index].idea;
}

static bool has_row(const struct mr_state *state, size_t index)
{
    return mr_timings_row_is_listed(&state->timings, state->variant, index);
}

size_t mr_kernel_rows_count(const struct mr_state *state)
{
    size_t count = 0;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        count += has_row(state, i);
    }
    return count;
}

static struct mr_formatted rate_of(const struct mr_timings *timings, size_t index, double time_ms)
{
    return mr_format_rate(timings->iterations[mr_variants[index].family] / time_ms * 1e3);
}

static void add_hint(const struct mr_row *row, const struct mr_state *state, size_t index,
                     const struct mr_summary *time)
{
    const struct mr_variant *variant = &mr_variants[index];
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%c: draw with %s. Its idea: %s.", variant->key ? variant->key : 'R',
                    variant->name, variant->idea);
    if (time->samples > 0) {
        g_string_append_printf(text, " Samples: %zu. Iterations a second%s: %s.", time->samples,
                               variant->skips ? ", with those skipped" : "",
                               rate_of(&state->timings, index, time->median_ms).text);
    }
    if (state->back_end.registers[index] > 0) {
        g_string_append_printf(text, " Registers: %d.", state->back_end.registers[index]);
    }
    mr_draw_hint(row->list, mr_row_band(row), "%s", text->str);
}

/* A click on the row runs its kernel. Returns true if the row shows its "control?" button. */
static bool answer_mouse(const struct mr_row *row, const struct mr_state *state, size_t index,
                         const struct mr_summary *time)
{
    bool is_pointed = mr_panels_row_target(row, mr_actions_run_kernel, (int)index);
    mr_draw_name_target(row->list, "%s", mr_variants[index].name);
    if (!is_pointed) {
        return false;
    }
    add_hint(row, state, index, time);
    if (index == mr_timings_baseline(&state->timings)) {
        return false;
    }
    struct mr_box box = mr_row_cell(row, VERDICT);
    box = (struct mr_box){box.x + MR_GAP, row->baseline - 14, box.width, MR_LINE};
    mr_button_draw(row->list, box,
                   MR_BUTTON("control?", mr_actions_choose_control, (int)index,
                             .hint = "O: compare the other kernels with this one"));
    return true;
}

static void draw_verdict(const struct mr_row *row, const struct mr_state *state, size_t index,
                         const struct mr_measurement *measurement)
{
    if (mr_timings_row_is_judged(&state->timings, index)) {
        mr_row_text(row, VERDICT, MR_FONT_BODY, mr_theme_verdict(measurement->verdict), "%s",
                    mr_report_verdict(measurement, index == mr_timings_baseline(&state->timings)));
    } else if (mr_state_row_is_live(state, index)) {
        mr_row_text(row, VERDICT, MR_FONT_SMALL, MR_INK_GOOD, "live");
    }
}

static void draw_details(const struct mr_row *row, const struct mr_state *state, size_t index,
                         const struct mr_summary *time)
{
    struct mr_row cell = *row;
    cell.box = mr_row_cell(row, IDEA);
    cell.columns = details;
    if (time->samples > 0) {
        mr_row_text(&cell, SAMPLES, MR_FONT_SMALL, MR_INK_SOFT, "%zu", time->samples);
        mr_row_text(&cell, RATE, MR_FONT_SMALL, MR_INK_SOFT, "%s",
                    rate_of(&state->timings, index, time->median_ms).text);
        mr_row_text(&cell, FOOTNOTE, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                    mr_variants[index].skips ? "*" : "");
    }
    if (state->back_end.registers[index] >= 0) {
        mr_row_text(&cell, REGISTERS, MR_FONT_SMALL, MR_INK_SOFT, "%d",
                    state->back_end.registers[index]);
    }
}

static struct mr_ghosts_caption ghosts_caption(const struct mr_state *state)
{
    return mr_ghosts_caption(&state->ghosts, &state->camera.view,
                             mr_timings_size(&state->timings, state->camera.size));
}

/* A dropped screenshot's time, if it is of the same work as the row's; or else 0. */
static double ghost_ms(const struct mr_state *state, size_t index)
{
    const struct mr_ghosts *ghosts = mr_state_ghosts(state);
    return ghosts && !ghosts_caption(state).other_work[0] ? ghosts->median_ms[index] : 0;
}

/* That time or, after other work, the screenshot's own speed-up. Empty if it has neither. */
static struct mr_formatted ghost_figure(const struct mr_state *state, size_t index)
{
    const double *then_ms = state->ghosts.median_ms;
    size_t baseline = mr_timings_baseline(&state->timings);
    if (ghost_ms(state, index) > 0) {
        return mr_format_time(then_ms[index]);
    }
    return mr_state_ghosts(state) && then_ms[index] > 0 && then_ms[baseline] > 0
               ? mr_format_speedup(then_ms[baseline] / then_ms[index], index != baseline)
               : (struct mr_formatted){""};
}

/* The kernel's key and name, then its description, its details or a dropped screenshot's figure. */
static void draw_name(const struct mr_row *row, const struct mr_state *state, size_t index,
                      const struct mr_summary *time)
{
    const struct mr_variant *variant = &mr_variants[index];
    struct mr_formatted ghost = ghost_figure(state, index);
    bool current = mr_state_shown_variant(state) == variant;
    mr_row_text(row, KEY, MR_FONT_BODY, current ? MR_INK : MR_INK_FAINT, "%c",
                variant->key ? variant->key : 'R');
    struct mr_box name = mr_row_cell(row, NAME);
    double room = name.width + columns[IDEA].width;
    double used = mr_draw_text_within(row->list, name.x, row->baseline,
                                      (struct mr_style){current ? MR_FONT_BOLD : MR_FONT_BODY,
                                                        mr_theme_kernel(index), MR_ALIGN_LEFT},
                                      state->panels.shows_details ? 88 : room, variant->name);
    used = fmax(used + 2 * MR_GAP, name.width);
    if (state->panels.shows_details) {
        draw_details(row, state, index, time);
    } else if (ghost.text[0]) {
        mr_draw_text(row->list, name.x + room, row->baseline, MR_STYLE(SMALL, MR_INK_SOFT, RIGHT),
                     "was %s ", ghost.text);
    } else if (used < room) {
        mr_draw_text_within(row->list, name.x + used, row->baseline,
                            MR_STYLE(SMALL, MR_INK_SOFT, LEFT), room - used,
                            short_idea(state, index));
    }
}

static void draw_bars(const struct mr_row *row, size_t index, double share, double ghost_share)
{
    mr_row_bar(row, NAME, share, mr_theme_kernel(index));
    if (ghost_share > 0) {
        struct mr_box bar = {mr_row_cell(row, NAME).x, row->baseline + 10, 0, 2};
        bar.width = fmax((row->box.x + row->box.width - bar.x) * ghost_share, 3);
        mr_draw_box(row->list, bar, 1, mr_theme_fade(MR_INK, 0xA0));
    }
}

static void draw_row(struct mr_row *row, const struct mr_state *state, size_t index, double full_ms)
{
    const struct mr_timings *timings = &state->timings;
    struct mr_measurement measurement = mr_timings_measurement(timings, index);
    enum mr_row_status status = mr_timings_row_status(timings, index);
    row->baseline = row->box.y + floor(row->box.height / 2) + 1;
    if (mr_state_shown_variant(state) == &mr_variants[index]) {
        mr_row_highlight(row, mr_theme_kernel(index));
    }
    bool has_button = answer_mouse(row, state, index, &measurement.time);
    draw_name(row, state, index, &measurement.time);
    size_t last = has_button ? SPEED : VERDICT;
    if (status == MR_ROW_WRONG) {
        mr_row_text(row, last, MR_FONT_BOLD, MR_INK_BAD, "%s",
                    mr_verdict_name(measurement.verdict));
    } else if (status == MR_ROW_TOO_DEEP) {
        mr_row_text(row, last, MR_FONT_SMALL, MR_INK_FAINT, "too deep");
    } else if (measurement.time.samples == 0) {
        mr_row_text(row, status == MR_ROW_TOO_SLOW ? last : TIME, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                    status == MR_ROW_TOO_SLOW ? "slow: click Race" : "…");
    } else {
        mr_row_text(row, TIME, MR_FONT_BOLD, MR_INK, "%s",
                    mr_format_time(measurement.time.median_ms).text);
        mr_row_speedup(row, SPEED, measurement.speedup,
                       mr_timings_speedup_is_rough(timings, index));
        if (!has_button) {
            draw_verdict(row, state, index, &measurement);
        }
    }
    double per_ms = full_ms > 0 ? 1 / full_ms : 0;
    draw_bars(row, index, status == MR_ROW_TOO_DEEP ? 0 : measurement.time.median_ms * per_ms,
              ghost_ms(state, index) * per_ms);
}

static void draw_headings(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_row row = mr_panel_headings(panel, columns);
    mr_row_text(&row, NAME, MR_FONT_SMALL, MR_INK_FAINT, "kernel");
    mr_draw_hint(
        row.list, mr_row_cell(&row, TIME),
        "The median time to compute the picture. The bar shows it too: shorter is faster.");
    mr_draw_hint(row.list, mr_row_cell(&row, SPEED), "%s's time divided by this kernel's.",
                 mr_variants[mr_timings_baseline(&state->timings)].name);
    mr_draw_hint(row.list, mr_row_cell(&row, VERDICT),
                 "faster or slower: by more than 1%% and the noise. same: surely within 2%%. "
                 "unclear: the noise is too large to say.");
    if (state->panels.shows_details) {
        row.box = mr_row_cell(&row, IDEA);
        row.columns = details;
        mr_row_text(&row, SAMPLES, MR_FONT_SMALL, MR_INK_FAINT, "samples");
        mr_row_text(&row, RATE, MR_FONT_SMALL, MR_INK_FAINT, "iter/s");
        mr_row_text(&row, REGISTERS, MR_FONT_SMALL, MR_INK_FAINT, "%s",
                    state->back_end.registers[0] >= 0 ? "regs" : "");
    }
}

static void dismiss_ghosts(struct mr_state *state, int unused)
{
    (void)unused;
    state->ghosts.has_times = false;
}

static void draw_ghosts_caption(struct mr_panel *panel, const struct mr_state *state)
{
    struct mr_ghosts_caption caption = ghosts_caption(state);
    struct mr_row row = mr_panel_row(panel, MR_LINE, NULL);
    mr_button_at_end(&row, MR_BUTTON("×", dismiss_ghosts, 0, .name = "close ghosts",
                                     .hint = "Remove the screenshot's times"));
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK, "%s: %s",
                caption.other_work[0] ? "Speeds only" : "Thin bars", caption.source);
    mr_draw_hint(row.list, row.box, "The times in the screenshot that was dropped: %s",
                 caption.source);
    if (caption.other_work[0]) {
        mr_panel_note(panel, MR_INK_WARNING, "Other work: %s", caption.other_work);
    }
}

void mr_kernel_rows_draw_at(struct mr_panel *panel, const struct mr_state *state, double row_height)
{
    draw_headings(panel, state);
    row_height += mr_state_ghosts(state) ? GHOST_BAR_ROOM : 0;
    double times_ms[MR_MAX_VARIANTS] = {0};
    double longest_ghost_ms = 0;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (has_row(state, i)) {
            times_ms[i] = mr_timings_measurement(&state->timings, i).time.median_ms;
            longest_ghost_ms = fmax(longest_ghost_ms, ghost_ms(state, i));
        }
    }
    double full_ms = fmax(mr_panel_full_bar_ms(times_ms, MR_MAX_VARIANTS), longest_ghost_ms);
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (has_row(state, i)) {
            struct mr_row row = mr_panel_row(panel, row_height, columns);
            draw_row(&row, state, i, full_ms);
        }
    }
    mr_panel_gap(panel, MR_GAP);
    if (mr_state_ghosts(state)) {
        draw_ghosts_caption(panel, state);
    }
}

double mr_kernel_rows_height(const struct mr_state *state)
{
    double rows = (double)mr_kernel_rows_count(state);
    return MR_LEAST_ROW_HEIGHT * rows +
           (mr_state_ghosts(state) ? GHOST_BAR_ROOM * rows + 2 * MR_LINE : 0);
}

void mr_kernel_rows_draw(struct mr_panel *panel, const struct mr_state *state)
{
    mr_kernel_rows_draw_at(panel, state, MR_LEAST_ROW_HEIGHT);
    mr_timing_notes_draw_warnings(panel, state);
}
