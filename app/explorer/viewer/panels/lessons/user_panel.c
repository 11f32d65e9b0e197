/*
 * The panel for the user's own loop (key 9): the file, any error, how its picture compares with
 * rolled's, its loop and its times. It replaces the timing panel, and includes that panel's table
 * if there is room.
 */
#include <glib.h>

#include "app/explorer/viewer/panels/lessons/excerpt_view.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define FOOTER_HEIGHT 54.0
#define LEAST_SECTION_HEIGHT 50.0
#define KEPT_FOR_TIMES 120.0
#define MOST_LOOP_HEIGHT (16 * MR_EXCERPT_ROW)

static void draw_heading(struct mr_panel *panel, const struct mr_state *state)
{
    static const struct {
        const char *text;
        uint32_t colour;
    } statuses[] = {[MR_USER_NONE] = {"", MR_INK},
                    [MR_USER_BUILDING] = {"compiling and trying…", MR_INK_WARNING},
                    [MR_USER_RUNNING] = {"● reloads on save", MR_INK_GOOD},
                    [MR_USER_REFUSED] = {"not loaded", MR_INK_BAD},
                    [MR_USER_GONE] = {"no file", MR_INK_WARNING}};
    const struct mr_user_state *user = &state->user;
    struct mr_row title = mr_panels_title(panel, MR_PANEL_USER, "Your loop");
    if (state->picture.activity && user->status != MR_USER_BUILDING) {
        mr_activity_draw(&title, state);
    } else {
        mr_row_text(&title, MR_RIGHT_END, MR_FONT_BODY, statuses[user->status].colour, "%s",
                    statuses[user->status].text);
    }
    const char *end_of_path = user->path ? user->path : "";
    for (size_t columns = mr_utf8_length(end_of_path); columns > 110;) {
        columns -= mr_character_columns(mr_utf8_next(&end_of_path));
    }
    mr_panel_note(panel, MR_INK_SOFT, "%s", end_of_path);
    mr_panel_note(panel, MR_INK_SOFT, "%.30s · %u×%u · limit %s", state->back_end.device.name,
                  state->camera.size.width, state->camera.size.height,
                  mr_format_count(state->camera.view.iterations).text);
}

static void draw_problem(struct mr_panel *panel, const struct mr_user_state *user)
{
    mr_panel_rule(panel);
    mr_panel_paragraph(panel, MR_FONT_BODY, MR_INK_BAD, "%s", user->problem.message);
    g_autofree char *line = g_strdup_printf("%u | %s", user->line, user->line_text);
    double height = mr_panel_paragraph_height(panel->width, MR_FONT_SMALL, line) + 2 * MR_GAP;
    if (user->line > 0 && mr_panel_room(panel) >= height + 2 * MR_GAP) {
        mr_panel_gap(panel, MR_GAP);
        struct mr_row block = mr_panel_row(panel, height, NULL);
        mr_row_highlight(&block, MR_INK_BAD);
        struct mr_panel quote = mr_panel_in(panel->list, block.box);
        mr_panel_gap(&quote, MR_GAP);
        mr_panel_note(&quote, MR_INK, "%s", line);
        mr_panel_gap(panel, MR_GAP);
    }
    if (user->version) {
        mr_panel_note(panel, MR_INK_SOFT, "Version %u keeps running.", user->records[0].number);
    }
}

static void draw_check(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_user_state *user = &state->user;
    const struct mr_user_check *check = &user->check;
    bool is_checked = mr_user_state_is_checked(user, state->timings.scene_id);
    bool is_wrong =
        user->version->findings.fault.message[0] || (is_checked && !check->outcome.correct);
    struct mr_error line = mr_user_outcome_reason(user->version, check->outcome);
    if (!is_checked && !is_wrong) {
        bool is_refused = check->scene_id == state->timings.scene_id;
        mr_error_set(&line, "%s",
                     is_refused ? check->refusal.message : "once it has drawn this view");
    }
    mr_panel_paragraph(panel, MR_FONT_BOLD,
                       is_wrong     ? MR_INK_BAD
                       : is_checked ? MR_INK_GOOD
                                    : MR_INK_FAINT,
                       "%s",
                       is_wrong     ? mr_verdict_name(MR_VERDICT_DIFFERENT_WORK)
                       : is_checked ? "the same work"
                                    : "to be compared with rolled");
    mr_panel_note(panel, is_wrong ? MR_INK : MR_INK_SOFT, "%s", line.message);
    if (is_checked && is_wrong) {
        mr_panel_note(panel, MR_INK_MARK, "%s of %u×%u pixels differ from rolled's%s.",
                      mr_format_count(check->outcome.differing).text, check->size.width,
                      check->size.height,
                      state->variant == user->variant && check->outcome.differing > 0
                          ? ", and are marked on the picture"
                          : "");
    }
    mr_panel_note(panel, MR_INK_WARNING, "%s", mr_user_version_remarks(user->version).message);
}

static void draw_loop_heading(struct mr_panel *panel, const struct mr_user_state *user)
{
    unsigned number = user->records[0].number;
    struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    mr_row_append(&row, MR_FONT_SMALL, MR_INK_SOFT, "Version %u", number);
    if (number > 1) {
        bool has_changed = user->changes.first_change < user->changes.diff.count;
        mr_row_append(&row, MR_FONT_SMALL, MR_INK_SOFT, ", with %s since version %u",
                      has_changed ? "what changed" : "no change in its code", number - 1);
    }
    mr_panel_gap(panel, MR_GAP);
}

/* If the lines do not all fit, they begin just above the first change. */
static void draw_loop(struct mr_panel *panel, const struct mr_user_state *user)
{
    enum { NUMBER, SIGN, SPACE, TEXT };
    static const struct mr_column columns[] = {MR_RIGHT(24), MR_RIGHT(12), MR_RIGHT(6),
                                               MR_LEFT(MR_REST)};
    const struct mr_user_changes *changes = &user->changes;
    double height = fmin(mr_panel_room(panel) - KEPT_FOR_TIMES - MR_RULE_HEIGHT - 2 * MR_LINE,
                         MOST_LOOP_HEIGHT);
    if (height < 2 * MR_EXCERPT_ROW) {
        return;
    }
    mr_panel_rule(panel);
    draw_loop_heading(panel, user);
    struct mr_panel text = mr_panel_column(panel, columns, TEXT);
    text.bottom = text.y + height;
    size_t i = 0;
    if (changes->first_change < changes->diff.count) {
        size_t above = height >= 5 * MR_EXCERPT_ROW ? MR_MIN(changes->first_change, (size_t)2) : 0;
        i = MR_MIN(changes->first_change - above,
                   mr_excerpt_view_hidden(&changes->diff, text.width, height));
    }
    for (; i < changes->diff.count && mr_panel_room(&text) >= MR_EXCERPT_ROW; i++) {
        const struct mr_excerpt_line *line = &changes->diff.lines[i];
        bool is_removed = changes->is_removed[i];
        uint32_t colour = is_removed ? MR_INK_BAD : MR_INK_GOOD;
        struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, columns);
        mr_row_text(&row, NUMBER, MR_FONT_SMALL, MR_INK_FAINT, "%.0u",
                    is_removed ? 0 : line->number);
        mr_row_text(&row, SIGN, MR_FONT_SMALL, colour, "%s",
                    is_removed      ? "−"
                    : line->differs ? "+"
                                    : "");
        mr_excerpt_view_draw(&text, line, colour);
        mr_panel_join(panel, &text);
    }
    size_t more = changes->diff.count - i;
    size_t changed = 0;
    for (; i < changes->diff.count; i++) {
        changed += changes->diff.lines[i].differs;
    }
    if (more > 0) {
        mr_panel_note(panel, MR_INK_FAINT, "… more lines%s", changed > 0 ? ", with changes" : "");
    }
}

void mr_user_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    const struct mr_user_state *user = &state->user;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    panel.bottom = room.y + room.height - FOOTER_HEIGHT;
    draw_heading(&panel, state);
    if (user->status == MR_USER_REFUSED || user->status == MR_USER_GONE) {
        draw_problem(&panel, user);
    }
    if (user->version && mr_panel_room(&panel) >= LEAST_SECTION_HEIGHT) {
        mr_panel_rule(&panel);
        draw_check(&panel, state);
        draw_loop(&panel, user);
        mr_user_times_draw(&panel, state);
    }
    panel.bottom = MR_REST;
    mr_panel_rule(&panel);
    if (user->version && user->first_frame_ms > 0) {
        mr_panel_note(&panel, MR_INK_FAINT, "%.20s · %.2f s from save to first frame",
                      user->version->compiler, user->first_frame_ms / 1e3);
    }
    mr_panel_note(&panel, MR_INK_FAINT,
                  "Race times it for longer · Code compares it with the control");
    mr_panel_end(&panel);
}
