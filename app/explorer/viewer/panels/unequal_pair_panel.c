/* The unfair benchmark's panel (key U): the two kernels of `lab unequal-work`, and the verdict. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 29.0

static void draw_time(struct mr_panel *panel, size_t variant, int limit, double time_ms,
                      double slowest_ms)
{
    uint32_t colour = mr_theme_series(variant);
    struct mr_row row = mr_panel_bar_row(panel, ROW_HEIGHT, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_BODY, colour, "%s, %d iterations",
                mr_variants[variant].name, limit);
    mr_row_text(&row, MR_RIGHT_END, MR_FONT_BOLD, MR_INK, "%s", mr_format_time(time_ms).text);
    mr_row_bar(&row, MR_LEFT_END, time_ms / slowest_ms, colour);
}

static void draw_verdict(struct mr_panel *panel, double speedup, enum mr_verdict verdict)
{
    struct mr_row row = mr_panel_row(panel, MR_LINE + MR_GAP, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_BODY, MR_INK_SOFT, "by hand %s %s as fast",
                verdict == MR_VERDICT_DIFFERENT_WORK ? "seems" : "is",
                mr_format_ratio(speedup).text);
    mr_row_text(&row, MR_RIGHT_END, MR_FONT_BOLD, mr_theme_verdict(verdict), "%s",
                mr_verdict_name(verdict));
}

static void draw_result(struct mr_panel *panel, const struct mr_unequal_pair *pair)
{
    double mended_ms = pair->mended.time.median_ms;
    double slowest_ms = fmax(fmax(pair->pragma_ms, pair->hand_ms), mended_ms);
    draw_time(panel, MR_VARIANT_pragma5, MR_PAIR_LONG, pair->pragma_ms, slowest_ms);
    draw_time(panel, MR_VARIANT_manual5, MR_PAIR_SHORT, pair->hand_ms, slowest_ms);
    draw_verdict(panel, pair->pragma_ms / pair->hand_ms, pair->verdict);
    mr_panel_note(
        panel, MR_INK_MARK,
        "The first does %s the work. %s of %u×%u pixels differ, and are marked on the picture.",
        mr_format_ratio(pair->work_ratio).text, mr_format_count(pair->differing).text,
        pair->size.width, pair->size.height);
    mr_panel_rule(panel);
    mr_panel_note(panel, MR_INK_FAINT, "With the same limit:");
    if (pair->mended.correct) {
        draw_time(panel, MR_VARIANT_manual5, MR_PAIR_LONG, mended_ms, slowest_ms);
    }
    draw_verdict(panel, pair->mended.speedup, pair->mended.verdict);
    mr_panel_sampling(panel, &pair->mended);
}

void mr_unequal_pair_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                                struct mr_box room)
{
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    mr_panels_title(&panel, MR_PANEL_PAIR, "Unequal work");
    mr_panel_paragraph(&panel, MR_FONT_BODY, MR_INK, "%s", state->back_end.device.name);
    mr_panel_note(
        &panel, MR_INK_SOFT,
        "Is unrolling by hand faster than the pragma? Someone on a programming forum timed this "
        "pair, and nobody noticed that the limits differ. Closing this returns to your view.");
    mr_panel_rule(&panel);
    if (state->pair.result.mask) {
        draw_result(&panel, &state->pair.result);
    } else {
        mr_panel_paragraph(&panel, MR_FONT_BODY, MR_INK_FAINT, "racing…");
    }
    mr_panel_end(&panel);
}
