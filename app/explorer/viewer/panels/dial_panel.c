/* R: the chart of speed against the unroll factor, the picked point's facts, and what it all says.
 */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"
#include "app/ui/unroll_chart.h"

#define LEAST_CHART_HEIGHT 170.0
#define MOST_CHART_HEIGHT 380.0

/* All but the chart: with one sentence, and with one for each form. */
#define BRIEF_HEIGHT 220.0
#define FULL_HEIGHT 300.0

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    panel->y += 22;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(TITLE, MR_INK, LEFT),
                 "How far to unroll");
    struct mr_style busy = MR_STYLE(BODY, MR_INK_WARNING, RIGHT);
    if (state->timings.control != MR_VARIANT_rolled) {
        mr_draw_text(panel->list, panel->right, panel->y, busy, "too deep for doubles: zoom out");
    } else if (!dial->is_done) {
        mr_draw_text(panel->list, panel->right, panel->y, busy, "measuring %.0f%%",
                     floor(100 * dial->progress));
    } else if (dial->curves.control.time.samples > 0) {
        mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, RIGHT),
                     "rolled takes %s", mr_format_time(dial->curves.control.time.median_ms).text);
    }
    struct mr_size size = dial->curves.size.width ? dial->curves.size : state->camera.size;
    char line[sizeof state->back_end.device.name + 96];
    snprintf(line, sizeof line, "%.40s · %s%u×%u · limit %s", state->back_end.device.name,
             size.width < state->camera.size.width ? "timed at " : "", size.width, size.height,
             mr_format_count(state->camera.view.iterations).text);
    panel->y += 3;
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT), line);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_BAD, LEFT), dial->failure.message);
}

/* A figure above its name. `x` moves on by the width. */
static void draw_fact(struct mr_panel *panel, double *x, double width, uint32_t colour,
                      const char *value, const char *name)
{
    mr_draw_text(panel->list, *x, panel->y + 24, MR_STYLE(TITLE, colour, LEFT), "%s", value);
    mr_draw_text(panel->list, *x, panel->y + 41, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), "%s", name);
    *x += width;
}

static void draw_count(struct mr_panel *panel, double *x, double width, size_t count,
                       const char *name)
{
    draw_fact(panel, x, width, count ? MR_INK : MR_INK_FAINT,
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
    double x = panel->left;
    draw_fact(panel, &x, 140, mr_theme_form(point->form), point->name,
              point == state->variant ? "draws the picture" : "is the fastest");
    draw_fact(panel, &x, 112, timed ? MR_INK : MR_INK_FAINT,
              timed ? mr_format_time(measurement->time.median_ms).text : "…",
              mr_state_dial(state)->is_done ? mr_verdict_name(measurement->verdict) : "so far");
    if (listing->has_facts || !listing->problem.message[0]) {
        draw_count(panel, &x, 122, listing->code.iterations, "copies in SASS");
        draw_count(panel, &x, 88, (size_t)listing->facts.registers, "registers");
        draw_count(panel, &x, 0, listing->code.bytes, "loop bytes");
    }
    panel->y += 41;
}

/* Why the figures of the code are missing, or are not of what runs. */
static void draw_code_note(struct mr_panel *panel, const struct mr_state *state,
                           const struct mr_variant *point)
{
    const struct mr_code_listing *listing =
        point ? mr_code_listings_find(&state->code.listings, point->name) : NULL;
    if (listing) {
        mr_panel_paragraph(
            panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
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

void mr_dial_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    const struct mr_dial_state *dial = mr_state_dial(state);
    const struct mr_variant *point = mr_state_dial_point(state);
    bool brief = room.height < FULL_HEIGHT + 1.5 * LEAST_CHART_HEIGHT;
    double height = room.height - (brief ? BRIEF_HEIGHT : FULL_HEIGHT);
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    draw_heading(&panel, state);
    mr_panel_rule(&panel);
    mr_unroll_chart_draw(
        &panel, &(struct mr_unroll_chart){
                    &dial->curves, floor(fmin(fmax(height, LEAST_CHART_HEIGHT), MOST_CHART_HEIGHT)),
                    point, (void (*)(void))pick});
    mr_panel_rule(&panel);
    if (point) {
        draw_point(&panel, state, point);
    } else {
        mr_draw_text(list, panel.left, panel.y + 28, MR_STYLE(BODY, MR_INK_FAINT, LEFT),
                     "Click a point, or press an arrow, to draw with that kernel.");
        panel.y += 41;
    }
    mr_panel_rule(&panel);
    for (enum mr_form form = MR_FORM_COUNT; dial->is_done && form-- > 0;) {
        if (!brief || (point && point->form == form)) {
            mr_unroll_chart_draw_sentence(&panel, &dial->curves, form);
        }
    }
    if (dial->is_done && !brief) {
        mr_panel_sampling(&panel, &dial->curves.control);
        draw_code_note(&panel, state, point);
    }
    if (dial->is_done) {
        mr_panel_rule(&panel);
    }
    mr_key_list_draw(&panel, MR_PANEL_DIAL);
    mr_panel_end(&panel);
}
