/* The export panel (Shift+E), which offers a picture or a film, and an export's progress box. */
#include "app/explorer/viewer/actions/save_actions.h"
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define ROW_HEIGHT 32.0
#define LABEL_WIDTH 62.0
#define LEAST_PROGRESS_WIDTH 296.0
#define MOST_PROGRESS_WIDTH 440.0

static const struct mr_column columns[] = {MR_LEFT(LABEL_WIDTH), MR_LEFT(MR_REST)};

static struct mr_row labelled_row(struct mr_panel *panel, const char *label)
{
    struct mr_row row = mr_panel_row(panel, ROW_HEIGHT, columns);
    mr_row_text(&row, 0, MR_FONT_BODY, MR_INK_FAINT, "%s", label);
    row.x = mr_row_cell(&row, 1).x;
    return row;
}

static void draw_fact(struct mr_panel *panel, const char *label, uint32_t colour, const char *text)
{
    struct mr_panel value = mr_panel_column(panel, columns, 1);
    struct mr_panel name = mr_panel_column(panel, columns, 0);
    mr_panel_paragraph(&name, MR_FONT_BODY, MR_INK_FAINT, "%s", label);
    mr_panel_paragraph(&value, MR_FONT_BODY, colour, "%s", text);
    mr_panel_join(panel, &value);
    mr_panel_gap(panel, 1.5 * MR_GAP);
}

static void draw_choices(struct mr_panel *panel, const struct mr_save_state *save)
{
    struct mr_row row = labelled_row(panel, "What");
    mr_button_append(&row, MR_BUTTON("Picture", mr_save_actions_choose_film, 0,
                                     .hint = "↑: the view, antialiased and without the panels",
                                     .is_on = !save->is_film));
    mr_button_append(&row, MR_BUTTON("Film of the dive to here", mr_save_actions_choose_film, 1,
                                     .hint = "↓: a zoom from the whole set to this view",
                                     .name = "Film", .is_on = save->is_film));
    static const char *const labels[] = {"Screen", "1080p", "4K", "Other"};
    int chosen = (int)save->sizes[save->is_film];
    row = labelled_row(panel, "Size");
    for (int size = 0; size < MR_SAVE_SIZE_COUNT; size++) {
        mr_button_append(&row, MR_BUTTON(labels[size], mr_save_actions_choose_size, size,
                                         .hint = "← →: choose the size", .is_on = size == chosen));
    }
    if (chosen == MR_SAVE_TYPED) {
        row = labelled_row(panel, "");
        struct mr_box field = mr_theme_grow(mr_row_cell(&row, 1), -2);
        mr_draw_box(panel->list, mr_theme_grow(field, 1), 7, MR_INK_ACCENT);
        mr_draw_box(panel->list, field, 6, 0x12151FFFU);
        row.x += 10;
        mr_row_append(&row, MR_FONT_BODY, MR_INK, "%s", save->typed);
        mr_draw_box(panel->list, (struct mr_box){row.x, row.baseline - 14, 2, 19}, 1, MR_INK);
    }
}

/* A time to two digits at most, since an estimate is no better. */
static char *rough_time(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"hours", 3600}, {"days", 86400}};
    if (seconds < 1.5) {
        return g_strdup("a second or so");
    }
    size_t unit = 0;
    while (unit + 1 < MR_COUNT(units) && seconds >= 1.5 * units[unit + 1].seconds) {
        unit++;
    }
    double count = seconds / units[unit].seconds;
    double step = count < 10 ? 1 : count < 100 ? 5 : pow(10, floor(log10(count)));
    return g_strdup_printf("roughly %.0f %s", step * round(count / step), units[unit].name);
}

static void draw_estimate(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_save_state *save = &state->save;
    if (save->estimate_ms > 0) {
        g_autofree char *time = rough_time(save->estimate_ms / 1e3);
        g_autofree char *text = g_strconcat(time, ", going by a small trial", NULL);
        draw_fact(panel, "Takes", MR_INK, text);
    } else if (save->no_estimate.message[0]) {
        g_autofree char *text = g_strconcat("a trial failed: ", save->no_estimate.message, NULL);
        draw_fact(panel, "Takes", MR_INK_WARNING, text);
    } else {
        draw_fact(panel, "Takes", MR_INK_SOFT,
                  state->export.running ? "unknown until the other export ends" : "estimating…");
    }
}

static void draw_outcome(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_save_state *save = &state->save;
    bool lacks_ffmpeg = save->is_film && !save->has_ffmpeg;
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%u×%u ", save->size.width, save->size.height);
    if (!save->is_film) {
        g_string_append_printf(text, "PNG, %u sample%s a pixel", state->samples,
                               state->samples == 1 ? "" : "s");
    } else if (lacks_ffmpeg) {
        g_string_append_printf(
            text, "PNGs, %s in a folder. A video needs ffmpeg, which is not installed.",
            mr_format_count(save->frames).text);
    } else {
        g_string_append_printf(text, "MP4, %.0f s long", save->seconds);
    }
    draw_fact(panel, "Makes", lacks_ffmpeg ? MR_INK_WARNING : MR_INK, text->str);
    draw_estimate(panel, state);
}

void mr_save_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    const struct mr_save_state *save = &state->save;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    mr_panels_title(&panel, MR_PANEL_SAVE, "Export a picture or a film");
    draw_choices(&panel, save);
    mr_panel_rule(&panel);
    mr_panel_gap(&panel, MR_GAP);
    if (save->problem.message[0]) {
        draw_fact(&panel, "", MR_INK_WARNING, save->problem.message);
    } else {
        draw_outcome(&panel, state);
    }
    draw_fact(&panel, "Folder", MR_INK_SOFT, save->folder ? save->folder : "");
    mr_panel_rule(&panel);
    struct mr_row row = mr_panel_row(&panel, ROW_HEIGHT, NULL);
    bool can_save = !save->problem.message[0] && !state->export.running;
    mr_button_at_end(&row, MR_BUTTON(save->is_film ? "Save the film" : "Save the picture",
                                     can_save ? mr_actions_request : NULL, MR_FLAG(save.is_asked),
                                     .hint = "Enter: save it. No file is overwritten",
                                     .name = "export", .is_on = can_save));
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_FAINT, "Arrows choose, Enter saves");
    mr_panel_end(&panel);
}

static void draw_progress(struct mr_panel *panel, const struct mr_export_state *export)
{
    struct mr_row row = mr_panel_bar_row(panel, ROW_HEIGHT, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_BODY, MR_INK, "Saving %u×%u %s", export->size.width,
                export->size.height, export->format == MR_EXPORT_PICTURE ? "picture" : "film");
    if (!export->step) {
        mr_row_text(&row, MR_RIGHT_END, MR_FONT_BOLD, MR_INK, "%.0f%%",
                    floor(100 * export->progress));
    }
    mr_row_bar(&row, MR_LEFT_END, export->progress, export->step ? MR_INK_FAINT : MR_INK_ACCENT);
}

struct mr_box mr_export_progress_box(const struct mr_state *state, struct mr_box screen)
{
    struct mr_box buttons = mr_toolbar_box(state, screen);
    double beside = screen.width - buttons.x - buttons.width - 2 * MR_MARGIN;
    double width = CLAMP(beside, LEAST_PROGRESS_WIDTH, MOST_PROGRESS_WIDTH);
    double height = 2 * ROW_HEIGHT + 1.5 * MR_PADDING;
    double bottom = width <= beside ? screen.height - MR_MARGIN : buttons.y - 2 * MR_GAP;
    return (struct mr_box){screen.width - MR_MARGIN - width, bottom - height, width, height};
}

void mr_export_progress_draw(struct mr_draw_list *list, const struct mr_state *state,
                             struct mr_box screen)
{
    const struct mr_export_state *export = &state->export;
    if (!export->running) {
        return;
    }
    struct mr_box at = mr_export_progress_box(state, screen);
    if (export->holds_quit) {
        mr_draw_box(list, screen, 0, 0x030408C0U);
        mr_panels_target(list, screen, NULL, 0);
        at = (struct mr_box){round((screen.width - MOST_PROGRESS_WIDTH) / 2),
                             round(screen.height / 3), MOST_PROGRESS_WIDTH, 0};
    } else { /* hides any panel that lies beneath */
        mr_draw_box(list, at, 10, 0x0B0E18FFU);
        mr_panels_target(list, at, NULL, 0);
    }
    struct mr_panel panel = mr_panel_begin(list, at.x, at.y, at.width);
    if (export->holds_quit) {
        mr_panel_title(&panel, "Quitting once this is saved");
    }
    draw_progress(&panel, export);
    struct mr_row row = mr_panel_row(&panel, ROW_HEIGHT, NULL);
    mr_button_at_end(&row, MR_BUTTON(export->holds_quit ? "Cancel and quit" : "Cancel",
                                     mr_actions_request, MR_FLAG(wants.cancel_export),
                                     .hint = "Esc: stop saving", .name = "cancel export"));
    if (export->holds_quit) {
        mr_button_at_end(&row, MR_BUTTON("Stay", mr_actions_toggle, MR_FLAG(export.holds_quit),
                                         .hint = "Keep saving, and do not quit"));
    }
    const char *folder = state->save.folder ? state->save.folder : "";
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_FAINT, "%s%s", export->step ? "" : "to ",
                export->step ? export->step : folder);
    mr_panel_end(&panel);
}
