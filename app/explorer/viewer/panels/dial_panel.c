/* The dial (key R): a chart of speed against unroll factor, one point's figures, and a summary. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"
#include "app/ui/unroll_chart.h"

#define LEAST_CHART_HEIGHT 140.0
#define MOST_CHART_HEIGHT 380.0
#define FACTS_HEIGHT 41.0

/* With less height than this, only the picked form gets its sentence under the chart. */
#define FULL_HEIGHT 570.0

/* The height reserved for the text under the chart, so that the chart seldom changes size. */
#define BRIEF_FINDINGS_HEIGHT 132.0
#define FULL_FINDINGS_HEIGHT 240.0

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    struct mr_row title = mr_panels_title(panel, MR_PANEL_DIAL, "How far to unroll");
    if (state->timings.control != MR_VARIANT_rolled) {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_BODY, MR_INK_WARNING,
                    "too deep for doubles: zoom out");
    } else if (!dial->is_done) {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_BODY, MR_INK_WARNING, "measuring %.0f%%",
                    floor(100 * dial->progress));
    } else if (dial->curves.control.time.samples > 0) {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "rolled takes %s",
                    mr_format_time(dial->curves.control.time.median_ms).text);
    }
    struct mr_size size = dial->curves.size.width ? dial->curves.size : state->camera.size;
    mr_panel_note(panel, MR_INK_SOFT, "%.40s · %s%u×%u · limit %s", state->back_end.device.name,
                  size.width < state->camera.size.width ? "timed at " : "", size.width, size.height,
                  mr_format_count(state->camera.view.iterations).text);
    if (!state->back_end.device.driver[0]) {
        mr_panel_note(panel, MR_INK_WARNING, MR_SIMD_NOTE);
    }
    mr_panel_note(panel, MR_INK_BAD, "%s", dial->failure.message);
}

/* A figure, with its name in the row below. */
static void draw_fact(const struct mr_row rows[2], size_t column, uint32_t colour,
                      const char *value, const char *name)
{
    mr_row_text(&rows[0], column, MR_FONT_TITLE, colour, "%s", value);
    mr_row_text(&rows[1], column, MR_FONT_SMALL, MR_INK_FAINT, "%s", name);
}

static void draw_count(const struct mr_row rows[2], size_t column, size_t count, const char *name)
{
    draw_fact(rows, column, count ? MR_INK : MR_INK_FAINT,
              count ? mr_format_count(count).text : "…", name);
}

static void draw_point(struct mr_panel *panel, const struct mr_state *state,
                       const struct mr_variant *point)
{
    static const struct mr_code_listing unread;
    const struct mr_measurement *measurement =
        mr_unroll_curves_point(&mr_state_dial(state)->curves, point);
    const struct mr_code_listing *listing =
        mr_code_listings_find(&state->code.listings, point->name);
    listing = listing ? listing : &unread;
    bool timed = measurement->speedup > 0;
    static const struct mr_column columns[] = {MR_LEFT(140), MR_LEFT(112), MR_LEFT(122),
                                               MR_LEFT(88), MR_LEFT(MR_REST)};
    struct mr_row rows[2] = {mr_panel_line(panel, MR_FONT_TITLE, columns)};
    rows[1] = mr_panel_line(panel, MR_FONT_SMALL, columns);
    draw_fact(rows, 0, mr_theme_form(point->form), point->name,
              point == state->variant ? "draws the picture" : "is the fastest");
    draw_fact(rows, 1, timed ? MR_INK : MR_INK_FAINT,
              timed ? mr_format_time(measurement->time.median_ms).text : "…",
              mr_state_dial(state)->is_done ? mr_verdict_name(measurement->verdict) : "so far");
    if (listing->has_facts || !listing->problem.message[0]) {
        draw_count(rows, 2, listing->code.iterations, "copies in SASS");
        draw_count(rows, 3, (size_t)listing->facts.registers, "registers");
        draw_count(rows, 4, listing->code.bytes, "loop bytes");
    }
}

/* Says why the figures of the machine code are missing, or are not of the code that was timed. */
static void draw_code_note(struct mr_panel *panel, const struct mr_state *state,
                           const struct mr_variant *point)
{
    const struct mr_code_listing *listing =
        point ? mr_code_listings_find(&state->code.listings, point->name) : NULL;
    if (listing) {
        mr_panel_note(
            panel, MR_INK_FAINT, "%s",
            listing->problem.message[0] ? listing->problem.message
            : !state->back_end.device.driver[0]
                ? "Copies, registers and bytes are the CUDA kernel's; the CPU's was timed."
            : listing->facts.jit
                ? "Copies, registers and bytes are the built-in code's; the card runs JIT code."
                : "");
    }
}

static void pick(struct mr_state *state, int variant)
{
    state->variant = &mr_variants[variant];
}

static void draw_findings(struct mr_panel *panel, const struct mr_state *state, bool brief)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    const struct mr_variant *point = mr_state_dial_point(state);
    mr_panel_rule(panel);
    if (point) {
        draw_point(panel, state, point);
    } else {
        struct mr_row row = mr_panel_row(panel, FACTS_HEIGHT, NULL);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_BODY, MR_INK_FAINT,
                    "Click a point, or press an arrow, to draw with that kernel.");
    }
    mr_panel_rule(panel);
    if (dial->is_done) {
        for (enum mr_form form = MR_FORM_COUNT; form-- > 0;) {
            if (!brief || (point && point->form == form)) {
                mr_unroll_chart_draw_sentence(panel, &dial->curves, form);
            }
        }
        (brief ? mr_panel_doubts : mr_panel_sampling)(panel, &dial->curves.control);
        draw_code_note(panel, state, brief ? NULL : point);
        mr_panel_rule(panel);
    }
    mr_key_list_draw(panel, MR_PANEL_DIAL);
}

static double findings_height(const struct mr_state *state, double width, bool brief)
{
    static struct mr_draw_list unseen;
    mr_draw_clear(&unseen);
    struct mr_panel panel = mr_panel_in(&unseen, (struct mr_box){0, 0, width, MR_REST});
    draw_findings(&panel, state, brief);
    return panel.y;
}

void mr_dial_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    bool brief = room.height < FULL_HEIGHT;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    double height = room.y + room.height - MR_PADDING - panel.y -
                    fmax(findings_height(state, panel.width, brief),
                         brief ? BRIEF_FINDINGS_HEIGHT : FULL_FINDINGS_HEIGHT);
    mr_unroll_chart_draw(&panel, &(struct mr_unroll_chart){
                                     &mr_state_dial(state)->curves,
                                     floor(CLAMP(height, LEAST_CHART_HEIGHT, MOST_CHART_HEIGHT)),
                                     mr_state_dial_point(state), (void (*)(void))pick});
    draw_findings(&panel, state, brief);
    mr_panel_end(&panel);
}
