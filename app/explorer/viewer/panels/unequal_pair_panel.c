/* U: the two kernels of `lab unequal-work`, and the harness's verdict on their times. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

static void draw_time(struct mr_panel *panel, size_t variant, int limit, double time_ms,
                      double slowest_ms)
{
    uint32_t colour = mr_theme_series(variant);
    panel->y += MR_LINE + 2;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(BODY, colour, LEFT),
                 "%s, %d iterations", mr_variants[variant].name, limit);
    mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(BOLD, MR_INK, RIGHT), "%s",
                 mr_format_time(time_ms).text);
    mr_panel_bar(panel, panel->left, panel->y + 5, time_ms / slowest_ms, colour);
    panel->y += 9;
}

static void draw_verdict(struct mr_panel *panel, double speedup, enum mr_verdict verdict)
{
    panel->y += MR_LINE + 2;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(BODY, MR_INK_SOFT, LEFT),
                 "by hand %s %s as fast", verdict == MR_VERDICT_DIFFERENT_WORK ? "seems" : "is",
                 mr_format_ratio(speedup).text);
    mr_draw_text(panel->list, panel->right, panel->y,
                 MR_STYLE(BOLD, mr_theme_verdict(verdict), RIGHT), "%s", mr_verdict_name(verdict));
}

static void draw_result(struct mr_panel *panel, const struct mr_unequal_pair *pair)
{
    double mended_ms = pair->mended.time.median_ms;
    double slowest_ms = fmax(fmax(pair->pragma_ms, pair->hand_ms), mended_ms);
    draw_time(panel, MR_VARIANT_pragma5, MR_PAIR_LONG, pair->pragma_ms, slowest_ms);
    draw_time(panel, MR_VARIANT_manual5, MR_PAIR_SHORT, pair->hand_ms, slowest_ms);
    draw_verdict(panel, pair->pragma_ms / pair->hand_ms, pair->verdict);
    char line[160];
    snprintf(
        line, sizeof line,
        "The first does %s the work. %s of %u×%u pixels differ, and are marked on the picture.",
        mr_format_ratio(pair->work_ratio).text, mr_format_count(pair->differing).text,
        pair->size.width, pair->size.height);
    panel->y += 4;
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_MARK, LEFT), line);
    mr_panel_rule(panel);
    mr_panel_paragraph(panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), "With the same limit:");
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
    panel.y += 22;
    mr_draw_text(list, panel.left, panel.y, MR_STYLE(TITLE, MR_INK, LEFT), "Unequal work");
    mr_draw_text(list, panel.right, panel.y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT), "Esc closes");
    panel.y += 3;
    mr_panel_paragraph(&panel, MR_STYLE(BODY, MR_INK, LEFT), state->back_end.device.name);
    mr_panel_paragraph(
        &panel, MR_STYLE(SMALL, MR_INK_SOFT, LEFT),
        "Is unrolling by hand faster than the pragma? Someone on a programming forum timed this "
        "pair, and nobody noticed that the limits differ. Closing this returns to your view.");
    mr_panel_rule(&panel);
    if (state->pair.result.mask) {
        draw_result(&panel, &state->pair.result);
    } else {
        mr_panel_paragraph(&panel, MR_STYLE(BODY, MR_INK_FAINT, LEFT), "racing…");
    }
    mr_panel_end(&panel);
}
