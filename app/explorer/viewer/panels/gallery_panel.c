/* Shift+M: the grid of places, or of a .par's entries. */
#include "app/explorer/viewer/actions/place_actions.h"
#include "app/explorer/viewer/panels/panels.h"

#define LEAST_TILE_WIDTH 224.0
#define MOST_TILE_WIDTH 300.0
#define MOST_COLUMNS 6
#define MOST_ROWS 8
#define GAP 16.0
#define EDGE 28.0 /* round the grid */
#define CAPTION_HEIGHT 26.0
#define HEAD_HEIGHT 52.0
#define FOOT_HEIGHT 30.0
#define RADIUS 8.0
#define ACCENT MR_INK_WARNING

struct layout {
    size_t columns, rows;
    double width, height; /* of a thumbnail */
};

static struct layout lay_out(struct mr_box room)
{
    double across = room.width - 2 * EDGE + GAP;
    double down = room.height - 2 * EDGE - HEAD_HEIGHT - FOOT_HEIGHT + GAP;
    double columns = fmax(fmin(floor(across / (LEAST_TILE_WIDTH + GAP)), MOST_COLUMNS), 1);
    double width = floor(fmax(fmin(across / columns - GAP, MOST_TILE_WIDTH), 32));
    double height = round(width * 9 / 16);
    double rows = fmax(fmin(floor(down / (height + CAPTION_HEIGHT + GAP)), MOST_ROWS), 1);
    return (struct layout){(size_t)columns, (size_t)rows, width, height};
}

void mr_gallery_panel_fit(struct mr_state *state)
{
    double scale = mr_panels_scale(state);
    struct mr_size size = state->camera.size;
    struct layout layout = lay_out((struct mr_box){0, 0, size.width / scale, size.height / scale});
    struct mr_gallery *gallery = &state->gallery;
    if (layout.columns != gallery->columns || layout.rows != gallery->rows) {
        gallery->columns = layout.columns;
        gallery->rows = layout.rows;
        mr_gallery_select(gallery, gallery->selected);
    }
}

static struct mr_box grown(struct mr_box box, double by)
{
    return (struct mr_box){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

/* Returns its left side. */
static double draw_button(struct mr_draw_list *list, double right, double top, const char *label,
                          uint32_t colour, mr_action_function *run, size_t index)
{
    double width = (double)strlen(label) * mr_font_advance(MR_FONT_SMALL) + 16;
    struct mr_box box = {right - width, top, width, 22};
    bool is_lit = mr_panels_target(list, box, run, (int)index);
    mr_draw_box(list, box, 6, is_lit ? colour : 0x181C2AE8U);
    mr_draw_text(list, box.x + 8, top + 15, MR_STYLE(SMALL, is_lit ? 0x080A12FFU : colour, LEFT),
                 "%s", label);
    return box.x;
}

static void draw_question(struct mr_draw_list *list, struct mr_box box, size_t index)
{
    double middle = round(box.x + box.width / 2);
    double y = round(box.y + box.height / 2);
    mr_panels_target(list, box, mr_place_actions_close, 0);
    mr_draw_box(list, box, RADIUS, 0x080A12D8U);
    mr_draw_text(list, middle, y - 8, MR_STYLE(BOLD, MR_INK, CENTRE), "Remove for good?");
    draw_button(list, middle + 3, y + 6, "Remove", MR_INK_BAD, mr_place_actions_remove, index);
    draw_button(list, middle + 55, y + 6, "Keep", MR_INK, mr_place_actions_close, index);
}

static void draw_absence(struct mr_draw_list *list, const struct mr_thumbnail *thumbnail,
                         struct mr_box box)
{
    mr_draw_box(list, box, RADIUS, 0x141826FFU);
    if (!thumbnail->problem[0]) {
        mr_draw_text(list, box.x + box.width / 2, box.y + box.height / 2 + 5,
                     MR_STYLE(TITLE, MR_INK_FAINT, CENTRE), "···");
        return;
    }
    struct mr_panel panel = {list, box.x + 12, box.x + box.width - 12, .y = box.y + 22};
    mr_draw_text(list, panel.left, panel.y,
                 MR_STYLE(BOLD, thumbnail->is_damaged ? MR_INK_BAD : MR_INK_SOFT, LEFT),
                 thumbnail->is_damaged ? "Unreadable" : "No preview");
    char problem[112];
    snprintf(problem, sizeof problem, "%.*s", (int)sizeof problem - 1, thumbnail->problem);
    panel.y += 6;
    mr_panel_paragraph(&panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), problem);
}

static void draw_tile(struct mr_draw_list *list, const struct mr_gallery *gallery, size_t index,
                      struct mr_box box)
{
    const struct mr_gallery_tile *tile = &gallery->tiles[index];
    const struct mr_thumbnail *thumbnail = &tile->thumbnail;
    struct mr_box whole = {box.x, box.y, box.width, box.height + CAPTION_HEIGHT};
    bool is_pointed_at = mr_panels_target(list, whole, mr_place_actions_open, (int)index);
    bool is_selected = index == gallery->selected;
    if (is_selected || is_pointed_at) {
        mr_draw_box(list, grown(box, 4), RADIUS + 4, is_selected ? ACCENT : MR_INK_SOFT);
        mr_draw_box(list, grown(box, 2), RADIUS + 2, 0x080A12FFU);
    } else {
        mr_draw_box(list, grown(box, 1), RADIUS + 1, 0xB4C4F030U);
    }
    if (thumbnail->picture.pixels) {
        mr_draw_picture(list, box, RADIUS, &thumbnail->picture);
    } else {
        draw_absence(list, thumbnail, box);
    }
    double left = box.x + 2;
    double right = box.x + box.width - 2;
    double baseline = box.y + box.height + 21;
    right -= mr_draw_text(list, right, baseline, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT), "%s",
                          thumbnail->caption);
    if (tile->kind == MR_TILE_KEPT) {
        left += mr_draw_text(list, left, baseline, MR_STYLE(BODY, ACCENT, LEFT), "★") + 6;
    }
    mr_draw_text_within(list, left, baseline, MR_STYLE(BOLD, is_selected ? ACCENT : MR_INK, LEFT),
                        right - left - 6, tile->bookmark.name);
    if (is_selected && gallery->asks_to_remove) {
        draw_question(list, box, index);
    } else if (is_pointed_at && tile->kind == MR_TILE_KEPT) {
        double x = draw_button(list, box.x + box.width - 6, box.y + 6, "Remove", MR_INK_BAD,
                               mr_place_actions_remove, index);
        draw_button(list, x - 4, box.y + 6, "Rename", MR_INK, mr_place_actions_rename, index);
    }
}

static void draw_head(struct mr_panel *panel, const struct mr_gallery *gallery)
{
    const struct mr_entry_source *source = &gallery->source;
    size_t kept = gallery->count - MR_MIN(gallery->count, mr_location_count());
    const char *title = !source->text     ? "Places"
                        : source->is_path ? basename(source->text)
                                          : "Entries";
    struct mr_error note = gallery->problem;
    if (source->text) {
        mr_error_set(&note,
                     gallery->left_out ? "%zu to choose from; %zu of other formulas left out"
                                       : "%zu to choose from",
                     gallery->count, gallery->left_out);
    } else if (!note.message[0]) {
        mr_error_set(&note,
                     kept ? "%zu built in, %zu kept" : "%zu built in. M keeps one of your own",
                     mr_location_count(), kept);
    }
    double width = panel->right - panel->left;
    double used = 16 + mr_draw_text_within(panel->list, panel->left, panel->y,
                                           MR_STYLE(TITLE, MR_INK, LEFT), width / 2, title);
    mr_draw_text_within(
        panel->list, panel->left + used, panel->y,
        MR_STYLE(SMALL, gallery->problem.message[0] ? MR_INK_BAD : MR_INK_FAINT, LEFT),
        width - used, note.message);
}

void mr_gallery_panel_draw(struct mr_draw_list *list, const struct mr_state *state,
                           struct mr_box room)
{
    const struct mr_gallery *gallery = &state->gallery;
    struct layout layout = lay_out(room);
    size_t all_rows = MR_DIVIDE_UP(gallery->count, layout.columns);
    double pitch = layout.height + CAPTION_HEIGHT + GAP;
    struct mr_box grid = {0, 0, (double)layout.columns * (layout.width + GAP) - GAP,
                          (double)MR_MIN(all_rows, layout.rows) * pitch - GAP};
    grid.x = round((room.width - grid.width) / 2);
    grid.y = round((room.height - grid.height + HEAD_HEIGHT - FOOT_HEIGHT) / 2);
    mr_draw_box(list, room, 0, 0x05060CECU);
    mr_panels_target(list, room, mr_place_actions_close, 0);
    mr_panels_target(list, grown(grid, GAP), NULL, 0);
    struct mr_panel panel = {list, grid.x, grid.x + grid.width, .y = grid.y - 22};
    draw_head(&panel, gallery);

    size_t first = mr_gallery_first(gallery);
    size_t shown = mr_gallery_end(gallery) - first;
    for (size_t i = 0; i < shown; i++) {
        size_t row = i / layout.columns;
        draw_tile(list, gallery, first + i,
                  (struct mr_box){grid.x + (double)(i % layout.columns) * (layout.width + GAP),
                                  grid.y + (double)row * pitch, layout.width, layout.height});
    }
    if (all_rows > layout.rows) {
        double unit = grid.height / (double)(all_rows * layout.columns);
        struct mr_box bar = {panel.right + 12, grid.y, 4, grid.height};
        mr_draw_box(list, bar, 2, MR_TRACK);
        bar.y += unit * (double)first;
        bar.height = fmax(unit * (double)(layout.rows * layout.columns), 8);
        mr_draw_box(list, bar, 2, MR_INK_FAINT);
    }
    panel.y = grid.y + grid.height + 14;
    if (gallery->source.text) { /* a file's entries can be neither renamed nor removed */
        mr_panel_paragraph(&panel, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), "Enter goes, Esc closes");
    } else {
        mr_key_list_draw(&panel, MR_PANEL_PLACES);
    }
}
