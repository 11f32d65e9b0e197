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
static const struct mr_column columns[] = {MR_LEFT(92), MR_RIGHT(70), MR_RIGHT(MR_REST)};

struct entry {
    const char *label, *remark;
    enum mr_font font;
    uint32_t colour;
    double time_ms, share; /* of a full bar; 0 for a time that was not raced on this view */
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

static bool is_same_size(struct mr_size a, struct mr_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* A version's times, in units of rolled's time in the same race. */
static struct mr_summary over_rolled(const struct mr_user_record *record)
{
    struct mr_summary time = record->time;
    time.median_ms /= record->rolled_ms;
    time.q1_ms /= record->rolled_ms;
    time.q3_ms /= record->rolled_ms;
    return time;
}

/*
 * Describes a version's speed. Two versions never run in one race, and the device's speed may
 * change between races, so the verdict compares their ratios to rolled. `before` may be NULL.
 */
static char *describe(const struct mr_user_record *record, const struct mr_user_record *before)
{
    static const char *const relations[MR_VERDICT_DIFFERENT_WORK + 1] = {
        [MR_VERDICT_SAME] = "as fast as",
        [MR_VERDICT_FASTER] = "faster than",
        [MR_VERDICT_SLOWER] = "slower than"};
    struct mr_summary own = over_rolled(record);
    const char *relation = NULL;
    if (before && record->code_number == before->code_number) {
        relation = "same code as";
    } else if (before && is_same_size(record->timed_size, before->timed_size)) {
        struct mr_summary other = over_rolled(before);
        relation = relations[mr_verdict_of(&own, &other,
                                           hypot(record->rolled_doubt, before->rolled_doubt))];
    }
    bool is_rough = hypot(mr_summary_uncertainty(&own), record->rolled_doubt) > MR_ROUGH_DOUBT;
    GString *text = g_string_new(mr_format_speedup(1 / own.median_ms, is_rough).text);
    g_string_append(text, " rolled");
    if (relation) {
        g_string_append_printf(text, ", %s version %u", relation, before->number);
    }
    return g_string_free(text, false);
}

/* Draws a row for each version, and for `control` if not NULL. Bars are relative to rolled. */
static void draw_versions(struct mr_panel *panel, const struct mr_state *state, size_t count,
                          const struct mr_variant *control)
{
    const struct mr_user_state *user = &state->user;
    const struct mr_timings *timings = &state->timings;
    struct mr_scene scene = mr_scene_of(&state->camera.view, state->camera.size);
    double control_ms =
        control ? mr_timings_measurement(timings, mr_variant_index(control)).time.median_ms : 0;
    double control_bar =
        mr_timings_row_is_raced(timings, MR_VARIANT_rolled)
            ? control_ms / timings->race.measurements[MR_VARIANT_rolled].time.median_ms
            : 0;
    double longest = fmax(control_bar, DBL_MIN);
    double bars[MR_USER_HISTORY] = {0};
    for (size_t i = 0; i < user->record_count; i++) {
        const struct mr_user_record *record = &user->records[i];
        bool is_raced_here = record->rolled_ms > 0 && mr_scene_equal(&record->scene, &scene);
        bars[i] = is_raced_here ? over_rolled(record).median_ms : 0;
        longest = fmax(longest, i < count ? bars[i] : 0);
    }
    uint32_t colour = mr_theme_kernel(mr_variant_index(user->variant));
    for (size_t i = 0; i < count; i++) {
        const struct mr_user_record *record = &user->records[i];
        size_t before = i + 1;
        while (before < user->record_count && bars[before] == 0) {
            before++;
        }
        g_autofree char *label = g_strdup_printf("version %u", record->number);
        g_autofree char *speed =
            bars[i] > 0
                ? describe(record, before < user->record_count ? &user->records[before] : NULL)
                : NULL;
        bool is_elsewhere = record->time.samples > 0 && !mr_scene_equal(&record->scene, &scene);
        const char *remark = speed              ? speed
                             : record->is_wrong ? mr_verdict_name(MR_VERDICT_DIFFERENT_WORK)
                             : is_elsewhere     ? "on another view"
                             : i > 0            ? "never raced"
                                                : "…";
        bool has_time = is_same_size(record->timed_size, mr_timings_size(timings, scene.size));
        draw_entry(panel, (struct entry){label, remark, i == 0 ? MR_FONT_BOLD : MR_FONT_BODY,
                                         i == 0 ? colour : mr_theme_fade(colour, 0xA0),
                                         has_time ? record->time.median_ms : 0, bars[i] / longest,
                                         i == 0 ? user->variant : NULL});
    }
    if (control) {
        draw_entry(panel, (struct entry){control->name, "control", MR_FONT_BODY,
                                         mr_theme_kernel(mr_variant_index(control)), control_ms,
                                         control_bar / longest, control});
    }
}

static void draw_verdict(struct mr_panel *panel, const struct mr_state *state)
{
    size_t index = mr_variant_index(state->user.variant);
    size_t baseline = mr_timings_baseline(&state->timings);
    struct mr_measurement measurement = mr_timings_measurement(&state->timings, index);
    bool has_verdict = index != baseline && measurement.speedup > 0;
    if (!has_verdict && !state->timings.race_is_shrunk) {
        return;
    }
    struct mr_row row = mr_panel_row(panel, VERDICT_HEIGHT, NULL);
    if (state->timings.race_is_shrunk) {
        mr_row_text(&row, MR_RIGHT_END, MR_FONT_SMALL, MR_INK_SOFT, "timed at %u×%u",
                    state->timings.race_size.width, state->timings.race_size.height);
    }
    if (has_verdict) {
        bool is_rough = mr_timings_speedup_is_rough(&state->timings, index);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_BOLD, mr_theme_verdict(measurement.verdict),
                    "%s: %s %s's speed", mr_verdict_name(measurement.verdict),
                    mr_format_speedup(measurement.speedup, is_rough).text,
                    mr_variants[baseline].name);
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
