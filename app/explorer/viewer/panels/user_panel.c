/*
 * 9: the user's file, what is wrong with it, how it compares with rolled, and its times. It has the
 * timing panel's place, and that panel's rows where there is room.
 */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define FOOTER_HEIGHT 58.0
#define LEAST_SECTION_HEIGHT 50.0

static void say(struct mr_panel *panel, uint32_t colour, const char *text)
{
    mr_panel_paragraph(panel, (struct mr_style){MR_FONT_SMALL, colour, MR_ALIGN_LEFT}, text);
}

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
    panel->y += 22;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(TITLE, MR_INK, LEFT), "Your loop");
    if (state->picture.activity && user->status != MR_USER_BUILDING) {
        mr_activity_draw(panel, state);
    } else {
        mr_draw_text(panel->list, panel->right, panel->y,
                     MR_STYLE(BODY, statuses[user->status].colour, RIGHT), "%s",
                     statuses[user->status].text);
    }
    panel->y += 3;
    const char *end_of_path = user->path;
    for (size_t columns = mr_utf8_length(user->path); columns > 110;) {
        columns -= mr_character_columns(mr_utf8_next(&end_of_path));
    }
    say(panel, MR_INK_SOFT, end_of_path);
    char line[sizeof state->back_end.device.name + 64];
    snprintf(line, sizeof line, "%.30s · %u×%u · limit %s", state->back_end.device.name,
             state->camera.size.width, state->camera.size.height,
             mr_format_count(state->camera.view.iterations).text);
    say(panel, MR_INK_SOFT, line);
}

static void draw_problem(struct mr_panel *panel, const struct mr_user_state *user)
{
    char line[sizeof user->line_text + 16];
    mr_panel_rule(panel);
    mr_panel_paragraph(panel, MR_STYLE(BODY, MR_INK_BAD, LEFT), user->problem.message);
    snprintf(line, sizeof line, "%u | %s", user->line, user->line_text);
    size_t columns = (size_t)((panel->right - panel->left) / mr_font_advance(MR_FONT_SMALL));
    double height = (double)mr_panel_wrapped_lines(line, columns) * (MR_LINE - 2) + 8;
    if (user->line > 0 && mr_panel_has_room(panel, height + 8)) {
        panel->y += 8;
        mr_panel_highlight(panel, height, MR_INK_BAD);
        say(panel, MR_INK, line);
        panel->y += 8;
    }
    if (user->version) {
        snprintf(line, sizeof line, "Version %u keeps running.", user->records[0].number);
        say(panel, MR_INK_SOFT, line);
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
    panel->y += MR_LINE;
    mr_draw_text(panel->list, panel->left, panel->y,
                 MR_STYLE(BOLD,
                          is_wrong     ? MR_INK_BAD
                          : is_checked ? MR_INK_GOOD
                                       : MR_INK_FAINT,
                          LEFT),
                 "%s",
                 is_wrong     ? mr_verdict_name(MR_VERDICT_DIFFERENT_WORK)
                 : is_checked ? "the same work"
                              : "to be compared with rolled");
    say(panel, is_wrong ? MR_INK : MR_INK_SOFT, line.message);
    if (is_checked && is_wrong) {
        mr_error_set(&line, "%s of %u×%u pixels differ from rolled's%s.",
                     mr_format_count(check->outcome.differing).text, check->size.width,
                     check->size.height,
                     state->variant == user->variant && check->outcome.differing > 0
                         ? ", and are marked on the picture"
                         : "");
        say(panel, MR_INK_MARK, line.message);
    }
    say(panel, MR_INK_WARNING, mr_user_version_remarks(user->version).message);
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
    if (user->version && mr_panel_has_room(&panel, LEAST_SECTION_HEIGHT)) {
        mr_panel_rule(&panel);
        draw_check(&panel, state);
        mr_user_times_draw(&panel, state);
    }
    panel.bottom = 0;
    mr_panel_rule(&panel);
    if (user->version && user->first_frame_ms > 0) {
        char line[128];
        snprintf(line, sizeof line, "%.20s · %.2f s from save to first frame",
                 user->version->compiler, user->first_frame_ms / 1e3);
        say(&panel, MR_INK_FAINT, line);
    }
    say(&panel, MR_INK_FAINT, "B gives a verdict · I machine code · Esc closes");
    mr_panel_end(&panel);
}
