/* The times in the user's panel: each version against the previous, and the race's verdict. */
#include <float.h>
#include <glib.h>

#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT (MR_LINE + 9.0)
#define VERDICT_HEIGHT (MR_LINE + 4.0)
#define AROUND_THE_TABLE 70.0 /* its rule, headings and legend */
#define VERSIONS_BEFORE_THE_TABLE 3U

enum { LABEL, TIME, REMARK };
static const struct mr_column columns[] = {MR_LEFT(108), MR_RIGHT(70), MR_RIGHT(MR_REST)};

struct entry {
    const char *label, *remark;
    enum mr_font font;
    uint32_t colour;
    double time_ms, share;            /* of a full bar; 0 for a time from another view */
    const struct mr_variant *variant; /* that a click runs, or NULL */
};

static void draw_entry(struct mr_panel *panel, struct entry entry)
{
    struct mr_row row = mr_panel_bar_row(panel, ROW_HEIGHT, columns);
    if (entry.variant) {
        mr_panels_row_target(&row, mr_actions_run_kernel, (int)mr_variant_index(entry.variant));
    }
    mr_row_text(&row, LABEL, entry.font, entry.colour, "%s", entry.label);
    mr_row_text(&row, TIME, MR_FONT_BOLD, entry.share > 0 ? MR_INK : MR_INK_FAINT, "%s",
                entry.time_ms > 0 ? mr_format_time(entry.time_ms).text : "");
    mr_row_text(&row, REMARK, MR_FONT_SMALL, MR_INK_SOFT, "%s", entry.remark);
    mr_row_bar(&row, LABEL, entry.share, entry.colour);
}

/*
 * Two versions are timed at different moments. rolled was timed at both moments, so the change in
 * its time serves as the noise floor.
 */
static char *compare(const struct mr_user_record *record, const struct mr_user_record *before)
{
    double speedup = before->time.median_ms / record->time.median_ms;
    bool is_rough = mr_summary_is_rough(&record->time) || mr_summary_is_rough(&before->time) ||
                    record->rolled_ms == 0 || before->rolled_ms == 0;
    enum mr_verdict verdict = is_rough
                                  ? MR_VERDICT_UNCLEAR
                                  : mr_verdict_of(&record->time, &before->time,
                                                  fabs(log(record->rolled_ms / before->rolled_ms)));
    if (record->code_number == before->code_number) {
        return g_strdup_printf("same code as version %u", before->number);
    }
    if (is_rough || verdict == MR_VERDICT_FASTER || verdict == MR_VERDICT_SLOWER) {
        return g_strdup_printf("%s%s version %u's speed", is_rough ? "about " : "",
                               mr_format_ratio(speedup).text, before->number);
    }
    return g_strdup_printf("%s version %u",
                           verdict == MR_VERDICT_SAME ? "as fast as" : "within the noise of",
                           before->number);
}

/* With a row for the control too, unless `control` is NULL. */
static void draw_versions(struct mr_panel *panel, const struct mr_state *state, size_t count,
                          const struct mr_variant *control)
{
    const struct mr_user_state *user = &state->user;
    struct mr_scene scene = mr_scene_of(&state->camera.view, state->camera.size);
    double control_ms =
        control ? mr_timings_measurement(&state->timings, mr_variant_index(control)).time.median_ms
                : 0;
    double slowest_ms = fmax(control_ms, DBL_MIN);
    double here_ms[MR_USER_HISTORY] = {0};
    for (size_t i = 0; i < user->record_count; i++) {
        const struct mr_user_record *record = &user->records[i];
        here_ms[i] = mr_scene_equal(&record->scene, &scene) ? record->time.median_ms : 0;
        slowest_ms = fmax(slowest_ms, i < count ? here_ms[i] : 0);
    }
    uint32_t colour = mr_theme_kernel(mr_variant_index(user->variant));
    for (size_t i = 0; i < count; i++) {
        const struct mr_user_record *record = &user->records[i];
        size_t before = i + 1;
        while (before < user->record_count && here_ms[before] == 0) {
            before++;
        }
        g_autofree char *label = g_strdup_printf("version %u", record->number);
        g_autofree char *comparison = here_ms[i] > 0 && before < user->record_count
                                          ? compare(record, &user->records[before])
                                          : NULL;
        const char *remark = comparison         ? comparison
                             : record->is_wrong ? mr_verdict_name(MR_VERDICT_DIFFERENT_WORK)
                             : here_ms[i] > 0   ? ""
                             : record->time.median_ms > 0 ? "on another view"
                             : i > 0                      ? "never timed"
                                                          : "…";
        draw_entry(panel, (struct entry){label, remark, i == 0 ? MR_FONT_BOLD : MR_FONT_BODY,
                                         i == 0 ? colour : mr_theme_fade(colour, 0xA0),
                                         record->time.median_ms, here_ms[i] / slowest_ms,
                                         i == 0 ? user->variant : NULL});
    }
    if (control) {
        draw_entry(panel, (struct entry){control->name, "control", MR_FONT_BODY,
                                         mr_theme_kernel(mr_variant_index(control)), control_ms,
                                         control_ms / slowest_ms, control});
    }
}

static void draw_verdict(struct mr_panel *panel, const struct mr_state *state)
{
    size_t index = mr_variant_index(state->user.variant);
    size_t baseline = mr_timings_baseline(&state->timings);
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    if (index != baseline && measurement.speedup > 0 &&
        mr_timings_row_is_judged(&state->timings, index)) {
        struct mr_row row = mr_panel_row(panel, VERDICT_HEIGHT, NULL);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_BOLD, mr_theme_verdict(measurement.verdict),
                    "%s: %s %s's speed in the race", mr_verdict_name(measurement.verdict),
                    mr_format_ratio(measurement.speedup).text, mr_variants[baseline].name);
    }
}

void mr_user_times_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_user_state *user = &state->user;
    double spare = mr_panel_room(panel) - MR_RULE_HEIGHT - VERDICT_HEIGHT;
    double table = mr_kernel_rows_height(state) + AROUND_THE_TABLE;
    bool has_table =
        spare >=
        table + ROW_HEIGHT * (double)MR_MIN(user->record_count, (size_t)VERSIONS_BEFORE_THE_TABLE);
    const struct mr_variant *control = &mr_variants[mr_timings_baseline(&state->timings)];
    control = has_table || control == user->variant ? NULL : control;
    spare -= has_table ? table : control ? ROW_HEIGHT : 0;
    if (spare < ROW_HEIGHT) {
        return;
    }
    mr_panel_rule(panel);
    draw_versions(panel, state, MR_MIN(user->record_count, (size_t)(spare / ROW_HEIGHT)), control);
    draw_verdict(panel, state);
    if (has_table) {
        mr_panel_rule(panel);
        mr_kernel_rows_draw(panel, state);
    } else if (state->timings.raced) {
        mr_panel_sampling(panel, &state->timings.race.measurements[state->timings.control]);
    }
}
