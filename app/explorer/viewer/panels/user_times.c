/* The times in the user's panel: each version against the one before, and the race's verdict. */
#include <float.h>

#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT (MR_LINE + 9.0)
#define VERDICT_HEIGHT (MR_LINE + 4.0)
#define AROUND_THE_TABLE 70.0 /* its rule, headings and legend */
#define VERSIONS_BEFORE_THE_TABLE 3U

enum { TIME = 178 }; /* its right edge, from the panel's left */

struct row {
    const char *label, *remark;
    struct mr_style style;
    double time_ms, share;            /* of a full bar; 0 for a time from another view */
    const struct mr_variant *variant; /* that a click runs, or NULL */
};

static void draw_row(struct mr_panel *panel, struct row row)
{
    panel->y += 3;
    if (row.variant) {
        mr_panels_row_target(panel, ROW_HEIGHT, mr_actions_run_kernel,
                             (int)mr_variant_index(row.variant));
    }
    panel->y += MR_LINE - 1;
    mr_draw_text(panel->list, panel->left, panel->y, row.style, "%s", row.label);
    mr_draw_text(panel->list, panel->left + TIME, panel->y,
                 MR_STYLE(BOLD, row.share > 0 ? MR_INK : MR_INK_FAINT, RIGHT), "%s",
                 row.time_ms > 0 ? mr_format_time(row.time_ms).text : "");
    mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(SMALL, MR_INK_SOFT, RIGHT), "%s",
                 row.remark);
    mr_panel_bar(panel, panel->left, panel->y + 5, row.share, row.style.colour);
    panel->y += 7;
}

struct remark {
    char text[80];
};

/*
 * Two versions are timed at different moments. rolled was timed at both, so what it drifted by is
 * their noise floor.
 */
static struct remark compare(const struct mr_user_record *record,
                             const struct mr_user_record *before)
{
    struct remark remark;
    double speedup = before->time.median_ms / record->time.median_ms;
    bool is_rough = mr_summary_is_rough(&record->time) || mr_summary_is_rough(&before->time) ||
                    record->rolled_ms == 0 || before->rolled_ms == 0;
    enum mr_verdict verdict = is_rough
                                  ? MR_VERDICT_UNCLEAR
                                  : mr_verdict_of(&record->time, &before->time,
                                                  fabs(log(record->rolled_ms / before->rolled_ms)));
    if (record->code_number == before->code_number) {
        snprintf(remark.text, sizeof remark.text, "same code as version %u", before->number);
    } else if (is_rough || verdict == MR_VERDICT_FASTER || verdict == MR_VERDICT_SLOWER) {
        snprintf(remark.text, sizeof remark.text, "%s%s version %u's speed",
                 is_rough ? "about " : "", mr_format_ratio(speedup).text, before->number);
    } else {
        snprintf(remark.text, sizeof remark.text, "%s version %u",
                 verdict == MR_VERDICT_SAME ? "as fast as" : "within the noise of", before->number);
    }
    return remark;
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
        char label[24];
        struct remark remark;
        snprintf(label, sizeof label, "version %u", record->number);
        snprintf(remark.text, sizeof remark.text, "%s",
                 record->is_wrong             ? mr_verdict_name(MR_VERDICT_DIFFERENT_WORK)
                 : here_ms[i] > 0             ? ""
                 : record->time.median_ms > 0 ? "on another view"
                 : i > 0                      ? "never timed"
                                              : "…");
        if (here_ms[i] > 0 && before < user->record_count) {
            remark = compare(record, &user->records[before]);
        }
        draw_row(panel, (struct row){label, remark.text,
                                     i == 0 ? MR_STYLE(BOLD, colour, LEFT)
                                            : MR_STYLE(BODY, mr_theme_fade(colour, 0xA0), LEFT),
                                     record->time.median_ms, here_ms[i] / slowest_ms,
                                     i == 0 ? user->variant : NULL});
    }
    if (control) {
        draw_row(panel,
                 (struct row){control->name, "control",
                              MR_STYLE(BODY, mr_theme_kernel(mr_variant_index(control)), LEFT),
                              control_ms, control_ms / slowest_ms, control});
    }
}

static void draw_verdict(struct mr_panel *panel, const struct mr_state *state)
{
    size_t index = mr_variant_index(state->user.variant);
    size_t baseline = mr_timings_baseline(&state->timings);
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    if (index != baseline && measurement.speedup > 0 &&
        mr_timings_row_is_judged(&state->timings, index)) {
        panel->y += VERDICT_HEIGHT;
        mr_draw_text(panel->list, panel->left, panel->y,
                     MR_STYLE(BOLD, mr_theme_verdict(measurement.verdict), LEFT),
                     "%s: %s %s's speed in the race", mr_verdict_name(measurement.verdict),
                     mr_format_ratio(measurement.speedup).text, mr_variants[baseline].name);
    }
}

void mr_user_times_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_user_state *user = &state->user;
    double spare = panel->bottom - panel->y - MR_RULE_HEIGHT - VERDICT_HEIGHT;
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
